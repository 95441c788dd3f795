"""What is notable about a Dag: the options that it sets, the kinds of its values, and its shape.

The plainest choice has no trait, so the traits of a shrunk Dag say what its fault needs. A task with
``retries: 0`` in a group has ``task.retries``, ``task.retries: zero``, ``value: zero`` and ``shape: group``.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from math import comb
from typing import Any

from harness.cases.model import branch_targets, group_name
from harness.fuzz.dag_options import all_options, options_for
from harness.worker.models import tags
from harness.worker.models.cases import DagEntry, task_name

Traits = frozenset[str]

#: How the traits of each family begin.
SHAPE, VALUE, ID = "shape: ", "value: ", "id: "
_STRUCTURES = {
    "literal: list",
    "literal: mapping",
    *(SHAPE + name for name in ("group", "decider", "trigger", "loop")),
}

_TEXTS = {
    "empty text": r"\A\Z",
    "white space": r"\s",
    "line break": r"[\n\r]",
    "control character": r"[\x00-\x08\x0e-\x1f\x7f]",
    "upper case": r"[A-Z]",
    "digits": r"[0-9]",
    "punctuation": r"[!-/:-@\[-`{-~]",
    "template": r"\{[{%]",
    "non-ASCII": r"[^\x00-\x7f]",
    "past U+FFFF": r"[^\x00-\uffff]",
    "long text": r"(?s)\A.{50}",
}
_DATES = {
    "offset": r"[+-](?!00:00)\d\d:\d\d(\[|$)",
    "offset with minutes": r"[+-]\d\d:(?!00)\d\d(\[|$)",
    "fraction": r"\.\d*[1-9]",
    "named zone": r"\[",
    "far date": r"^(?!202)",
}
_CRONS = {
    "cron with names": r"[A-Za-z]{3}",
    "cron with a list, range or step": r"[,/-]",
    "cron with L, # or ?": r"L|#|\?",
    "cron with seconds": r"(\S+\s+){5}",
}
_NUMBERS: dict[str, Callable[[float], bool]] = {
    "zero": lambda number: number == 0,
    "negative": lambda number: number < 0,
    "fraction": lambda number: number % 1 != 0,
    "whole float": lambda number: isinstance(number, float) and number % 1 == 0,
    "10 or more": lambda number: abs(number) >= 10,
    "1,000 or more": lambda number: abs(number) >= 1000,
    "past 32 bits": lambda number: not -(2**31) <= number < 2**31,
    "past 2^53": lambda number: abs(number) > 2**53,
}
_ORDERS: dict[str, Callable[[str], Any]] = {
    "by case": str.casefold,
    "by number": lambda text: re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text),
    "in UTF-16": lambda text: text.encode("utf-16-be", "surrogatepass"),
}


def traits_of(dag: DagEntry) -> Traits:
    """Every trait of the Dag of a case."""
    traits = {SHAPE + shape for shape in (*_group_shapes(dag), *_task_shapes(dag), *_edge_shapes(dag))}
    for place, kinds in _places(dag):
        traits.add(place)
        for kind in kinds:
            traits.update((f"{place}: {kind}", VALUE + kind))
    return frozenset(traits - {"id"})  # Having ids is not notable.


def options_in(traits: Traits) -> Traits:
    """The options that a Dag sets, such as ``task.retries``."""
    return traits & _option_names()


@cache
def _option_names() -> Traits:
    return frozenset(map(str, all_options().values()))


def options_and_structures(traits: Traits) -> Traits:
    """What a Dag uses, whatever its values. An option is the same whether the Dag or a task sets it."""
    return frozenset(option.partition(".")[2] for option in options_in(traits)) | (traits & _STRUCTURES)


def awkward_values(traits: Traits) -> Traits:
    """The kinds of value that a Dag has anywhere. A flag is never awkward."""
    values = frozenset(trait for trait in traits if trait.startswith(VALUE))
    return values - {VALUE + "true", VALUE + "false"}


class TraitCounts:
    """How many of a run's Dags had each trait, and each pair of options."""

    def __init__(self, features: Collection[str]) -> None:
        #: The options that the SDK has.
        self.options = [str(option) for option in options_for(features)]
        self.dags = 0
        self.traits: Counter[str] = Counter()
        self._seen_with: dict[str, set[str]] = {option: set() for option in self.options}

    def add(self, traits: Traits) -> None:
        """Count one more Dag."""
        self.dags += 1
        self.traits.update(traits)
        options = options_in(traits)
        for option in options:
            self._seen_with[option] |= options

    @property
    def never_set(self) -> list[str]:
        return [option for option in self.options if not self.traits[option]]

    @property
    def pairs(self) -> tuple[int, int]:
        """How many pairs of options met in one Dag, and how many pairs there are."""
        met = sum(len(others - {option}) for option, others in self._seen_with.items())
        return met // 2, comb(len(self.options), 2)


