"""A Dag as a flat set of parts, each of which can be dropped or changed without a look at the others.

Parts refer to a task or a group by its number, not by its id. So edits can be combined, even where one of
them renames a task or lifts it out of its group.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, Literal, cast

from msgspec import Struct

from harness.cases.features import GROUPS, features_used
from harness.cases.model import Case
from harness.fuzz.dag_options import Option, all_options
from harness.worker.models.cases import CaseEntry

ElementKind = Literal["dag", "group", "task", "edge"]
Role = Literal[
    "id",  # The own id of a task or a group. For the Dag, a suffix to the id that it is sent under.
    "in",  # The groups around a task or a group, innermost first.
    "spec",  # An option. The items of a list are parts of their own.
    "upstream",  # A task whose result this task takes.
    "literals",  # A constant that a task takes.
    "then",  # The task that a condition chooses when it holds.
    "else",  # The task that it chooses otherwise.
    "cases",  # That a task is a switch. Each item is a task that it may choose.
    "trigger",  # The Dag that a task triggers, or an option of that trigger.
    "loop",  # That a group is a loop, with its most iterations.
    "until",  # The condition that ends a loop.
    "ends",  # The two tasks or groups that an order edge joins.
    "label",  # The label of an order edge.
]


class Element(Struct, frozen=True):
    """What a part belongs to: the Dag, or one of its groups, tasks and order edges."""

    kind: ElementKind
    number: int = 0


class Key(Struct, frozen=True):
    """Names one part of a Dag."""

    element: Element
    role: Role = "id"
    option: str = ""
    #: Its position, if it is an item of a list.
    item: int | None = None


#: Each part with its value. A part comes after those that it needs.
FlatDag = dict[Key, Any]

DAG = Element("dag")
#: Where a part stands in the entry of its element, if not under the name of its role.
_PATHS: dict[Role, tuple[str, ...]] = {
    "in": ("group",),
    "then": ("branch", "then"),
    "else": ("branch", "else"),
    "cases": ("branch", "cases"),
    "loop": ("loop", "max_iterations"),
    "until": ("loop", "until"),
}
_PARENT_ROLES: dict[Role, Role] = {"else": "then", "until": "loop", "label": "ends"}


def elements(dag: FlatDag, kind: ElementKind) -> list[Element]:
    """The Dag's groups, its tasks or its order edges."""
    return [key.element for key in dag if key.role in ("id", "ends") and key.element.kind == kind]


def groups_around(dag: FlatDag, node: Element) -> tuple[Element, ...]:
    """The groups that hold a task or a group, innermost first."""
    return tuple(dag.get(Key(node, "in"), ()))


def option_of(key: Key) -> Option | None:
    """The option that a part sets, unless the part is just one item of it."""
    if not key.option or key.item is not None:
        return None
    section = "trigger" if key.role == "trigger" else key.element.kind
    return all_options()[section, key.option]


def pointed_at(key: Key, value: Any) -> tuple[Element, ...]:
    """The tasks and groups that a part points at, and cannot do without."""
    if isinstance(value, Element):
        return (value,)
    return tuple(value) if key.role == "ends" else ()


def identity(dag: FlatDag) -> object:
    """Something hashable that only equal Dags share. Unlike ``==``, it tells 1 from 1.0 and from true."""
    return tuple(dag), repr(list(dag.values()))


def without(dag: FlatDag, dropped: Collection[Key]) -> FlatDag:
    """What remains when these parts go, and with them all that need them."""
    kept: FlatDag = {}
    for key, value in dag.items():
        if key in dropped or not all(needed in kept for needed in _needs(key, value)):
            continue
        if key.role != "in":
            kept[key] = value
        elif remaining_groups := tuple(group for group in value if Key(group) in kept):
            kept[key] = remaining_groups
    return kept


