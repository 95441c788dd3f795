"""Functions that are made from text, for tasks whose parameters are known only from a case or a scenario."""

import linecache
from collections.abc import Callable, Iterable
from typing import Any


def make_handler(parameters: Iterable[str], body: str = "...", **names: object) -> Callable[..., Any]:
    """A function with these parameters and a body of one line. Both may refer to ``names``."""
    source = f"def handler({', '.join(parameters)}):\n    {body}\n"
    file = f"<{source}>"
    # Airflow reads a stub's source, to see that its body is empty.
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace: dict[str, Any] = {"__name__": __name__, **names}
    exec(compile(source, file, "exec"), namespace)
    handler: Callable[..., Any] = namespace["handler"]
    return handler
