"""A checkout's catalogue, from the script that checks its manifests. The script is parsed, never run."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness.matrix.catalogue import NEW_ROWS, ROW_ID, Catalogue, Row, RowGroup, shipped_catalogues
from harness.matrix.supervisor_schemas import source_text

SCRIPT = "scripts/ci/prek/lang_sdk_compat_matrix.py"
_TIERS = ("MUST", "SHOULD", "MAY")
_STATES = "TaskInstance states"
_DAG_MODE, _STUB_MODE = "dag-definition", "stub-task-handler"
#: For each group of capabilities in the script, its title in the tables.
_TITLES = {
    "runtime": "Task runtime",
    _DAG_MODE: "Dag definition",
    _STUB_MODE: "Python Dag with stub TaskHandler",
}
_CAPABILITY_FIELDS = ("name", "tier", "group", "gated")


def checkout_catalogue(checkout: Path) -> Catalogue | None:
    """None if the checkout has no such script, or one that is written in a way that we cannot read."""
    try:
        script = _Script(ast.parse(source_text(checkout / SCRIPT)))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
    ours = shipped_catalogues()[-1]
    meanings = {row.id: row.meaning for row in ours.rows}
    by_title: dict[str, list[Row]] = defaultdict(list)
    rows = {row.id: (title, row) for title, row in (*_states(script), *_capabilities(script))}
    # A row of each mode comes after the rows of that mode alone.
    for title, row in sorted(rows.values(), key=lambda pair: pair[1].id != pair[1].name):
        if row.tier in _TIERS and ROW_ID.fullmatch(row.id):
            by_title[title].append(Row(row.id, row.kind, row.tier, row.gated, meanings.get(row.id, "")))
    tables = {group.title: group.table for group in ours.groups}
    titles = script.in_order_of_mention([*tables, NEW_ROWS])
    groups = [RowGroup(title, tables.get(title, title), tuple(by_title[title])) for title in titles]
    catalogue = Catalogue(ours.gate, tuple(group for group in groups if group.rows))
    return catalogue if any(row.id == ours.gate for row in catalogue.rows) else None


class _Script:
    """The constants of a Python module."""

    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._assigned: dict[str, ast.expr] = {}
        for statement in module.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
                    self._assigned[name] = value

    def items(self, name: str) -> list[ast.expr]:
        """Of the list that is assigned to the name."""
        value = self._assigned.get(name)
        return value.elts if isinstance(value, ast.List | ast.Tuple) else []

    def constant(self, node: ast.expr) -> object:
        """The value of a literal, or of a name for one. None for anything that would have to be run."""
        value = self._assigned.get(node.id) if isinstance(node, ast.Name) else node
        return value.value if isinstance(value, ast.Constant) else None

    def in_order_of_mention(self, texts: list[str]) -> list[str]:
        """Those that it does not mention come last."""
        literals = [node for node in ast.walk(self._module) if isinstance(node, ast.Constant)]
        literals.sort(key=lambda node: (node.lineno, node.col_offset))
        mentioned = [str(node.value) for node in literals if node.value in texts]
        return list(dict.fromkeys([*mentioned, *texts]))


def _states(script: _Script) -> Iterator[tuple[str, Row]]:
    """From items such as ``("success", "MUST")``. Each row comes with the title of its group."""
    for item in script.items("STATE_DIMENSIONS"):
        match list(map(script.constant, item.elts)) if isinstance(item, ast.Tuple) else None:
            case [str(name), str(tier)]:
                yield _STATES, Row(name, "state", tier)


def _capabilities(script: _Script) -> Iterator[tuple[str, Row]]:
    """From items such as ``Capability("dag-args", "MUST", "dag-definition", True)``."""
    for item in script.items("CAPABILITY_DIMENSIONS"):
        if not isinstance(item, ast.Call):
            continue
        arguments = dict(zip(_CAPABILITY_FIELDS, item.args, strict=False))
        arguments |= {keyword.arg: keyword.value for keyword in item.keywords if keyword.arg}
        match {key: script.constant(node) for key, node in arguments.items()}:
            case {"name": str(name), "tier": str(tier), "group": "shared", "gated": bool(gated)}:
                yield _TITLES[_DAG_MODE], Row(f"{name}/{_DAG_MODE}", "capability", tier, gated)
                yield _TITLES[_STUB_MODE], Row(f"{name}/{_STUB_MODE}", "capability", tier)
            case {"name": str(name), "tier": str(tier), "group": str(group), "gated": bool(gated)}:
                yield _TITLES.get(group, NEW_ROWS), Row(name, "capability", tier, gated)