def only(dag: FlatDag, wanted: Iterable[Key]) -> FlatDag:
    """These parts, and all that they need."""
    kept = set()
    waiting = list(wanted)
    while waiting:
        key = waiting.pop()
        if key not in kept:
            kept.add(key)
            waiting += _needs(key, dag[key])
            if key.role == "in":
                innermost_group = dag[key][0]
                waiting.append(Key(innermost_group))
    return without({key: value for key, value in dag.items() if key in kept}, ())


def _needs(key: Key, value: Any) -> tuple[Key, ...]:
    """The parts without which this one makes no sense."""
    return *_parent(key), *map(Key, pointed_at(key, value))


def _parent(key: Key) -> tuple[Key, ...]:
    """The part that this one is a detail of, if there is one."""
    if key.item is not None and key.role not in ("upstream", "literals"):
        return (Key(key.element, key.role, key.option),)
    if key.role == "trigger" and key.option:
        return (Key(key.element, "trigger"),)
    if key.role in _PARENT_ROLES:
        return (Key(key.element, _PARENT_ROLES[key.role]),)
    return () if key.element == DAG or key.role in ("id", "ends") else (Key(key.element),)


def case_of(dag: FlatDag, name: str) -> Case:
    """The Dag as a case. Its id is ``name``, with the Dag's suffix if it has one."""
    entry = _EntryWriter(dag).entry()
    head: dict[str, Any] = {"dag_id": name + dag.get(Key(DAG), "")}
    if features := features_used(entry) - {GROUPS}:  # Upstream's programs do not know that name.
        head["requires"] = sorted(features)
    return Case(cast(CaseEntry, head | entry))


class _EntryWriter:
    """Turns a flat Dag into the entry of a case."""

    def __init__(self, dag: FlatDag) -> None:
        self._dag = dag
        self._fields: dict[Element, dict[str, Any]] = defaultdict(dict)
        for key, value in dag.items():
            if key.role not in ("id", "ends"):
                self._add(key, value)

    def entry(self) -> dict[str, Any]:
        groups = elements(self._dag, "group")
        loops = [group for group in groups if "loop" in self._fields[group]]
        entry = {
            "spec": self._fields[DAG].get("spec"),
            "groups": [self._group(group) for group in groups],
            "loops": [{"group": self._name(group)} | self._fields[group]["loop"] for group in loops],
            "tasks": [self._task(task) for task in elements(self._dag, "task")],
            "order_edges": [self._edge(edge) for edge in elements(self._dag, "edge")],
        }
        return {name: value for name, value in entry.items() if value or name == "tasks"}

    def _add(self, key: Key, value: Any) -> None:
        if key.role == "in":
            value = self._name(value[0])
        elif isinstance(value, Element):
            value = self._name(value)
        *outer, name = _path(key)
        fields = self._fields[key.element]
        for step in outer:
            fields = fields.setdefault(step, {})
        if key.item is None:
            fields[name] = [] if value == [] else value  # A new list, since its items are appended to it.
        else:
            fields.setdefault(name, []).append(value)

    def _name(self, node: Element) -> str:
        own_id: str = self._dag[Key(node)]
        around = groups_around(self._dag, node)
        return f"{self._name(around[0])}.{own_id}" if around else own_id

    def _group(self, group: Element) -> str | dict[str, Any]:
        spec = self._fields[group].get("spec")
        return {"id": self._name(group), "spec": spec} if spec else self._name(group)

    def _task(self, task: Element) -> dict[str, Any]:
        return {"task_id": self._dag[Key(task)]} | self._fields[task]

    def _edge(self, edge: Element) -> list[str]:
        return [*map(self._name, self._dag[Key(edge, "ends")]), *self._fields[edge].values()]


def _path(key: Key) -> tuple[str, ...]:
    if key.role == "spec":
        return "spec", key.option
    if key.role == "trigger":
        return "trigger_dag_run", key.option or "trigger_dag_id"
    return _PATHS.get(key.role, (key.role,))
