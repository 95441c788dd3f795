"""Making a Dag smaller in few calls of the SDK, each of which tries many smaller Dags.

Hypothesis's shrinker tries one at a time, and would need a hundred calls where this needs five.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, product
from string import ascii_lowercase
from typing import Any

from msgspec import Struct

from harness.fuzz.flat_dag import (
    DAG,
    Element,
    FlatDag,
    Key,
    elements,
    groups_around,
    identity,
    only,
    option_of,
    pointed_at,
    without,
)
from harness.fuzz.shrink_values import simpler, weight

#: Values are simplified once a Dag is down to so many parts, or has no part left to lose.
_SMALL = 12
#: With more parts than this, single edits are too many to try before a large reduction has been tried.
_LARGE = 120
_MAX_TASK_SUBSETS = 80
_MAX_COMBINATIONS = 12
_DROP = object()


class _Edit(Struct, frozen=True):
    """Gives one part a new value, or drops it."""

    key: Key
    value: Any = _DROP


def size(dag: FlatDag) -> tuple[int, int, float]:
    """What shrinking lowers: first the tasks, then the parts, then the weight of the values."""
    tasks = len(elements(dag, "task"))
    values = sum(weight(value, option_of(key)) for key, value in dag.items() if not pointed_at(key, value))
    total_weight = round(values + sum(map(_is_choice, dag)), 9)
    if not tasks:  # That is odder than one task, so it counts as larger.
        return 1, len(dag) + 2, total_weight
    return tasks, len(dag), total_weight


class Shrinker:
    """Shrinks one Dag in rounds: ``propose`` gives Dags, and ``learn`` is told which show the fault.

    A round tries every single edit. The next bets that those which worked also work together, and tries every
    single edit of that. It is enough to try the proposals in order until one shows the fault.
    """

    def __init__(self, dag: FlatDag) -> None:
        #: The smallest Dag that is known to show the fault.
        self.best = dag
        self.done = False
        self._proposals: list[FlatDag] = []
        #: This round's single edits, each with its result.
        self._steps: list[tuple[_Edit, FlatDag]] = []
        #: The edits that worked in the last round, and that ``best`` does not have yet.
        self._promising: list[_Edit] = []
        self._may_drop_parts = len(dag) <= _LARGE
        self._may_edit_values = False

    def propose(self) -> list[FlatDag]:
        """Dags that are smaller than the best so far, the smallest first."""
        guess = _edited(self.best, self._promising)
        self._may_edit_values |= len(guess) <= _SMALL
        edits = [_Edit(key) for key in guess] if self._may_drop_parts else []
        value_edits = list(_value_edits(guess)) if self._may_edit_values else []
        self._steps = [(edit, _edited(guess, [edit])) for edit in edits + value_edits]
        dags = [guess, *_rewritten(guess), *(dag for _, dag in self._steps)]
        if self._promising:
            dags += _partly_edited(self.best, self._promising)
        else:
            dags += _large_reductions(self.best)
            dags += _all_values_but_one(self.best, value_edits)
        self._proposals = _smallest_first(dags, below=self.best)
        return self._proposals

    def learn(self, shows_fault: Callable[[FlatDag], bool]) -> None:
        """End the round: keep the smallest proposal that shows the fault, and note which edits worked."""
        smaller = next(filter(shows_fault, self._proposals), None)
        if smaller is not None:
            self.best = smaller
        elif not self._promising:  # Nothing helps. Try finer edits, if there are any.
            self.done = self._may_drop_parts and self._may_edit_values
            self._may_edit_values = self._may_drop_parts
        self._may_drop_parts = True
        limit = size(self.best)
        worked = [edit for edit, dag in self._steps if shows_fault(dag)]
        self._promising = [edit for edit in worked if size(_edited(self.best, [edit])) < limit]


def _smallest_first(dags: list[FlatDag], *, below: FlatDag) -> list[FlatDag]:
    limit = size(below)
    distinct = {identity(dag): dag for dag in dags}.values()
    sized = sorted(((size(dag), dag) for dag in distinct), key=lambda pair: pair[0])
    return [dag for its_size, dag in sized if its_size < limit]


def _edited(dag: FlatDag, edits: Sequence[_Edit]) -> FlatDag:
    """Of several new values for one part, the first is taken."""
    changed = {edit.key: edit.value for edit in reversed(edits) if edit.value is not _DROP}
    dropped = {edit.key for edit in edits if edit.value is _DROP}
    dag = dag | {key: value for key, value in changed.items() if key in dag}
    return without(dag, dropped) if dropped else dag


def _partly_edited(dag: FlatDag, edits: list[_Edit]) -> Iterator[FlatDag]:
    """Some edits work alone but not together, as when either of two tasks may go."""
    step = len(edits) // _MAX_COMBINATIONS + 1
    for at in range(0, len(edits), step):
        for chosen in (edits[:at], edits[at:], edits[:at] + edits[at + step :]):
            yield _edited(dag, chosen)


def _value_edits(dag: FlatDag) -> Iterator[_Edit]:
    """Every way to make one value simpler. For each part, the simplest comes first."""
    letters = _letters(dag)
    for key, value in dag.items():
        if pointed_at(key, value):
            continue
        option = option_of(key)
        values = simpler(value, option, any_type=key.role == "literals")
        if key == Key(DAG):
            values = ["_a", "-a", ".a", "_A", "_\u00e9"]
        elif key in letters:  # An id gets no letter but its own, or two ids would end up with the same.
            values = [letters[key], *(new for new in values if weight(new) > weight("z"))]
        yield from (_Edit(key, new) for new in values if weight(new, option) < weight(value, option))


def _all_values_but_one(dag: FlatDag, edits: list[_Edit]) -> Iterator[FlatDag]:
    """Most faults need one odd value at most, so make all the others as simple as can be."""
    for spared in dict.fromkeys(edit.key for edit in edits):
        yield _edited(dag, [edit for edit in edits if edit.key != spared])


def _letters(dag: FlatDag) -> dict[Key, str]:
    """A letter for the id of each task and group, such that the ids keep their order."""
    keys = [Key(node) for node in (*elements(dag, "group"), *elements(dag, "task"))]
    letters = dict(zip(sorted({dag[key] for key in keys}), ascii_lowercase, strict=False))
    return {key: letters[dag[key]] for key in keys if dag[key] in letters}


def _is_choice(key: Key) -> bool:
    """Whether the part makes its task a decider, or is a task that one may choose."""
    return key.role in ("then", "else", "cases")


def _rewritten(dag: FlatDag) -> Iterator[FlatDag]:
    """The Dag said in plainer ways, which no single edit reaches."""
    yield without(dag | _letters(dag), [Key(DAG)])
    if not elements(dag, "task"):
        yield dag | {Key(Element("task")): "task"}
    if choices := [key for key in dag if _is_choice(key)]:
        plain = without(dag, choices)
        for key in choices:
            for chosen in pointed_at(key, dag[key]):
                _add_edge(plain, (key.element, chosen))
        yield plain
    if elements(dag, "group") and len(dag) <= 2 * _SMALL:
        yield _ungrouped(dag)
        yield from (_with_task_for_group(dag, group) for group in elements(dag, "group"))


def _with_task_for_group(dag: FlatDag, group: Element) -> FlatDag:
    """The Dag without one group, whose edges go to the first task."""
    plain = without(dag, [Key(group)])
    for task in elements(dag, "task")[:1]:
        for edge in elements(dag, "edge"):
            upstream, downstream = (task if end == group else end for end in dag[Key(edge, "ends")])
            if Key(edge, "ends") not in plain:
                _add_edge(plain, (upstream, downstream), dag.get(Key(edge, "label")))
    return plain


def _ungrouped(dag: FlatDag) -> FlatDag:
    """The Dag without its groups. Their edges go to each of their tasks, and no two tasks share an id."""
    tasks = elements(dag, "task")

    def tasks_of(node: Element) -> list[Element]:
        return [task for task in tasks if node in (task, *groups_around(dag, task))]

    plain = without(dag, [Key(group) for group in elements(dag, "group")])
    lost_edges = [edge for edge in elements(dag, "edge") if Key(edge, "ends") not in plain]
    for edge in lost_edges:
        upstream, downstream = dag[Key(edge, "ends")]
        for ends in product(tasks_of(upstream), tasks_of(downstream)):
            _add_edge(plain, ends, dag.get(Key(edge, "label")))
    return plain | {Key(task): letter for task, letter in zip(tasks, ascii_lowercase, strict=False)}


def _add_edge(dag: FlatDag, ends: tuple[Element, Element], label: str | None = None) -> None:
    edge = Element("edge", max((other.number for other in elements(dag, "edge")), default=0) + 1)
    dag[Key(edge, "ends")] = ends
    if label is not None:
        dag[Key(edge, "label")] = label


def _large_reductions(dag: FlatDag) -> Iterator[FlatDag]:
    """Guesses at what little the fault needs."""
    keys = list(dag)
    tasks = [Key(task) for task in elements(dag, "task")]
    # No options, or no order edges.
    yield _without_options(dag)
    yield without(dag, {key for key in keys if key.element.kind == "edge"})
    # All but a half, or all but a quarter.
    for length in (len(keys) // 2 + 1, len(keys) // 4 + 1):
        for start in range(0, len(keys), length):
            yield without(dag, set(keys[start : start + length]))
    # One part alone, or two.
    pairs = combinations(keys, 2) if len(keys) <= _SMALL else ()
    for wanted in (*combinations(keys, 1), *pairs):
        reduced = only(dag, wanted)
        yield reduced if elements(reduced, "task") else only(dag, [*wanted, *tasks[:1]])
    # Up to three tasks, with their options and without.
    subsets = chain.from_iterable(combinations(tasks, number) for number in (1, 2, 3))
    for kept in islice(subsets, _MAX_TASK_SUBSETS):
        reduced = without(dag, set(tasks) - set(kept))
        yield from (reduced, _without_options(reduced))


def _without_options(dag: FlatDag) -> FlatDag:
    return without(dag, {key for key in dag if key.option or key.role == "literals"})
