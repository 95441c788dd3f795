"""Generating Dags.

Their shape comes from weighted random choices. Hypothesis's own choices have no weights and lean towards the
simplest, which leaves a fault that needs two features unseen for thousands of Dags.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import islice
from random import Random
from typing import Literal

from harness._support.errors import HarnessError
from harness.cases.features import GROUPS, NAMED_ZONES, parse_features
from harness.fuzz.dag_options import options_for
from harness.fuzz.flat_dag import DAG, Element, FlatDag, Key, case_of, groups_around, without
from harness.fuzz.values import DrawnValues, ValueChooser, draw_pool
from harness.sdks.definition import Serializer
from harness.sdks.serializer_limits import exceeded_limit
from harness.worker.models.tags import DATETIME, TIMEDELTA

# A number that stands more often is chosen more often.
_TASK_COUNTS = (0, *(1, 2, 3, 4) * 12, *(5, 6) * 10, *(7, 8) * 5, 9, 10, 11, 12, 12, 14, 18, 35)
_GROUP_COUNTS = (0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6)
_EDGES_PER_NODE = (0, 0.3, 0.7, 1, 1.5)
#: The share of options that are set. Bare Dags show what an option would mask, and full ones hold every pair.
_DENSITIES = (0.02, 0.1, 0.1, 0.3, 0.3, 0.7)


def generate(serializer: Serializer, seed: int) -> Iterator[FlatDag]:
    """Dags without end, within a serializer's features and limits. Python refuses a few of them."""
    if exceeded_limit(serializer.limits, case_of({}, "fuzz").dag):
        raise HarnessError("The limits in the SDK's sdk.yaml rule out every Dag.")
    features = parse_features(serializer.features)
    random = Random(str(seed))  # As a number, -1 would seed it as 1 does.
    pool = draw_pool(seed)
    while True:
        dag = _DagGenerator(random, random.choice(pool), features).generate()
        yield _within_limits(dag, serializer)


def _within_limits(dag: FlatDag, serializer: Serializer) -> FlatDag:
    """The Dag without each part that makes it exceed a limit."""

    def exceeds_up_to(last: int) -> bool:
        start = dict(islice(dag.items(), last + 1))
        return exceeded_limit(serializer.limits, case_of(start, "fuzz").dag) is not None

    while serializer.limits and dag and exceeds_up_to(len(dag)):
        first_too_many = bisect_left(range(len(dag) - 1), True, key=exceeds_up_to)
        dag = without(dag, [list(dag)[first_too_many]])
    return dag


