"""A Python function's arguments, in the form and order in which an SDK binds them.

A binding is one item of a task's ``_arg_bindings``: a name, a kind, and a value or the id of another task.
"""

import json
import re
from typing import Any

from harness._support.formats import Json
from harness.compare.difference import same
from harness.diff.pulls import whole_pull
from harness.worker.models.diff import SET

#: JSON has none of these outside a string.
_JINJA = re.compile(r"\{[{%#]")


def bindings_in(fields: Json) -> list[Json] | None:
    """The bindings among a task's fields, or None if they are malformed."""
    bindings = fields.get("_arg_bindings", [])
    if isinstance(bindings, list) and all(isinstance(binding, dict) for binding in bindings):
        return bindings
    return None


def results_bound_in(fields: Json) -> set[str]:
    """The ids of the tasks whose results are among a task's bindings."""
    return {str(each.get("task_id")) for each in bindings_in(fields) or [] if each.get("kind") == "xcom"}


def bindings_of_call(op_args: list[Any], op_kwargs: Json, dag_id: str) -> list[Json]:
    """The bindings of a task in a saved output, which does not hold the function's signature."""
    values = {f"*{index}": value for index, value in enumerate(op_args)} | op_kwargs
    bindings = []
    for name, value in values.items():
        pull = whole_pull(value, dag_id)
        source = pull.as_binding if pull and pull.is_passed else {"kind": "literal", "value": value}
        bindings.append({"name": name} | source)
    return bindings


def has_template(value: Any) -> bool:
    """Whether Python would render Jinja anywhere in this JSON value."""
    return bool(_JINJA.search(json.dumps(value)))


def with_template_marked(binding: Json) -> Json:
    """The binding, with the kind ``template`` if Python would render Jinja in it."""
    is_rendered = binding.get("kind") == "literal" and not binding.get("from_default")
    if is_rendered and has_template(binding.get("value")):
        return binding | {"kind": "template"}
    return binding


def with_sets_as_lists(value: Any, other: Any) -> Any:
    """A JSON value with a list for each set. If the other has a list of the same items there, it is that."""
    if isinstance(value, dict) and list(value) == [SET]:
        items = value[SET]
        is_alike = isinstance(other, list) and same(sorted(other, key=repr), sorted(items, key=repr))
        return other if is_alike else items
    if isinstance(value, dict) and isinstance(other, dict):
        return {key: with_sets_as_lists(item, other.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(other, list) and len(value) == len(other):
        return list(map(with_sets_as_lists, value, other, strict=True))
    return value


def split_spare_defaults(of_python: list[Json], of_port: list[Json]) -> tuple[list[Json], list[Json]]:
    """Python's bindings in two lists: those to compare, and the spare ones.

    A binding is spare if it is a parameter's default, and the port has none of that name. Spare ones are
    taken from the end, and only until Python has no more bindings than the port.
    """
    names_in_port = set(map(_name, of_port))
    defaults = [
        index
        for index, binding in enumerate(of_python)
        if binding.get("from_default") and _name(binding) not in names_in_port
    ]
    surplus = max(0, len(of_python) - len(of_port))
    spare = defaults[::-1][:surplus]
    kept = [binding for index, binding in enumerate(of_python) if index not in spare]
    return kept, [of_python[index] for index in sorted(spare)]


def as_if_passed(bindings: list[Json]) -> list[Json]:
    """Without what only a Python signature knows: a default, or the name that ``**kwargs`` receives."""
    return [
        {key: value for key, value in binding.items() if key not in ("from_default", "keyword")}
        for binding in bindings
    ]


def as_keywords(bindings: list[Json]) -> list[Json]:
    """As if each were passed by keyword. A keyword is compared, and a parameter's name is not."""
    return [binding | {"keyword": _name(binding)} for binding in bindings]


def in_order_of(right: list[Json], left: list[Json]) -> list[Json]:
    """The left bindings, each where the right one of its name is. The others take the free positions."""
    positions = {_name(binding): index for index, binding in enumerate(right)}
    taken = {positions.get(_name(binding)) for binding in left}
    free = (index for index in range(len(left) + len(right)) if index not in taken)

    def position(binding: Json) -> int:
        name = _name(binding)
        return positions[name] if name in positions else next(free)

    return sorted(left, key=position)


def _name(binding: Json) -> str:
    """Spelt so that ``row_count`` and ``rowCount`` are equal."""
    return str(binding.get("name")).replace("_", "").casefold()
