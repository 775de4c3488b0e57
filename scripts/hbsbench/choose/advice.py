"""The answer in words and tables, and as records for programs."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hbsbench.choose import wording
from hbsbench.choose.confirming import Confirmation
from hbsbench.choose.need import Candidate, Need
from hbsbench.choose.search import Answer
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import OPERATIONS, USUAL_MESSAGE_BYTES
from hbsbench.render import words
from hbsbench.render.document import Cells, Document, Record, Table

MOST_ROWS = 16
FIRST_ROWS = 4
QUICK_SECONDS = 0.5  # for a key and a signature, in a command that is meant to be tried
OVERUSE_BITS = 16
_SUPERLATIVES = {
    "size": "has the smallest signatures",
    "keygen": "makes its keys fastest",
    "sign": "signs fastest",
    "verify": "verifies fastest",
}
_KINDS = {"standard": "a standard set", "draft": "a draft set", "research": "a research set"}
_HEADINGS: list[Cells] = [["bytes"], *([name] for name in OPERATIONS)]


def _costs(candidate: Candidate) -> list[str]:
    cycles = (wording.short(candidate.costs[name]) for name in OPERATIONS)
    return [words.count(candidate.costs["size"]), *cycles]


@dataclass(frozen=True)
class Advice:
    need: Need
    answer: Answer
    confirmation: Confirmation
    machine: Machine
    unit: str
    only_named: bool
    plugin_arguments: Sequence[str] = ()

    @property
    def winner(self) -> Candidate:
        return self.answer.ranked[0]

    @property
    def sentence(self) -> str:
        winner, goal = self.winner, self.need.minimise
        kind = _KINDS[winner.status] + (" with state" if winner.stateful else "")
        shown = "verify" if goal == "size" else goal
        row = self.confirmation.rows.get(winner.key, {}).get(shown)
        cycles, how = (row.cycles.value, "measured") if row else (winner.costs[shown], "modelled")
        return (
            f"Use {wording.name(winner)}, {kind}: of those that give {wording.wanted(self.need)} "
            f"within your limits it {_SUPERLATIVES[goal]}, with {winner.costs['size']:,.0f} bytes "
            f"a signature and {wording.short(cycles)} {self.unit} for {wording.NOUNS[shown]} "
            f"({how})."
        )

    @property
    def command(self) -> str:
        winner = self.winner
        line = ["hbsbench", "run", "--scheme", winner.scheme]
        if winner.scheme != winner.standard:
            line += ["--hash", winner.hash, *self.plugin_arguments]
        if winner.amount("keygen") + winner.amount("sign") > QUICK_SECONDS:
            line += ["--operation", "verify"]
        if self.need.message_bytes != USUAL_MESSAGE_BYTES:
            line += ["--message-bytes", str(self.need.message_bytes)]
        return shlex.join(line)

    def _best_of_each_kind(self) -> dict[str, Candidate | None]:
        pool = self.answer.pool
        best = {status: next((c for c in pool if c.status == status), None) for status in _KINDS}
        if self.winner.stateful:
            best["stateless"] = next((c for c in pool if not c.stateful), None)
        return best

    def _kinds_table(self) -> Table:
        sections: list[list[Cells]] = []
        for kind, best in self._best_of_each_kind().items():
            if not best:
                sections.append([[kind, "none fits", *[""] * 5]])
                continue
            ratios = [best.costs[cost] / self.winner.costs[cost] for cost in ("size", *OPERATIONS)]
            over = ["", "over the winner", "", *map(wording.factor, ratios)]
            row = [kind, best.scheme, best.hash, *_costs(best)]
            sections.append([row, ["", "the winner", *[""] * 5] if best is self.winner else over])
        title = f"The best of each kind, in modelled {self.unit}"
        return Table(title, [["kind"], ["set"], ["hash"], *_HEADINGS], sections, 3, key="kinds")

    def _confirmed(self) -> list[Candidate]:
        return [c for c in self.answer.ranked if c.key in self.confirmation.rows]

    def _confirmation_table(self) -> Table:
        sections = []
        for candidate in self._confirmed():
            rows: list[Cells] = []
            for operation in OPERATIONS:
                modelled = candidate.costs[operation]
                cells = ["not measured", "", ""]
                if row := self.confirmation.rows[candidate.key].get(operation):
                    error = f"{round(modelled / row.cycles.value - 1, 3) + 0:+.1%}"  # never -0.0%
                    comparable = all(r.method.unit == self.unit for r in self.confirmation.results)
                    cells = [wording.short(row.cycles.value), error * comparable, row.sampled.core]
                names = ["", ""] if rows else [candidate.scheme, candidate.hash]
                rows.append([*names, operation, wording.short(modelled), *cells])
            sections.append(rows)
        header = [[text] for text in ("set", "hash", "", "modelled", "measured", "error", "core")]
        unit = self.confirmation.results[0].method.unit
        return Table(
            f"The first {len(sections)}, measured in {unit}", header, sections, 3, key="measured"
        )

    def _trade_off_table(self) -> Table:
        """A long list keeps its first few, and a sample spread over the rest."""
        ranked = self.answer.ranked
        places = list(range(len(ranked)))
        if not self.only_named and len(ranked) > MOST_ROWS:
            steps, rest = MOST_ROWS - FIRST_ROWS, len(ranked) - FIRST_ROWS
            places[FIRST_ROWS:] = [FIRST_ROWS - 1 + rest * i // steps for i in range(1, steps + 1)]
        rows = [
            [str(i + 1), c.scheme, c.hash, c.status, *_costs(c)]
            for i in places
            for c in [ranked[i]]
        ]
        some = f"{len(rows)} of the {len(ranked):,}" if len(rows) < len(ranked) else "The"
        which = "meet the need" if self.only_named else "no other beats"
        title = f"{some} sets that {which}, in modelled {self.unit}"
        header = [["rank"], ["set"], ["hash"], ["status"], *_HEADINGS]
        return Table(title, header, [rows], 4, key="trade-off")

    def _overuse(self, candidate: Candidate) -> str:
        strength, level = candidate.strength, self.need.security
        steps = [level, level - OVERUSE_BITS] if level > OVERUSE_BITS else [level]
        reach = ", and ".join(
            f"{bits:g} bits for {wording.power(strength.capacity(bits) or 0)} signatures"
            for bits in steps
        )
        return (
            "SLH-DSA keeps no state, and nothing stops a key from signing beyond its capacity: "
            "forging then gets easier with every signature, so you must still bound their number. "
            f"{candidate.scheme} keeps {reach}."
        )

    def _missing_kinds(self) -> Iterator[str]:
        for kind, best in self._best_of_each_kind().items():
            slow = next((c for c in self.answer.too_slow if c.status == kind), None)
            if slow and not best:
                over = [cost for cost, most in self.need.limits.items() if slow.amount(cost) > most]
                times = [f"{wording.time(slow.amount(c))} for {wording.NOUNS[c]}" for c in over]
                flags = [wording.FLAGS[cost] for cost in over]
                yield (
                    f"The {kind} set {wording.name(slow)} would fit, but needs "
                    f"{words.listed(times)}; raise {words.listed(flags)}."
                )

    def _cautions(self) -> Iterator[str]:
        named = [self.winner, *filter(None, self._best_of_each_kind().values())]
        shown = [*named, *self.answer.ranked]
        if any(candidate.stateful for candidate in shown):
            yield (
                "XMSS and LMS need state that must never be reused. A key that signs twice at one "
                "index, as after a restored backup or in a cloned machine, lets others forge. "
                "Their signing is a mean over the key's life."
            )
        if stateless := next((candidate for candidate in shown if not candidate.stateful), None):
            yield self._overuse(stateless)
        if any(candidate.status != "standard" for candidate in named):
            yield (
                "A draft set may yet change. A research set is in no standard, so other libraries "
                "are unlikely to verify it."
            )
        if ideal := list(dict.fromkeys(c.hash for c in shown if c.assumes_ideal_hash)):
            yield f"No level is stated for {words.listed(ideal)}, so this assumes an ideal hash."
        yield from dict.fromkeys(caution for one in shown for caution in one.cautions)

    def _confirmation_notes(self) -> Iterator[str]:
        rows, goal = self.confirmation.rows, self.need.minimise
        if any(len(operations) < len(OPERATIONS) for operations in rows.values()):
            yield "An operation is not measured if a run of it would take minutes or nearly so."
        if any(row.series.single_leaf for one in rows.values() for row in one.values()):
            yield "Tall sets were verified on signatures from a few real leaves, with no whole key."
        timed = [c for c in self._confirmed() if goal in rows[c.key]]
        fastest = min(timed, key=lambda c: rows[c.key][goal].cycles.value, default=self.winner)
        if fastest is not self.winner and self.winner in timed:
            gain = (
                1 - rows[fastest.key][goal].cycles.value / rows[self.winner.key][goal].cycles.value
            )
            yield (
                f"Ranks follow the model. As measured, {wording.name(fastest)} took {gain:.1%} "
                f"less than the winner for {wording.NOUNS[goal]}."
            )

    @property
    def provenance(self) -> str:
        limits = [
            f"{wording.amount(cost, limit)} for {wording.NOUNS[cost]}"
            for cost, limit in self.need.limits.items()
        ]
        rate = wording.short(self.winner.cycles_per_second)
        return (
            f"Modelled by adding up parts that were timed on {self.machine.title}, at {rate} "
            f"{self.unit} a second, with messages of {self.need.message_bytes:,} bytes. Security "
            "is classical." + (f" The limits were {words.listed(limits)}." if limits else "")
        )

    def document(self) -> Document:
        tables = [self._kinds_table(), self._trade_off_table()]
        if self.confirmation.results:
            tables.insert(1, self._confirmation_table())
        return Document(
            tables,
            [
                *self._missing_kinds(),
                *self._cautions(),
                *self._confirmation_notes(),
                self.provenance,
            ],
        )

    def entries(self) -> list[dict[str, Any]]:
        found = []
        for candidate in self.answer.ranked:
            entry: dict[str, Any] = {
                "scheme": candidate.scheme,
                "hash": candidate.hash,
                "status": candidate.status,
                "standard": candidate.standard,
                "stateful": candidate.stateful,
                "signature_bytes": int(candidate.costs["size"]),
                "public_key_bytes": candidate.public_key_bytes,
                "security_bits": candidate.security_bits,
                "assumes_ideal_hash": candidate.assumes_ideal_hash,
                "cautions": list(candidate.cautions),
                "unit": self.unit,
                "modelled": {name: round(candidate.costs[name]) for name in OPERATIONS},
                "modelled_seconds": {
                    name: float(f"{candidate.amount(name):.4g}") for name in OPERATIONS
                },
            }
            if rows := self.confirmation.rows.get(candidate.key):
                entry["measured"] = {name: round(row.cycles.value) for name, row in rows.items()}
                entry["measured_unit"] = self.confirmation.results[0].method.unit
                entry["core"] = {name: row.sampled.core for name, row in rows.items()}
            found.append(entry)
        return found

    def records(self) -> list[Record]:
        """Flattens the entries, with a column for each operation."""
        found: list[Record] = []
        for rank, entry in enumerate(self.entries(), 1):
            record: dict[str, Any] = {"rank": rank}
            for key, value in entry.items():
                if key == "modelled_seconds":
                    continue
                if isinstance(value, list):
                    record[key] = " ".join(value)
                elif isinstance(value, dict):
                    record |= {f"{key}_{name}": value.get(name) for name in OPERATIONS}
                else:
                    record[key] = ("yes" if value else "no") if isinstance(value, bool) else value
            found.append(record)
        return found
