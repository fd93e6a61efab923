"""Turns a STRIPS task into a play, and checks a plan against the task. It needs pyperplan.

pddl.py play DOMAIN TASK     prints the play
pddl.py check DOMAIN TASK    reads a step from each line, and fails unless they solve the task
"""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from pyperplan import grounding  # type: ignore[import-not-found]
from pyperplan.pddl.parser import Parser  # type: ignore[import-not-found]

Atom = tuple[str, ...]
"""A predicate, and its arguments."""


def name(word: str) -> str:
    """A name that a play can have, and that is none of the language's own."""
    return word.replace("-", "__") + "_"


def atoms(predicates: Iterable[Any]) -> list[Atom]:
    """Predicates with their arguments, by the names that they have in the play."""
    return sorted((name(it.name), *(name(a) for a, _ in it.signature)) for it in predicates)


class Writer:
    """Writes a play as an author would: objects are props, and what changes is their attributes.

    A relation that never changes is a fact. One that does is an attribute of its first object,
    which holds the second. If that cannot say all that is true, each tuple has its own attribute.
    """

    def __init__(self, problem: Any) -> None:
        self.problem = problem
        self.actions = list(problem.domain.actions.values())
        self.start = atoms(problem.initial_state)
        effects = [it.effect.addlist | it.effect.dellist for it in self.actions]
        self.changing = {(it[0], len(it) - 1) for each in effects for it in atoms(each)}

    def fits_attributes(self) -> bool:
        """Whether every relation that changes starts with one second object to each first."""
        pairs = [it[:2] for it in self.start if (it[0], 2) in self.changing]
        kept = {it[0] for it in self.start} | {
            it[0] for action in self.actions for it in atoms(action.effect.dellist)
        }
        return len(pairs) == len(set(pairs)) and all(
            arity < 2 or (arity == 2 and predicate in kept) for predicate, arity in self.changing
        )

    def holds(self, atom: Atom) -> str:
        """A condition."""
        match atom:
            case (predicate,):
                return f"WORLD.{predicate}" if (predicate, 0) in self.changing else "true"
            case (predicate, one):
                return f"{one}.{predicate}"
            case (predicate, one, other) if (predicate, 2) in self.changing:
                return f"{one}.{predicate} == {other}"
        return f"believes {atom[0]}({', '.join(atom[1:])})"

    def outcome(self, atom: Atom, is_added: bool) -> str:
        """An outcome that makes an atom true or false."""
        if len(atom) < 3:
            return f"set {self.holds(atom)} = {str(is_added).lower()}"
        return f"set {atom[1]}.{atom[0]} = {atom[2] if is_added else 'none'}"

    def lifted(self) -> Iterator[str]:
        """The play, with an action for each of the domain's."""
        domain = self.problem.domain
        arities = {name(key): len(it.signature) for key, it in domain.predicates.items()}
        flags = (
            f"has {it} = {str((it,) in self.start).lower()}" for it, n in self.changing if n == 0
        )
        yield f"area WORLD {{ {' '.join(flags)} }}"
        yield "kind object_ is prop {"
        for predicate, arity in arities.items():
            if arity == 1:
                yield f"  has {predicate} = false"
            elif (predicate, 2) in self.changing:
                yield f"  has {predicate}:prop = none"
        yield "}"
        facts = {it for it, n in arities.items() if n > 1 and (it, n) not in self.changing}
        yield from (f"fact {it}({', '.join(['prop'] * arities[it])})" for it in sorted(facts))
        for key, kind in domain.types.items():
            if key != "object":
                yield f"kind {name(key)} is {name(getattr(kind.parent, 'name', 'object'))}"
        for key, kind in (self.problem.objects | domain.constants).items():
            own = (it for it in self.start if it[1:2] == (name(key),) and it[0] not in facts)
            values = " ".join(f"has {it[0]} = {(*it, 'true')[2]}" for it in own)
            yield f"prop {name(key)} is {name(kind.name)} in WORLD {{ {values} }}"
        for it in self.actions:
            objects = ", ".join(f"{name(a)}:{name(kinds[0].name)}" for a, kinds in it.signature)
            requires = " and ".join(map(self.holds, atoms(it.precondition))) or "true"
            yield f"action {name(it.name)}({objects}) requires {requires} {{"
            yield from (f"  {self.outcome(a, False)}" for a in atoms(it.effect.dellist))
            yield from (f"  {self.outcome(a, True)}" for a in atoms(it.effect.addlist))
            yield "}"
        known = [self.holds(it) for it in self.start if it[0] in facts]
        wanted = map(self.holds, atoms(self.problem.goal))
        yield from solver(known, wanted, (name(it.name) for it in self.actions))

    def ground(self) -> Iterator[str]:
        """The play, with an action for each way of doing one, and an attribute for each atom."""
        task = grounding.ground(self.problem)

        def flat(text: str) -> str:
            return name(text.strip("()").replace(" ", "_0_"))

        yield "area WORLD {"
        for it in sorted(task.facts):
            yield f"  has {flat(it)} = {str(it in task.initial_state).lower()}"
        yield "}"
        for it in task.operators:
            requires = " and ".join(f"WORLD.{flat(a)}" for a in sorted(it.preconditions)) or "true"
            yield f"action {flat(it.name)} requires {requires} {{"
            yield from (f"  set WORLD.{flat(a)} = false" for a in sorted(it.del_effects))
            yield from (f"  set WORLD.{flat(a)} = true" for a in sorted(it.add_effects))
            yield "}"
        wanted = (f"WORLD.{flat(it)}" for it in sorted(task.goals))
        yield from solver([], wanted, (flat(it.name) for it in task.operators))


def solver(known: Iterable[str], wanted: Iterable[str], actions: Iterable[str]) -> Iterator[str]:
    """The character who plans, once."""
    yield 'play "Planning" { ends when idle }'
    yield "character Solver in WORLD {"
    yield from (f"  {it}" for it in known)
    yield "  has begun = false"
    yield "  goal solve { start when not begun  finally set begun = true  plan {"
    yield f"    achieve {' and '.join(wanted)} with {', '.join(actions)}"
    yield "  } }"
    yield "}"


def check(problem: Any, steps: Iterable[str]) -> None:
    """Applies each step by the PDDL's own meaning, and exits if they do not reach the goal."""
    task = grounding.ground(problem, remove_irrelevant_operators=False)
    operators, state = {it.name: it for it in task.operators}, task.initial_state
    for step in steps:
        words = (it.removesuffix("_").replace("__", "-") for it in step.split())
        operator = operators.get(f"({' '.join(words).replace('_0_', ' ')})")
        if operator is None or not operator.applicable(state):
            sys.exit(f"`{step.strip()}` cannot be done")
        state = operator.apply(state)
    if not task.goal_reached(state):
        sys.exit("the goal is not reached")


def main() -> None:
    """Does what the command line asks."""
    parser = Parser(*sys.argv[2:])
    problem = parser.parse_problem(parser.parse_domain())
    if sys.argv[1] == "check":
        check(problem, sys.stdin)
    else:
        writer = Writer(problem)
        print("\n".join(writer.lifted() if writer.fits_attributes() else writer.ground()))


if __name__ == "__main__":
    main()
