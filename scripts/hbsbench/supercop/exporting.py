"""Writing into a user's SUPERCOP tree, without touching a file that is not ours."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter, ValidationError

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Target
from hbsbench.running import facts, selection
from hbsbench.supercop import folders, names
from hbsbench.toolchain import worker

MANIFEST = "hbsbench-export.json"
_Manifest = TypeAdapter(dict[str, list[str]])
"""The SHA-256 of each file that we wrote. While one is being replaced it has two."""

TALLEST_TREE = 16
MOST_SIGNING_CALLS = 1 << 26


class Tree:
    def __init__(self, root: Path) -> None:
        if not ((root / "crypto_sign").is_dir() and (root / "do-part").is_file()):
            raise HbsError(
                f"{root} is no SUPERCOP tree, since it lacks crypto_sign/ or do-part; give the "
                "folder that SUPERCOP was unpacked to"
            )
        self.root = root
        self._manifest = root / MANIFEST
        files.check_new_file(self._manifest, replace=True)
        try:
            text = files.read_text(self._manifest) if self._manifest.exists() else "{}"
            self._written = _Manifest.validate_json(text)
        except ValidationError as error:
            raise HbsError(
                f"{self._manifest} is damaged; remove it and the hbsbench-* folders"
            ) from error

    def is_foreign(self, name: str) -> bool:
        """It is there, and we did not write it, or it has changed since."""
        path = self.root / name
        ours = not path.is_symlink() and files.holds(path, *self._written.get(name, []))
        return os.path.lexists(path) and not ours

    def has(self, name: str, text: str) -> bool:
        return files.holds(self.root / name, files.digest(text.encode()))

    def _record(self, changes: Mapping[str, list[str]]) -> None:
        self._written = {name: d for name, d in {**self._written, **changes}.items() if d}
        files.write(self._manifest, _Manifest.dump_json(self._written, indent=0).decode() + "\n")

    def write(self, texts: Mapping[str, str], folders_: Sequence[str]) -> None:
        """Also removes what an earlier export left in those folders, since SUPERCOP would compile
        it. Nothing is written if anything would be lost."""
        new = {name: text for name, text in texts.items() if not self.has(name, text)}
        for name in new:
            if self.is_foreign(name):
                raise HbsError(
                    f"{self.root / name} was not written by hbsbench, or has been changed; move it "
                    "away, and export again"
                )
        for folder in folders_:
            files.check_new_file(self.root / folder / "api.h", replace=True)
        stale = [
            name
            for name in self._written
            if name not in texts
            and str(PurePosixPath(name).parent) in folders_
            and not self.is_foreign(name)
        ]
        digests = {name: [files.digest(text.encode())] for name, text in new.items()}
        self._record({name: self._written.get(name, []) + d for name, d in digests.items()})
        for name, text in new.items():
            files.write(self.root / name, text, durable=False)
        for name in stale:
            (self.root / name).unlink(missing_ok=True)
        self._record(digests | {name: [] for name in stale})


def check_self_contained(target: Target) -> None:
    if target.hash in worker.info()["openssl_hashes"]:
        raise HbsError(
            f"{target.hash} needs libcrypto, and so cannot stand alone; use "
            f"{target.hash.removeprefix('openssl-')}"
        )


def _check(target: Target) -> None:
    check_self_contained(target)
    if target.trees and target.trees.tree_height > TALLEST_TREE:
        raise HbsError(
            f"SUPERCOP would time out on the keys of {target.scheme}; export trees of height "
            f"{TALLEST_TREE} at most, such as xmss-10"
        )
    calls = 0 if target.trees else facts.of(target).blocks["sign"]
    if calls > MOST_SIGNING_CALLS:
        raise HbsError(
            f"SUPERCOP would time out on the signatures of {target.scheme}, which take "
            f"{calls:,.0f} hash calls each; export a set with {MOST_SIGNING_CALLS:,} at most"
        )


@cache
def _checksums(scheme: str, hash_: str) -> worker.Reply:
    """Every tier and engine gives the same, so they come from the fastest here."""
    return worker.ask("checksums", selection.one(scheme, hash_).spec)


def export(root: Path, targets: Sequence[Target], *, separate: bool) -> list[Path]:
    """Gives what the export consists of: the primitives' files, and implementations' folders."""
    tree = Tree(root)
    for target in targets:
        _check(target)

    listed: dict[str, None] = {}
    texts, implementations, warnings = {}, [], {}
    with console.progress("Computing checksums") as advance:
        for done, target in enumerate(targets, 1):
            primitive = f"crypto_sign/{names.primitive(target, separate=separate)}"
            shared = folders.primitive(target, _checksums(target.scheme, target.hash))
            if primitive == "crypto_sign/sphincs256":
                del shared["description"]
            for file, text in shared.items():
                name = f"{primitive}/{file}"
                if not tree.is_foreign(name):
                    texts[name], listed[name] = text, None
                elif file.startswith("checksum") and not tree.has(name, text):
                    warnings[primitive] = (
                        f"{root / primitive} has other checksums, which were left alone, so "
                        "SUPERCOP will reject this export; use --separate"
                    )
            folder = f"{primitive}/{names.implementation(target)}"
            texts |= {f"{folder}/{n}": text for n, text in folders.implementation(target).items()}
            implementations.append(folder)
            listed[folder] = None
            advance(done / len(targets))
    tree.write(texts, implementations)
    for warning in warnings.values():
        console.tell(warning)
    return [root / name for name in [*listed, MANIFEST]]
