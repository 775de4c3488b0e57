"""Writes tables and charts into a folder, where they replace our own files and no others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.render import document, tex

Contents = Mapping[str, str | bytes]
"""The files, by their names within the folder."""

# CSV has no comments, so ours are known by their first columns.
_CSV_HEADINGS = (
    "scheme,hash,isa,engine,operation,cycles,low,high,nanoseconds,unit,counter,",
    "kind,cpu,scheme,hash,operation,cycles,unit,speedup_over,speedup,",
    "kind,cpu,compiler,scheme,hash,isa,engine,operation,",
    "kind,cpu,primitive,isa,library,plugin,mode,",
    "table,cpu,row,unit,published,modelled,error",
    "rank,scheme,hash,status,standard,stateful,",
    "row,detail,value,value_unit,kind,",
    "paper,claim,mode,test,value,low,high,verdict,",
    "model,permutation,mode,rounds,aes_rounds,reach,",
    "permutation,rounds,cpu,measured_cycles,",
)
_SOURCE = r"(Measured on |Modelled by |Modelled: |Published (in|by) |Attack costs are modelled)"

# How each kind of file starts. Where there are two patterns, the second is for version 0.1.0,
# which signed nothing.
_OURS = {
    ".md": [
        re.escape(document.SIGNATURE),
        rf"(> [^\n]*\n\n)*### [^\n]*\n\n\|[^\n]*\n\|[-:|]+\n.*{_SOURCE}",
    ],
    ".tex": [re.escape(tex.SIGNATURE), r"% Needs \\usepackage\{booktabs\}\.\n\\begin\{table\}\n"],
    ".csv": _CSV_HEADINGS,
    ".svg": [
        r"<\?xml.{0,1000}<dc:title>hbsbench, ",
        rf"<\?xml.{{0,1000}}(Matplotlib v|Produced by GNUPLOT).*>[^<>]*{_SOURCE}",
    ],
    # gnuplot's PDFs have blanks where we took their date out.
    ".pdf": [r"%PDF.*/Creator \(hbsbench, ", r"%PDF.*/Producer \(cairo [^\n]*\n {30}"],
    ".gp": [r"# Give this file to gnuplot in its own folder\."],
    ".dat": [r"# [^\n]*, (measured|published): x, y, low, high\n"],
}


def is_ours(path: Path) -> bool:
    with files.reading(path) as file:
        start = file.read(files.MOST_BYTES).decode("latin-1").replace("\r\n", "\n")
    return any(re.match(pattern, start, re.DOTALL) for pattern in _OURS.get(path.suffix, ()))


def check(
    folder: Path, names: Iterable[str], *, force: bool = False, sources: Sequence[Path] = ()
) -> None:
    """Refuses names that cannot all be written without loss. Not even `force` replaces one of the
    `sources`, from which the tables are made."""
    paths = [folder / name for name in names]
    for path in paths:
        for source in sources:
            if any(files.same(place, source) for place in (path, *path.parents)):
                raise HbsError(
                    f"a table would replace the result file {source}; choose another --out"
                )
        files.check_new_file(path, replace=True)
    theirs = [str(p) for p in paths if p.exists() and p.stat().st_size and not is_ours(p)]
    if theirs and not force:
        raise HbsError(
            f"hbsbench did not write {', '.join(theirs)}; choose another --out, or replace "
            f"{'it' if len(theirs) == 1 else 'them'} with --force"
        )


def write(
    folder: Path, contents: Contents, *, force: bool = False, sources: Sequence[Path] = ()
) -> list[Path]:
    """Writes nothing unless every file can be written. Returns the paths."""
    check(folder, contents, force=force, sources=sources)
    for name, content in contents.items():
        if name.endswith(".tex") and isinstance(content, str) and tex.needs_other_engine(content):
            console.tell(f"{folder / name}: {tex.OTHER_ENGINE}.")
    return files.write_all(folder, contents)
