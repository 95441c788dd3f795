"""What a picture of a failing Dag shows: both sides' tasks, groups and edges in one graph, each marked.

The page's script gives them their places.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from itertools import islice
from typing import Any

from msgspec import Struct

from harness.compare.indexed_dag import ROOT_GROUP, IndexedDag
from harness.results.model import FailureArtifacts

#: A picture is filled up to this with tasks that show where the differences lie.
MAX_TASKS = 40
#: It grows up to this so that every difference is in it.
MAX_MARKED_TASKS = 300

#: Airflow leads an edge at a group to one of two *join nodes*, whose ids end so.
_ENTRANCE, _EXIT = ".upstream_join_id", ".downstream_join_id"

type _Ends = tuple[str, str]


class Mark(StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    #: Only the reference has it.
    MISSING = "missing"
    #: Only the SDK has it.
    EXTRA = "extra"


class NodeKind(StrEnum):
    TASK = "task"
    GROUP = "group"
    ENTRANCE = "entrance"
    EXIT = "exit"


class Node(Struct, frozen=True, omit_defaults=True):
    """A task, a group, or a join node. It *differs* if the SDK has it in another group."""

    id: str
    mark: Mark
    kind: NodeKind = NodeKind.TASK
    #: The id of the group that holds it, by the reference if that has it.
    group: str = ""


class Edge(Struct, frozen=True, omit_defaults=True):
    """It *differs* if its label does, or if only one of the two groups at its ends records it."""

    start: str
    end: str
    mark: Mark
    #: Its label; or, where the sides disagree, the reference's and the SDK's.
    labels: tuple[str, ...] = ()


class Picture(Struct, frozen=True):
    nodes: list[Node]
    #: Each comes after the group that holds it.
    groups: list[Node]
    edges: list[Edge]
    #: What there was no room for.
    tasks_left_out: int
    marked_edges_left_out: int


class _Graph(Struct, frozen=True):
    """What one side wrote. Tasks and groups are given with the id of the group that holds them."""

    tasks: dict[str, str]
    groups: dict[str, str]
    #: With the keys of the lists that record each.
    edges: dict[_Ends, set[str]]
    labels: dict[_Ends, str]


def picture_of(artifacts: FailureArtifacts) -> Picture | None:
    """None where both sides have the same graph. Where only one has a Dag, that is drawn plain."""
    graphs = [graph for graph in map(_graph, (artifacts.expected, artifacts.actual)) if graph]
    if not graphs or (len(graphs) == 2 and graphs[0] == graphs[1]):
        return None
    expected, actual = graphs[0], graphs[-1]
    groups = _marked_nodes(expected.groups, actual.groups, NodeKind.GROUP)
    nodes = _marked_nodes(expected.tasks, actual.tasks, NodeKind.TASK)
    # An edge at a group also stands as edges at its tasks, which say enough unless it differs.
    edges = [
        edge
        for edge in _marked_edges(expected, actual)
        if edge.mark is not Mark.SAME or not (edge.start.endswith(_EXIT) or edge.end.endswith(_ENTRANCE))
    ]
    for edge in edges:
        for name in (edge.start, edge.end):
            if name not in nodes:
                nodes[name] = _implied_node(name, edge.mark, groups)
    return _cut_to_size(nodes, groups, edges) if nodes or groups else None


def _mark(in_expected: bool, in_actual: bool, *, differs: bool) -> Mark:
    if not in_expected:
        return Mark.EXTRA
    if not in_actual:
        return Mark.MISSING
    return Mark.DIFFERS if differs else Mark.SAME


def _marked_nodes(expected: Mapping[str, str], actual: Mapping[str, str], kind: NodeKind) -> dict[str, Node]:
    nodes = {}
    for name in {**expected, **actual}:
        mark = _mark(name in expected, name in actual, differs=expected.get(name) != actual.get(name))
        nodes[name] = Node(name, mark, kind, expected[name] if name in expected else actual[name])
    return nodes


def _marked_edges(expected: _Graph, actual: _Graph) -> Iterator[Edge]:
    sides = expected, actual
    for ends in {**expected.edges, **actual.edges, **expected.labels, **actual.labels}:
        is_recorded = ends in expected.edges or ends in actual.edges
        in_expected, in_actual = (ends in (side.edges if is_recorded else side.labels) for side in sides)
        labels = tuple(
            dict.fromkeys(
                side.labels.get(ends, "") for side in sides if ends in side.edges or ends in side.labels
            )
        )
        differs = len(labels) > 1 or expected.edges.get(ends) != actual.edges.get(ends)
        mark = _mark(in_expected, in_actual, differs=differs)
        if is_recorded or mark is not Mark.SAME:
            yield Edge(*ends, mark, labels if any(labels) else ())


def _implied_node(name: str, mark: Mark, groups: Collection[str]) -> Node:
    """The end of an edge that is no task: a join node, or an id that names nothing."""
    for suffix, kind in ((_ENTRANCE, NodeKind.ENTRANCE), (_EXIT, NodeKind.EXIT)):
        if name.endswith(suffix) and (group := name.removesuffix(suffix)) in groups:
            return Node(name, Mark.SAME, kind, group)
    return Node(name, mark)


def _cut_to_size(nodes: Mapping[str, Node], groups: Mapping[str, Node], edges: list[Edge]) -> Picture:
    """Keep what differs, then its neighbours, then the rest."""
    marked_edges = [edge for edge in edges if edge.mark is not Mark.SAME]
    marked = dict.fromkeys(name for edge in marked_edges for name in (edge.start, edge.end))
    marked |= dict.fromkeys(name for name, node in nodes.items() if node.mark is not Mark.SAME)
    near = [name for e in edges if e.start in marked or e.end in marked for name in (e.start, e.end)]
    room = min(max(len(marked), MAX_TASKS), MAX_MARKED_TASKS)
    kept = set(islice(dict.fromkeys([*marked, *near, *nodes]), room))

    drawn_nodes = [node for name, node in nodes.items() if name in kept]
    drawn_edges = [edge for edge in edges if edge.start in kept and edge.end in kept]
    return Picture(
        nodes=drawn_nodes,
        groups=_groups_to_draw(groups, drawn_nodes),
        edges=drawn_edges,
        tasks_left_out=len(nodes) - len(kept),
        marked_edges_left_out=len(marked_edges) - sum(edge.mark is not Mark.SAME for edge in drawn_edges),
    )


def _groups_to_draw(groups: Mapping[str, Node], nodes: list[Node]) -> list[Node]:
    """Those that differ or hold one of the nodes, and the groups around them."""
    marked = [name for name, group in groups.items() if group.mark is not Mark.SAME]
    needed = {node.group for node in nodes} | set(marked[:MAX_MARKED_TASKS])
    for group in reversed(list(groups.values())):
        if group.id in needed:
            needed.add(group.group)
    return [group for name, group in groups.items() if name in needed]


def _graph(written: Any) -> _Graph | None:
    """As much as can be drawn of what a side wrote, which may be anything."""
    if not (isinstance(written, dict) and isinstance(written.get("dag"), dict)):
        return None
    dag = IndexedDag(written)
    holders: dict[str, str] = {}
    for name, group in dag.groups.items():
        for child in _mapping(group.get("children")):
            holders.setdefault(child, "" if name == ROOT_GROUP else name)
    edges: dict[_Ends, set[str]] = defaultdict(set)
    for ends, key in _recorded_edges(dag):
        edges[ends].add(key)
    labels = {
        (start, end): str(label)
        for start, targets in _mapping(dag.dag.get("edge_info")).items()
        for end, info in _mapping(targets).items()
        if (label := _mapping(info).get("label"))
    }
    return _Graph(
        tasks={name: holders.get(name, "") for name in dag.tasks},
        groups={name: holders.get(name, "") for name in dag.groups if name not in (ROOT_GROUP, "")},
        edges=dict(edges),
        labels=labels,
    )


def _recorded_edges(dag: IndexedDag) -> Iterator[tuple[_Ends, str]]:
    """Each edge, with the key of the list that records it."""
    for name, task in dag.tasks.items():
        for end in _ids(task.get("downstream_task_ids")):
            yield (name, end), "downstream_task_ids"
    for name, group in dag.groups.items():
        for key, suffix in (("upstream_task_ids", ""), ("upstream_group_ids", _EXIT)):
            yield from (((start + suffix, name + _ENTRANCE), key) for start in _ids(group.get(key)))
        for key, suffix in (("downstream_task_ids", ""), ("downstream_group_ids", _ENTRANCE)):
            yield from (((name + _EXIT, end + suffix), key) for end in _ids(group.get(key)))


def _ids(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}
