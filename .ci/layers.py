"""Fails if a crate has a cycle among its top-level modules, or a dependency that it may not."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

# The three modules speak only through the protocol, and none knows the host.
APART = {"mind", "body", "stage"}
ABOVE = {"host", "exhibit", "editor"}

NOT_CODE = re.compile(r'//.*|"(?:[^"\\]|\\[\s\S])*"|\'(?:[^\'\\]|\\.)\'')
PATH = re.compile(r"\b(crate::|(?:super::)+)(\{[^;]*|\w+)")


def code(file: Path) -> str:
    """A file without its comments, its strings and its tests."""
    return NOT_CODE.sub("", file.read_text().split("#[cfg(test)]\nmod tests {")[0])


def uses(source: Path) -> dict[str, set[str]]:
    """The top-level modules that each names, by a path or by something that lib.rs re-exports."""
    root = code(source / "lib.rs")
    owners = {name: name for name in re.findall(r"\bmod (\w+);", root)}
    graph: dict[str, set[str]] = {name: set() for name in owners}
    for module, names in re.findall(r"\buse (?:crate::|self::)?(\w+)::([^;]+);", root):
        if module in graph:
            owners = dict.fromkeys(re.findall(r"\w+", names), module) | owners
    for file in source.rglob("*.rs"):
        parts = [part for part in file.relative_to(source).with_suffix("").parts if part != "mod"]
        if parts[0] not in graph or "tests" in parts:
            continue
        for start, names in PATH.findall(code(file)):
            if start == "crate::" or start.count("super") == len(parts):
                firsts = re.findall(r"(?<![\w:])\w+", re.sub(r"::\{[^}]*\}", "", names))
                graph[parts[0]] |= {owners[name] for name in firsts if name in owners} - {parts[0]}
    return graph


def faults(crate: Path) -> list[str]:
    """What is wrong with one crate."""
    found = []
    if crate.name in APART:
        needs = re.findall(r"(?m)^pathema-(\w+)", (crate / "Cargo.toml").read_text())
        found += [
            f"{crate.name} may not depend on {name}" for name in APART | ABOVE if name in needs
        ]
    try:
        graphlib.TopologicalSorter(uses(crate / "src")).prepare()
    except graphlib.CycleError as error:
        found.append(f"{crate.name} has a cycle: {' uses '.join(reversed(error.args[1]))}")
    return found


def main() -> int:
    """Checks every crate."""
    crates = [ROOT, *(root.parent.parent for root in sorted(ROOT.glob("*/src/lib.rs")))]
    found = [fault for crate in crates for fault in faults(crate)]
    print("\n".join(found) or f"{len(crates)} crates, each in layers")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
