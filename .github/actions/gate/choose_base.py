"""Prints the commit that the Action compares with, or nothing if there can be none.

It fetches what a shallow checkout lacks. docs/gate.md has the rule for each event."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

Event = dict[str, Any]


def stop(message: str) -> NoReturn:
    sys.exit(f"::error::{message}")


def git(*arguments: str) -> str | None:
    done = subprocess.run(["git", *arguments], capture_output=True, text=True, errors="replace")
    return None if done.returncode else done.stdout.strip()


def is_shallow() -> bool:
    return git("rev-parse", "--is-shallow-repository") == "true"


def local(name: str) -> str | None:
    return git("rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}")


def fetch(name: str, *flags: str) -> str | None:
    if ":" in name or git("fetch", "-q", "--no-tags", *flags, "--", "origin", name) is None:
        return None
    return local("FETCH_HEAD")


def commit(name: str) -> str | None:
    """A complete clone stays complete."""
    depth = ["--depth=1"] if is_shallow() else []
    return local(name) or local(f"origin/{name}") or fetch(name.removeprefix("origin/"), *depth)


def deepen() -> None:
    if is_shallow():
        fetch(local("HEAD") or "HEAD", "--unshallow")


def parents() -> list[str]:
    """Reads HEAD itself, since a shallow clone hides its parents from rev-parse."""
    header = (git("cat-file", "commit", "HEAD") or "").partition("\n\n")[0]
    return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]


def fork_point(name: str | None) -> str | None:
    """Gives the last commit that HEAD shares with the other, unless that is HEAD itself."""
    deepen()
    other = name and commit(name)
    shared = other and git("merge-base", "HEAD", other)
    return shared if shared != local("HEAD") else None


def default_branch(event: Event) -> str | None:
    name = event.get("repository", {}).get("default_branch")
    return f"origin/{name}" if name else None


def of_pull_request(request: Event, is_target: bool) -> str | None:
    """GitHub checks out the request merged into its target. The event's base.sha may be older than
    that target, and would blame other people's changes on the author."""
    head = request.get("head", {}).get("sha")
    if local("HEAD") == head:
        return fork_point(request["base"]["sha"])
    if len(merged := parents()) == 2 and (merged[1] == head or not is_target):
        return merged[0]
    stop("The checkout is not this pull request's. Check that out, or give the input `base`.")


def of_push(event: Event) -> str | None:
    """After a forced push the earlier commit is no ancestor, and a new branch has none."""
    before: str | None = event["before"] if event.get("before", "").strip("0") else None
    if before and not event.get("forced") and commit(before):
        return before
    return fork_point(default_branch(event)) or fork_point(before) or next(iter(parents()), "")


def of_event(name: str, event: Event) -> str | None:
    if name.startswith("pull_request"):
        return of_pull_request(event["pull_request"], name == "pull_request_target")
    if name == "merge_group":
        return str(event["merge_group"]["base_sha"])
    if name == "push":
        return of_push(event)
    return fork_point(default_branch(event))


def main(given: str) -> None:
    if not local("HEAD"):
        stop("The gate needs the repository. Put actions/checkout before it.")
    name, path = os.environ.get("GITHUB_EVENT_NAME", ""), os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(path).read_bytes()) if path else {}
    base = given.strip() if given.strip().strip("0") else of_event(name, event)
    if base is None:
        stop(
            f"This run ({name}) has no commit to compare with. Give the input `base`, such as the "
            "tag of the last release, or HEAD~1."
        )
    if not base:
        return
    if any(mark in base for mark in "~^"):
        deepen()
    if not (found := commit(base)):
        stop(f"The base {base!r} cannot be fetched. Check its name, or use fetch-depth: 0.")
    print(found)


if __name__ == "__main__":
    main(sys.argv[1])
