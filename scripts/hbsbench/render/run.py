"""The tables of one run: for each scheme, engine and tier, its hashes by operations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from hbsbench.analysis import stats
from hbsbench.analysis.signatures import SECTIONS, WORST, Analysis, Group, Row, variant
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import OPERATIONS, Series
from hbsbench.formats.targets import EXTERNAL, UNKNOWN
from hbsbench.render import phases, plugins, schemes, words
from hbsbench.render.document import Document, Record, Table, without_empty_columns
from hbsbench.render.view import USUAL, View

LEAST_TIME_DIFFERENCE = 0.03


def _differs_in_time(row: Row) -> bool:
    by_cycles, by_time = row.speedup, row.time_speedup
    if not (by_cycles and by_time):
        return False
    apart = by_time.high < by_cycles.low or by_time.low > by_cycles.high
    return apart and abs(by_time.value / by_cycles.value - 1) > LEAST_TIME_DIFFERENCE


def table(
    analysis: Analysis, group: Group, view: View = USUAL, *, name_tiers: bool = False
) -> Table:
    """Rows name their tiers if those differ, or if asked to. Otherwise the title names the one."""
    name_tiers = name_tiers or len(group.isas) > 1
    external = any(row.series.name for row in group.rows)
    what = "code" if group.engine == EXTERNAL else "hash or code" if external else "hash"
    view = view.scaled_for(group)
    header = [[""], [what], ["tier"], ["core"]]
    header += [["measured", *view.unit(analysis.result.method.unit)], ["95%"]]
    header += [["speed-up", "over", view.labels.get(group.baseline) or words.baseline_name(group)]]
    header += [["95%"] if view.intervals else ["its", "core"]]
    header += [["in", "time"], ["× AES", "limit"]]

    def spread(row: Row, ratio: Estimate) -> str:
        """No interval holds if the baseline's core was worse than the row's, so that is said."""
        if row.speedup_core != row.sampled.core:
            return str(row.speedup_core)
        return words.interval(ratio) if view.intervals else ""

    def cells(row: Row, label: str) -> list[str]:
        series, ratio, multiple = row.series, view.speedup(row), row.aes_limit_multiple
        cost, in_time = view.cost(row), None if view.time else row.time_speedup
        return [
            label,
            words.label(group, series, with_tier=False),
            series.isa if name_tiers and not series.name else "",
            row.sampled.core,
            view.figure(cost),
            words.margin(cost) if view.intervals else "",
            *([words.factor(ratio), spread(row, ratio)] if ratio else ["", ""]),
            words.factor(in_time) if in_time and _differs_in_time(row) else "",
            words.figure(multiple, 2) if multiple else "",
        ]

    sections = [
        [cells(row, "" if i else section) for i, row in enumerate(rows.values())]
        for section in SECTIONS
        if (rows := group.of(section))
    ]
    title = f"{words.title(analysis, group)}, on {analysis.result.machine.title}"
    text_columns = 4 if name_tiers else 3
    key = re.sub(r"\W", "-", f"{group.scheme}-{group.engine}")
    key += "".join(f"-{operation}" for operation in view.only.get("operation", ()))
    key += f"-{group.message_bytes}" if analysis.has_several_lengths else ""
    return Table(title, *without_empty_columns(header, sections, 2), text_columns, 2, key)


def work_table(group: Group) -> Table:
    """The hash calls and the sizes of XMSS, LMS or SLH-DSA."""
    header = [["hash"], *(["calls", operation] for operation in OPERATIONS)]
    header += [["bytes", "public"], ["bytes", "secret"], ["bytes", "signature"]]
    rows = []
    for key in group.variants:
        members = {row.section: row.series for row in group.rows if variant(row.series) == key}
        works = [
            members[operation].work if operation in members else None for operation in OPERATIONS
        ]
        series = next(iter(members.values()))
        sizes = series.sizes.public_key, series.sizes.secret_key, series.sizes.signature
        figures = [*(work and work.calls for work in works), *sizes]
        rows.append([words.label(group, series), *(words.count(n) if n else "" for n in figures)])
    return Table(
        f"{group.scheme}: the fewest hash calls, and the sizes of keys and signatures",
        *without_empty_columns(header, [rows], 1),
        1,
        key="work",
    )


def _window_note(series: Series) -> str | None:
    trees, window = series.trees, series.window
    if not (trees and window):
        return None
    note = f"In {series.name or series.parameter_set}, sign is the mean over "
    if trees.layers == 1 and window.signatures == 1 << trees.height:
        return f"{note}the key's whole life of {window.signatures:,} signatures."
    note += f"indices 0 to {window.signatures - 1:,}"
    if window.upper_layers is None:
        return f"{note}."
    count = window.signatures >> trees.tree_height
    return (
        f"{note} ({count} whole bottom {'tree' if count == 1 else 'trees'}); the upper layers add "
        f"{window.upper_layers:.1%} of its calls."
    )


def _stateful_notes(groups: Sequence[Group]) -> list[str]:
    signers = [row.series for group in groups for row in group.of("sign").values()]
    if any(series.trees and series.statistic == "stq2" for series in signers):
        return [
            "A stateful scheme signs with a copy of a new key, so sign is the cost at index 0 "
            "with that copy, and not the mean over a key's life."
        ]
    windows: dict[object, str] = {}
    for series in signers:  # the first hash speaks for the others
        if note := _window_note(series):
            windows.setdefault((series.parameter_set, series.name), note)
    rest = (
        "The worst case is the index with the most hash calls in the key's life. Calls are the "
        "fewest that chains and trees need, with constant prefixes hashed once, as the tuned "
        "engine does. A call is one F or H, in a standard set one block of SHA-2 or SHAKE, "
        "and in a plug-in one of its permutation, compression function or plain function."
    )
    return [" ".join([*windows.values(), rest])] if windows else []


def _counts_slhdsa(group: Group) -> bool:
    return any(row.series.family == "slhdsa" and row.series.work for row in group.rows)


def _slhdsa_notes(groups: Sequence[Group]) -> list[str]:
    note = (
        "SLH-DSA's calls are the fewest that chains and trees need, with the public seed hashed "
        "once. A call is one block of SHA-2 or SHAKE, one H or 512-bit permutation, or "
        "one of a plug-in's permutation, compression function or plain function."
    )
    return [note] if any(map(_counts_slhdsa, groups)) else []


def _origin(series: Series) -> str | None:
    if library := series.library:
        origin = f"{series.name} is {library.file}, through its {library.interface} interface."
        if library.interoperates:
            return f"{origin} {series.name} interoperates with {library.interoperates}."
        return f"{origin} Its scheme is unknown." if series.scheme == UNKNOWN else origin
    if series.kernels and series.hash.startswith("openssl-"):
        return f"The OpenSSL rows call {series.kernels.wide}."
    return None


def _origins(groups: Sequence[Group]) -> list[str]:
    found = dict.fromkeys(filter(None, (_origin(r.series) for g in groups for r in g.rows)))
    return [" ".join(found)] if found else []


def winners_table(analysis: Analysis) -> Table:
    """Lists what SUPERCOP chose to measure."""
    winners = dict.fromkeys(series.supercop for series in analysis.result.series)
    rows = [
        [w.path.removeprefix("crypto_sign/"), w.compiler, w.compiler_version or ""]
        for w in winners
        if w
    ]
    header = [["implementation"], ["compiler"], ["version"]]
    return Table("What SUPERCOP measured", header, [rows], text_columns=3)


def notes(analysis: Analysis, groups: Sequence[Group], view: View = USUAL) -> list[str]:
    """Explains the columns of these groups' tables."""
    found = words.research_note(groups) + _stateful_notes(groups) + _slhdsa_notes(groups)
    found += _origins(groups) + phases.notes(groups)
    found += plugins.notes_of(row.series for group in groups for row in group.rows)
    peaks = [
        f"{rate:.2f} on {isa}"
        for isa, rate in analysis.aes_peaks().items()
        if any(isa in group.isas for group in groups)
    ]
    if peaks:
        per = "tick" if analysis.result.method.unit == "ticks" else "cycle"
        found.append(
            "The AES limit is an operation's AES rounds at the peak rate measured in this run, "
            f"in rounds a {per}: {words.listed(peaks)}."
        )
    multiples = [row.aes_limit_multiple for group in groups for row in group.rows]
    if any(multiple and multiple.value < 1 for multiple in multiples):
        found.append("Below 1, a kernel skips rounds that are constant or reach no output.")
    if not view.time and any(_differs_in_time(row) for group in groups for row in group.rows):
        found.append("A speed-up in time is shown where two rows ran at different clocks.")
    ties = [
        f"{words.hash_name(row.series)} in {words.name(row.section)}"
        for group in groups
        for row in group.rows
        if (ratio := view.speedup(row)) and ratio.low <= 1 <= ratio.high
    ]
    if ties and view.intervals:
        found.append("A speed-up whose interval includes 1 shows no difference.")
    elif ties:
        found.append(f"No difference from the baseline is shown for {words.listed(ties)}.")
    return found