class _DagGenerator:
    """Makes one Dag. Its nodes (tasks and groups) have a hidden order, which edges follow to avoid cycles."""

    def __init__(self, random: Random, drawn: DrawnValues, features: Collection[str]) -> None:
        self._random = random
        self._features = features
        self._values = ValueChooser(random, drawn, named_zones=NAMED_ZONES in features)
        self._chance = self._values.chance
        self._options = [option for option in options_for(features) if option.types]
        self._task_density = random.choice(_DENSITIES)
        self._edges_per_node = random.choice(_EDGES_PER_NODE)
        self._dag: FlatDag = {}
        self._groups: list[Element] = []
        self._tasks: list[Element] = []
        #: Where each node stands in the hidden order. That of a member begins with that of its group.
        self._positions: dict[Element, tuple[float, ...]] = {}

    def generate(self) -> FlatDag:
        if self._chance(0.15):
            self._dag[Key(DAG)] = self._random.choice("._-") + self._values.name()
        self._add_options(DAG, self._random.choice(_DENSITIES[1:]))
        if GROUPS in self._features:
            for _ in range(self._random.choice(_GROUP_COUNTS)):
                self._add_group()
        for _ in range(self._random.choice(_TASK_COUNTS)):
            self._add_task(self._maybe_group(0.65), self._random.random())
        for task in self._tasks:
            self._add_behaviour(task)
        if self._groups and self._uses("loops", 0.2):
            self._add_loops()
        for number in range(round(self._edges_per_node * len(self._positions))):
            self._add_edge(Element("edge", number))
        self._fix_conflicts()
        return self._dag

    def _uses(self, feature: str, probability: float) -> bool:
        return feature in self._features and self._chance(probability)

    def _maybe_group(self, probability: float) -> Element | None:
        return self._random.choice(self._groups) if self._groups and self._chance(probability) else None

    def _add_group(self) -> None:
        group = Element("group", len(self._groups))
        parent = self._groups[-1] if self._groups and self._chance(0.45) else self._maybe_group(0.3)
        self._add_node(group, parent, self._random.random())
        self._add_options(group, self._random.choice(_DENSITIES))
        self._groups.append(group)

    def _add_task(self, group: Element | None, position: float) -> Element:
        task = Element("task", len(self._tasks))
        self._add_node(task, group, position)
        self._add_options(task, self._task_density if self._chance(0.8) else 0)
        self._tasks.append(task)
        return task

    def _add_node(self, node: Element, group: Element | None, position: float) -> None:
        around = (group, *groups_around(self._dag, group)) if group else ()
        self._dag[Key(node)] = self._free_id(around, dotted=node.kind == "task" and self._chance(0.03))
        if around:
            self._dag[Key(node, "in")] = around
        self._positions[node] = (*self._positions[group], position) if group else (position,)

    def _free_id(self, around: tuple[Element, ...], *, dotted: bool) -> str:
        """An id that no sibling has. Now and then a node in another group has it."""
        rivals = list(self._positions)
        if self._chance(0.5):
            rivals = [node for node in rivals if groups_around(self._dag, node) == around]
        taken = {self._dag[Key(node)] for node in rivals}
        name = self._values.name() + (f".{self._values.name()}" if dotted else "")
        while name in taken:
            name += self._random.choice("012aB_")
        return name

    def _add_options(
        self, element: Element, density: float, role: Literal["spec", "trigger"] = "spec"
    ) -> None:
        section = "trigger" if role == "trigger" else element.kind
        chosen = [option for option in self._options if option.section == section and self._chance(density)]
        self._random.shuffle(chosen)
        for option in chosen:
            if option.name == "trigger_dag_id":  # The trigger itself holds it.
                continue
            value = self._values.for_option(option)
            if isinstance(value, list):  # Each item is a part of its own.
                self._dag[Key(element, role, option.name)] = []
                for index, item in enumerate(value):
                    self._dag[Key(element, role, option.name, index)] = item
            else:
                self._dag[Key(element, role, option.name)] = value

    def _add_behaviour(self, task: Element) -> None:
        """Give a task its arguments, and perhaps make it a trigger, a condition or a switch."""
        earlier = [other for other in self._tasks[: task.number] if self._precedes(other, task)]
        later = [other for other in self._tasks if self._precedes(task, other)]
        if self._chance(0.2 + self._edges_per_node / 2):
            upstream = self._some_of(earlier)
            if self._chance(0.1):  # One result is taken twice.
                upstream += upstream[:1]
            self._add_items(task, "upstream", upstream)
        if self._uses("trigger_dag_run", 0.12):
            target = self._values.name() if self._chance(0.8) else self._values.text()
            self._dag[Key(task, "trigger")] = target
            self._add_options(task, self._random.choice((0.1, 0.5, 0.8)), "trigger")
            return
        if later and self._uses("branch", 0.15):
            self._random.shuffle(later)
            self._dag[Key(task, "then")] = later[0]
            if len(later) > 1 and self._chance(0.67):
                self._dag[Key(task, "else")] = later[1]
        elif later and self._uses("switch", 0.15):
            self._dag[Key(task, "cases")] = []
            self._add_items(task, "cases", self._some_of(later))
        if self._uses("literal_inputs", 0.25):
            for index in range(self._random.choice((1, 1, 1, 2, 2, 3, 3, 12))):
                self._dag[Key(task, "literals", item=index)] = self._values.any_json()

    def _some_of(self, tasks: list[Element]) -> list[Element]:
        return self._random.sample(tasks, min(len(tasks), self._random.choice((1, 1, 2, 2, 3, 12))))

    def _add_items(self, task: Element, role: Literal["upstream", "cases"], others: list[Element]) -> None:
        for index, other in enumerate(others):
            self._dag[Key(task, role, item=index)] = other

    def _add_loops(self) -> None:
        first, second = self._random.choices(self._groups, k=2)
        self._add_loop(first)
        if self._precedes(first, second):  # Loops do not nest.
            self._add_loop(second)

    def _add_loop(self, group: Element) -> None:
        """A loop's body must end in one task, so a new one takes the results of all the others."""
        body = self._members(group)
        self._add_items(self._add_task(group, position=1), "upstream", body)
        self._dag[Key(group, "loop")] = max(1, self._values.integer())
        if self._chance(0.5):
            self._dag[Key(group, "until")] = self._values.name()

    def _add_edge(self, edge: Element) -> None:
        ends = [self._maybe_group(0.25) or self._random.choice(list(self._positions)) for _ in range(2)]
        upstream, downstream = sorted(ends, key=self._positions.__getitem__)
        if upstream.kind == "group" and not self._members(upstream) and self._chance(0.6):
            return  # An edge from an empty group leaves its parent's last tasks, and mostly makes a cycle.
        if upstream != downstream and self._chance(0.03):  # Such as out of a group and back, or into its own.
            upstream, downstream = ends
        elif not self._precedes(upstream, downstream):
            return
        self._dag[Key(edge, "ends")] = upstream, downstream
        if self._uses("edge_labels", 0.3):
            self._dag[Key(edge, "label")] = self._values.text()

    def _members(self, group: Element) -> list[Element]:
        return [task for task in self._tasks if group in groups_around(self._dag, task)]

    def _precedes(self, node: Element, other: Element) -> bool:
        """Whether a node comes before another. A group neither precedes nor follows its own members."""
        position = self._positions[node]
        return position < self._positions[other][: len(position)]

    def _fix_conflicts(self) -> None:
        """Change the options for which Python would refuse the Dag."""
        dag = self._dag
        spec = {key.option: value for key, value in dag.items() if key.element == DAG}
        if spec.get("schedule") == "@continuous":
            dag[Key(DAG, "spec", "max_active_runs")] = self._random.choice((0, 1, 1))
        if spec.get("catchup") and spec.get("schedule") and not spec.get("start_date"):
            dag[Key(DAG, "spec", "start_date")] = {DATETIME: "2026-01-01T00:00:00+00:00"}
        for key, value in dag.items():
            if key.option == "pool_slots":
                dag[key] = min(max(1, abs(value)), 2**63 - 1)
            elif key.option == "dagrun_timeout" and value:
                dag[key] = {TIMEDELTA: abs(value[TIMEDELTA])}
            elif key.option == "trigger_rule" and spec.get("fail_fast"):
                dag[key] = self._random.choice(("all_success", "all_done_setup_success"))
