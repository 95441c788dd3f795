"""Reading from a Python operator what Airflow does not serialize of it."""

import inspect
import json
from collections.abc import Collection, Iterator
from datetime import datetime, time
from functools import cache, partial
from hashlib import sha256
from typing import Any

from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import BaseOperator, BaseSensorOperator, XComArg
from airflow.sdk.bases import decorator
from airflow.sdk.bases.decorator import DecoratedOperator, task_decorator_factory
from airflow.sdk.definitions._internal.types import NOTSET
from airflow.sdk.definitions.xcom_arg import PlainXComArg
from airflow.serialization.helpers import serialize_template_field
from airflow.serialization.serialized_objects import BaseSerialization

from .. import Json
from ..models.diff import SET, OperatorDetails
from .task_code import names_used, pulls_in_code, returns_one_name

Parameter = inspect.Parameter

_TRIGGER_OPTIONS = (
    "allowed_states",
    "deferrable",
    "fail_when_dag_is_paused",
    "failed_states",
    "note",
    "poke_interval",
    "reset_dag_run",
    "run_after",
)
#: Arguments that are no options of one operator's own, or that are compared in another form.
_COMMON_OPTIONS = {
    *inspect.signature(BaseOperator.__init__).parameters,
    "kwargs_to_upstream",
    "python_callable",
}
#: A port must wait as long and ask as often, even where Python leaves these at their defaults.
_SENSOR_OPTIONS = ("poke_interval", "timeout")
#: Code that runs around a task's own. ``@task.skip_if`` and ``@task.run_if`` add theirs here.
_HOOKS = {"pre_execute": "_pre_execute_hook", "post_execute": "_post_execute_hook"}
#: The methods in which an operator of the team's own does its work.
_WORK_METHODS = ("execute", "poke")
_ASSIGNED_LATER = "_assigned_after_construction"
_FIRST_CONTENTS = "_contents_at_construction"
#: How far into an option's value its objects are looked for.
_MAX_DEPTH = 6


def note_assignments() -> None:
    """From now on, let each operator remember enough to tell what was changed after its construction."""
    assign = BaseOperator.__setattr__
    base_attributes = _base_attributes()

    def assign_and_note(operator: Any, name: str, value: Any) -> None:
        assign(operator, name, value)
        if name.startswith("_") or name in base_attributes:
            return
        if operator._BaseOperator__instantiated:
            vars(operator).setdefault(_ASSIGNED_LATER, {})[name] = value
        elif type(value) in (dict, list, set):
            vars(operator).setdefault(_FIRST_CONTENTS, {})[name] = value.copy()

    BaseOperator.__setattr__ = assign_and_note


def _changed_after_construction(operator: Any) -> Json:
    """The options that were assigned, and those whose list, set or mapping was changed in place."""
    attributes = vars(operator)
    changed = {
        name: attributes.get(name)
        for name, first in attributes.get(_FIRST_CONTENTS, {}).items()
        if _described(attributes.get(name), name) != _described(first, name)
    }
    assigned: Json = attributes.get(_ASSIGNED_LATER, {})
    return changed | assigned


def read_operators(dag: Any, serialized_tasks: list[Json]) -> dict[str, OperatorDetails]:
    """The details of each task, by its id. A mapped task needs none: all that it was given is serialized."""
    read_by_key = set(_tasks_read_by_key(dag))
    return {
        task["task_id"]: _details(operator, task, read_by_key)
        for task in serialized_tasks
        if isinstance(operator := dag.task_dict[task["task_id"]], BaseOperator)
    }


def _tasks_read_by_key(dag: Any) -> Iterator[str]:
    """The ids of the tasks whose result another task takes one key of."""
    for task in dag.tasks:
        values = [getattr(task, name, None) for name in (*task.template_fields, "partial_kwargs")]
        for source, key in XComArg.iter_xcom_references(values):
            if key != "return_value":
                yield source.task_id


def _details(operator: Any, serialized: Json, read_by_key: Collection[str]) -> OperatorDetails:
    trigger_options = _trigger_options(operator)
    options = dict(_own_options(operator, {*serialized, *trigger_options}))
    is_stub = getattr(operator, "is_stub", False) or operator.task_type == "_StubOperator"
    has_bindings = _calls_a_function(operator) and not is_stub
    code = [operator.python_callable] if has_bindings else _own_work_methods(operator)
    return {
        "options": {name: _described(value, name) for name, value in options.items()},
        "clock_options": [name for name, value in options.items() if _is_from_the_clock(value)],
        "trigger_options": trigger_options,
        "bindings": list(_bindings(operator)) if has_bindings else None,
        "inferred_keys": list(_inferred_keys(operator, read_by_key)),
        "classes": [each.__name__ for each in operator.__class__.mro()],
        "names_used": names_used(code),
        "pulls_in_code": pulls_in_code(code),
        "returns_one_name": has_bindings
        and bool(serialized.get("_can_skip_downstream"))
        and returns_one_name(operator.python_callable),
    }


def _own_work_methods(operator: Any) -> list[Any]:
    """Airflow's operators are left out: their code is written for all of their options at once."""
    own = [each for each in type(operator).mro() if not each.__module__.startswith("airflow.")]
    return [vars(each)[name] for each in own for name in _WORK_METHODS if name in vars(each)]


def _described(value: Any, name: str) -> Any:
    """The value as JSON, in a form that is the same at each parse."""
    return serialize_template_field(_with_digests(value, _MAX_DEPTH), name)


