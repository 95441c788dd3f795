"""What can be told of a task's Python function without calling it."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any


def names_used(functions: list[Any]) -> list[str]:
    """The names in functions and in those of their file that they name, and the classes of what they name."""
    names: set[str] = set()
    seen = set()
    pending = list(functions)
    while pending:
        function = _plain_function(pending.pop())
        if function is None or function in seen:
            continue
        seen.add(function)
        own = set(_names_in(function.__code__))
        names |= own
        for value in _values_named(function, own):
            kind = type(value)  # `isinstance` would wake a lazy object, which may do anything.
            names.add(kind.__name__)
            if kind is FunctionType or issubclass(kind, type):
                names.add(value.__name__)  # It may have been imported under another name.
            if kind is FunctionType and value.__globals__ is function.__globals__:
                pending.append(value)
    return sorted(names)


def _plain_function(function: Any) -> Any:
    """The function behind a partial, a method or a decorator. None for any other kind of callable."""
    if type(function) is partial:
        return _plain_function(function.func)
    if type(function) is MethodType:
        return _plain_function(function.__func__)
    if type(function) is not FunctionType:
        return None
    return _plain_function(function.__wrapped__) if hasattr(function, "__wrapped__") else function


def _names_in(code: CodeType) -> Iterator[str]:
    """With the texts that could be names, since ``context["name"]`` is as good as a parameter."""
    yield from (*code.co_names, *code.co_varnames)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():
            yield constant


def _values_named(function: Any, names: set[str]) -> Iterator[Any]:
    yield from (function.__globals__[name] for name in names if name in function.__globals__)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # Nothing has been assigned to it.
            yield cell.cell_contents


def pulls_in_code(functions: list[Any]) -> list[str]:
    """Each call of ``xcom_pull`` in these functions, written as in a template."""
    return [
        ast.unparse(ast.Call(ast.Attribute(ast.Name("ti"), "xcom_pull"), node.args, node.keywords))
        for function in map(_plain_function, functions)
        if function and "xcom_pull" in _names_in(function.__code__)
        for node in ast.walk(_definition_of(function))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "xcom_pull"
    ]


def _definition_of(function: Any) -> ast.stmt:
    """Its source as a tree, or ``pass`` if that cannot be read."""
    try:
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (OSError, SyntaxError, TypeError, ValueError):
        return ast.Pass()
    return definition


def returns_one_name(function: Any) -> bool:
    """Whether it is seen to return one text on every path, as a switch does."""
    definition = _definition_of(function)
    if not (isinstance(definition, ast.FunctionDef) and _always_returns(definition.body)):
        return False
    return all(_is_one_name(node.value) for node in ast.walk(definition) if isinstance(node, ast.Return))


def _always_returns(statements: list[ast.stmt]) -> bool:
    match statements:
        case [*_, ast.If(body=body, orelse=orelse)]:
            return _always_returns(body) and _always_returns(orelse)
        case [*_, ast.Return() | ast.Raise()]:
            return True
    return False


def _is_one_name(value: ast.expr | None) -> bool:
    if isinstance(value, ast.IfExp):
        return _is_one_name(value.body) and _is_one_name(value.orelse)
    return isinstance(value, ast.JoinedStr) or (
        isinstance(value, ast.Constant) and isinstance(value.value, str)
    )
