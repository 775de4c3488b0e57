"""Small libraries for the tests of `--library` and the gate, and a repository that builds one."""

import shutil

from support import BUILD, ROOT, compile_c, make_repository, require

PEERS = ROOT / "tests" / "peers"
TINY = ROOT / "docs" / "examples" / "tiny"
BUILD_TINY = "cc -O1 -shared -fPIC -DSET=tiny_w16 adapter.c tiny.c -o tiny.so"
LENIENT = ["--threshold", "99", "--no-wait"]


def library(path, *sets, source="toy_interfaces.c"):
    """Each set is a list of the source's macros."""
    objects = []
    for number, macros in enumerate(sets or [[]]):
        objects.append(path.with_suffix(f".{number}.o"))
        flags = [f"-D{macro}" for macro in macros]
        compile_c("-c", "-fPIC", f"-I{ROOT / 'include'}", *flags, PEERS / source, "-o", objects[-1])
    if not (path.parent / "libhbs.so.0").exists():
        (path.parent / "libhbs.so.0").symlink_to(BUILD / "libhbs.so")
    compile_c("-shared", *objects, BUILD / "libhbs.so", "-Wl,-rpath,$ORIGIN", "-o", path)
    return path


def scheme(name):
    return f'SCHEME="{name}"'


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def tiny_repository(folder):
    """Its hbsbench.toml builds one parameter set."""
    require(shutil.which("git"), "git")
    shutil.copytree(TINY, folder)
    (folder / "hbsbench.toml").write_text(f'build = "{BUILD_TINY}"\nlibrary = "tiny.so"\n')
    make_repository(folder)
    return folder


def slow_down(source):
    """Makes tiny.c sign ten times over, with the same result."""
    loop = "    for (unsigned i = 0; i < params->chains; i++) {\n        const node revealed"
    edit(source, loop, f"    for (volatile int again = 0; again < 10; again = again + 1)\n{loop}")


def state_of(folder):
    found = {path: path.lstat() for path in folder.rglob("*")}
    return {path: (stat.st_mtime_ns, stat.st_size) for path, stat in found.items()}