def _with_digests(value: Any, depth: int) -> Any:
    """Airflow writes only the class of an object that has no text of its own.

    A digest of its attributes tells two apart, and shows no password.
    """
    kind: Any = type(value)
    if not depth or callable(value):
        return value
    if kind is dict:
        return {key: _with_digests(item, depth - 1) for key, item in value.items()}
    if kind in (list, tuple):
        return kind(_with_digests(item, depth - 1) for item in value)
    has_text = kind.__repr__ is not object.__repr__ or kind.__str__ is not object.__str__
    attributes = {} if has_text else getattr(value, "__dict__", {})
    if public := {key: item for key, item in sorted(attributes.items()) if not key.startswith("_")}:
        text = str(serialize_template_field(_with_digests(public, depth - 1), ""))
        return f"<{kind.__name__} object, digest {sha256(text.encode()).hexdigest()[:8]}>"
    return value


def _trigger_options(operator: Any) -> Json:
    if not isinstance(operator, TriggerDagRunOperator):
        return {}
    values = {name: getattr(operator, name, NOTSET) for name in _TRIGGER_OPTIONS}
    return {name: BaseSerialization.serialize(value) for name, value in values.items() if value is not NOTSET}


def _own_options(operator: Any, compared_elsewhere: Collection[str]) -> Iterator[tuple[str, Any]]:
    """What the operator was given that is not its default: directly, by ``default_args``, or afterwards."""
    defaults = _defaults_of(operator.__class__)
    given = operator._BaseOperator__init_kwargs | _changed_after_construction(operator)
    for name, value in given.items():
        if name in compared_elsewhere or name in _COMMON_OPTIONS:
            continue
        if _described(value, name) != _described(defaults.get(name), name):
            yield name, value
    if isinstance(operator, BaseSensorOperator):
        yield from ((name, getattr(operator, name)) for name in _SENSOR_OPTIONS)
    # Its default is a setting, so it may be on although nobody gave it.
    if getattr(operator, "deferrable", False) is True and "deferrable" not in compared_elsewhere:
        yield "deferrable", True
    for name, attribute in _HOOKS.items():
        if hook := getattr(operator, attribute, None):
            yield name, hook


@cache
def _base_attributes() -> set[str]:
    """Airflow assigns some of these itself, and serializes those that matter."""
    plain = BaseOperator(task_id="plain")
    return {*dir(plain), *BaseOperator.__dataclass_fields__, *BaseOperator.get_serialized_fields()}


def _is_from_the_clock(value: object) -> bool:
    """Nobody writes microseconds by hand, and ``now()`` would make a file differ from its own copy."""
    return isinstance(value, datetime | time) and value.microsecond != 0


@cache
def _defaults_of(operator_class: type[Any]) -> Json:
    return {
        parameter.name: parameter.default
        for each in reversed(operator_class.mro())
        if each is not object and "__init__" in vars(each)
        for parameter in _parameters(vars(each)["__init__"])
    }


def _inferred_keys(operator: Any, read_by_key: Collection[str]) -> Iterator[str]:
    """The options that ``@task`` read off the function: from its docstring, and from its return type."""
    if not isinstance(operator, DecoratedOperator):
        return
    function = operator.python_callable
    if function.__doc__ and operator.doc_md == inspect.cleandoc(function.__doc__):
        yield "doc_md"
    if operator.multiple_outputs and _returns_a_mapping(function) and operator.task_id not in read_by_key:
        yield "multiple_outputs"


@cache
def _returns_a_mapping(function: Any) -> bool:
    return bool(task_decorator_factory(function, decorated_operator_class=DecoratedOperator).multiple_outputs)


def _calls_a_function(operator: Any) -> bool:
    return (
        callable(getattr(operator, "python_callable", None))
        and isinstance(getattr(operator, "op_args", None), list | tuple)
        and isinstance(getattr(operator, "op_kwargs", None), dict)
    )


def _bindings(operator: Any) -> Iterator[Json]:
    """The call's arguments in the order of the signature, as ``@task.stub`` writes them."""
    function = operator.python_callable
    if type(function) is partial:  # Like a default, what it holds is part of the function.
        for parameter, value in zip(_parameters(function.func), function.args, strict=False):
            yield _binding(parameter.name, value) | {"from_default": True}
    parameters = _parameters(function)
    keywords = dict(operator.op_kwargs)
    positional = [each.name for each in parameters if each.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    for index, value in enumerate(operator.op_args):
        yield _binding(positional[index] if index < len(positional) else f"*{index}", value)
    context_keys = _context_keys(operator)
    for parameter in parameters[min(len(positional), len(operator.op_args)) :]:
        if parameter.name in keywords:
            yield _binding(parameter.name, keywords.pop(parameter.name))
        elif parameter.default is not Parameter.empty and parameter.name not in context_keys:
            yield _binding(parameter.name, parameter.default) | {"from_default": True}
    for name, value in keywords.items():  # These go to **kwargs, so the function sees their names.
        yield _binding(name, value) | {"keyword": name}


def _context_keys(operator: Any) -> Any:
    """The parameters that Airflow fills in. Since 3.4, a task in a loop has more of them."""
    for_group = getattr(decorator, "_context_keys_for_task_group", None)
    return for_group(operator.task_group) if for_group else decorator.KNOWN_CONTEXT_KEYS


def _parameters(function: Any) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # A built-in function may have no signature.
        return []


def _binding(name: str, value: Any) -> Json:
    if isinstance(value, PlainXComArg):
        key = {} if value.key == "return_value" else {"key": value.key}
        return {"name": name, "kind": "xcom", "task_id": value.operator.task_id, **key}
    try:
        as_json = json.loads(json.dumps(value, allow_nan=False, default=_marked_set))
    except (TypeError, ValueError):
        return {"name": name, "kind": "python", "value": _described(value, name)}
    return {"name": name, "kind": "literal", "value": as_json}


def _marked_set(value: object) -> Json:
    if not isinstance(value, set | frozenset):
        raise TypeError
    return {SET: sorted(value, key=repr)}