def _places(dag: DagEntry) -> Iterator[tuple[str, list[str]]]:
    """Each place that holds a value, with the kinds of that value."""
    groups, tasks = dag.get("groups", ()), dag["tasks"]
    sections = [("dag", dag.get("spec", {}))]
    sections += [("group", group.get("spec", {})) for group in groups if isinstance(group, dict)]
    sections += [("task", task.get("spec", {})) for task in tasks]
    sections += [("trigger", task.get("trigger_dag_run", {})) for task in tasks]
    for section, options in sections:
        for name, value in options.items():
            yield f"{section}.{name}", _option_kinds(section, name, value)
    ids = [task["task_id"] for task in tasks]
    ids += [group_name(group).rpartition(".")[2] for group in groups]
    yield "id", [*_matching(_TEXTS, "".join(ids) or "a"), *_other_orders(ids)]
    for task in tasks:
        for value in task.get("literals", ()):
            yield "literal", list(_kinds(value))
    for _upstream, _downstream, *label in dag.get("order_edges", ()):
        if label:
            yield "label", list(_kinds(label[0]))
    if not re.fullmatch(r"[a-z0-9_]*", dag["dag_id"]):
        yield "Dag id", list(_matching(_TEXTS, re.sub(r"[a-z0-9_]", "a", dag["dag_id"])))


def _option_kinds(section: str, name: str, value: Any) -> list[str]:
    examples = all_options()[section, name].examples
    if not (examples and isinstance(value, str)):
        return list(_kinds(value))
    if name == "schedule":
        return [f"={value}"] if value.startswith("@") else ["cron", *_matching(_CRONS, value)]
    # The first example is the default, and the second is the plainest value that does anything.
    return [] if value in examples[1:2] else [f"={value}"]


def _kinds(value: Any) -> Iterator[str]:
    match value:
        case None | bool():
            yield "null" if value is None else str(value).lower()
        case str():
            yield from _matching(_TEXTS, value)
        case int() | float():
            yield from (kind for kind, holds in _NUMBERS.items() if holds(value))
        case {tags.TIMEDELTA: seconds}:
            yield from _kinds(seconds)
        case {tags.DATETIME: moment}:
            yield from _matching(_DATES, moment)
        case list() | dict():
            kind = "list" if isinstance(value, list) else "mapping"
            yield kind
            if not value:
                yield f"empty {kind}"
            items = value if isinstance(value, list) else [*value, *value.values()]
            yield from (kind for item in items for kind in _kinds(item))
            texts = [item for item in value if isinstance(item, str)]
            if texts != sorted(texts):
                yield "unsorted items"
            if len(texts) > len(set(texts)):
                yield "repeated item"
            yield from _other_orders(texts)


def _matching(patterns: Mapping[str, str], text: str) -> Iterator[str]:
    return (kind for kind, pattern in patterns.items() if re.search(pattern, text))


def _other_orders(texts: list[str]) -> Iterator[str]:
    """The ways of sorting that would put these texts in another order than Python does."""
    ordered = sorted(texts)
    return (f"sorts otherwise {how}" for how, key in _ORDERS.items() if sorted(ordered, key=key) != ordered)


def _group_shapes(dag: DagEntry) -> Iterator[str]:
    homes = [f"{task['group']}." for task in dag["tasks"] if "group" in task]
    for name in map(group_name, dag.get("groups", ())):
        yield from ("group", "nested group", "group 3 or more deep")[: name.count(".") + 1]
        if not any(home.startswith(f"{name}.") for home in homes):
            yield "group without tasks"
    for loop in dag.get("loops", ()):
        yield "loop"
        if "until" in loop:
            yield "loop with a condition"


def _task_shapes(dag: DagEntry) -> Iterator[str]:
    tasks = dag["tasks"]
    if not tasks:
        yield "no task"
    yield from (f"{number} or more tasks" for number in (2, 3, 5, 10) if len(tasks) >= number)
    for task in tasks:
        upstream, branch = task.get("upstream", ()), task.get("branch", ())
        shapes = {
            "task in a group": "group" in task,
            "result as an argument": upstream,
            "several arguments": len(upstream) + len(task.get("literals", ())) > 1,
            "repeated argument": len(upstream) > len(set(upstream)),
            "literal": task.get("literals"),
            "decider": branch,
            "switch without cases": branch == {"cases": []},
            "condition": "then" in branch,
            "switch": "cases" in branch,
            "trigger": "trigger_dag_run" in task,
        }
        yield from (shape for shape, is_present in shapes.items() if is_present)


def _edge_shapes(dag: DagEntry) -> Iterator[str]:
    groups = set(map(group_name, dag.get("groups", ())))
    edges = [(name, task_name(task)) for task in dag["tasks"] for name in task.get("upstream", ())]
    edges += [(task_name(task), name) for task in dag["tasks"] for name in branch_targets(task)]
    for upstream, downstream, *label in dag.get("order_edges", ()):
        edges.append((upstream, downstream))
        shapes = {
            "order edge": True,
            "edge from a group": upstream in groups,
            "edge to a group": downstream in groups,
            "label": label,
            "label on a group's edge": label and not groups.isdisjoint((upstream, downstream)),
        }
        yield from (shape for shape, is_present in shapes.items() if is_present)
    distinct = set(edges)
    if len(distinct) < len(edges):
        yield "repeated edge"
    if len({upstream for upstream, _ in distinct}) < len(distinct):
        yield "fan-out"
    if len({downstream for _, downstream in distinct}) < len(distinct):
        yield "fan-in"