def document(analysis: Analysis, view: View = USUAL) -> Document:
    def around(groups: Sequence[Group]) -> Document:
        said = [view.provenance(analysis), *notes(analysis, groups, view)]
        alerts = words.alerts(analysis, groups) + phases.alerts(groups)
        return Document([], said + words.warnings(analysis), alerts)

    tables = []
    last_of_scheme = {group.scheme: group for group in analysis.groups}
    for group in analysis.groups:
        own = [table(analysis, group, view)]
        own += phases.tables(group, f"Phases of {words.title(analysis, group)}")
        if (group.of(WORST) or _counts_slhdsa(group)) and group is last_of_scheme[group.scheme]:
            own.append(work_table(group))
        tables += [replace(one, alone=around([group])) for one in own]
    whole = all(group.of(operation) for group in analysis.groups for operation in OPERATIONS)
    if whole and not analysis.has_several_lengths:
        tables += schemes.tables(analysis)
    if analysis.result.supercop:
        tables.append(winners_table(analysis))
    return replace(around(analysis.groups), tables=tables)


def _spread(column: str, estimate: Estimate | None) -> Record:
    parts = {column: "value", f"{column}_low": "low", f"{column}_high": "high"}
    return {key: getattr(estimate, part, None) for key, part in parts.items()}


def _stateful_columns(group: Group, row: Row) -> Record:
    series = row.series
    worst = group.of(WORST)[variant(series)].cycles if series.worst else None
    return {
        "standard": series.standard,
        "research": "yes" if words.is_research(series) else "no",
        "window": series.window.signatures if series.window else None,
        "worst_index": series.worst.index if series.worst else None,
        **{key: value and round(float(value)) for key, value in _spread("worst", worst).items()},
    }


def _supercop_columns(row: Row) -> Record:
    series, values = row.series, row.sampled.cycles.values
    if series.statistic != "stq2":
        return {}
    quartiles = stats.stabilised_quartiles(values)
    return {
        **{f"stq{number}": value for number, value in enumerate(quartiles, 1)},
        "median": float(median(values)),
        "implementation": series.supercop.path if series.supercop else None,
    }


def records(analysis: Analysis, groups: Sequence[Group], view: View = USUAL) -> list[Record]:
    """The rows of `run --format csv`."""
    result = analysis.result
    return [
        {
            "scheme": row.series.scheme,
            "hash": row.series.hash,
            "isa": row.series.isa,
            "engine": row.series.engine,
            "operation": row.series.operation,
            "cycles": round(row.cycles.value),
            "low": round(row.cycles.low),
            "high": round(row.cycles.high),
            "nanoseconds": row.nanoseconds and round(row.nanoseconds),
            "unit": result.method.unit,
            "counter": result.method.counter,
            "statistic": row.series.statistic,
            "name": row.series.name,
            "plugin": row.series.plugin.form if row.series.plugin else None,
            "kind": result.kind,
            "method": result.method.name,
            "cpu": result.machine.description,
            "code_for": result.method.code_for,
            "host": result.machine.host,
            "compiler": words.compiler(result, row.series),
            "samples": row.sampled.count,
            "message_bytes": row.series.message_bytes,
            "check": row.series.check,
            "noisy": "yes" if analysis.is_noisy else "no",
            "speedup_over": group.baseline if row.speedup else None,
            **_spread("speedup", row.speedup),
            **_spread("aes_limit_multiple", row.aes_limit_multiple),
            "hash_calls": round(row.series.work.calls) if row.series.work else None,
            **{f"{part}_bytes": size or None for part, size in row.series.sizes if part != "seed"},
            **_stateful_columns(group, row),
            **_supercop_columns(row),
            **phases.columns(row.series),
            "core": row.sampled.core,
            "speedup_core": row.speedup_core,
            "samples_used": len(row.sampled.cycles.values),
            "time_speedup": row.time_speedup.value if row.time_speedup else None,
            "status": row.series.status,
            **({"label": words.hash_name(row.series)} if view.labels else {}),
        }
        for group in groups
        for row in group.rows
        if row.section != WORST
    ]
