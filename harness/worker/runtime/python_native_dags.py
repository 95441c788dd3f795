"""A job's native Dags in Python: the same cases, with the Python probe as each task's code."""

from typing import Any

from airflow.providers.standard.operators.python import BranchPythonOperator, PythonOperator
from airflow.sdk import DAG

from ..models.cases import Branch, DagEntry, LoopEntry, Options, TaskEntry, task_name
from ..serialization.build import Builder
from .python_probe import perform


def python_dag_of(case: DagEntry) -> DAG:
    return _ProbeDagBuilder(case).build()


class _ProbeDagBuilder(Builder):
    def _with_handler(self, task: TaskEntry, options: Options) -> Any:
        name = task_name(task)
        arguments = self._arguments_of(task)
        names = list(arguments)

        def handler(*values: Any) -> Any:
            result = perform(dict(zip(names, values, strict=True)), registered_as=name)
            return self._chosen(task["branch"], result) if "branch" in task else result

        operator = BranchPythonOperator if "branch" in task else PythonOperator
        return operator(python_callable=handler, op_args=list(arguments.values()), **options)

    def _chosen(self, branch: Branch, result: Any) -> str | None:
        """Python branches by the id of a task. A condition returns true or false, and a switch a name."""
        side = branch.get("then") if result else branch.get("else")
        name = result if "cases" in branch else side
        return None if name is None else str(self.tasks[name].task_id)

    def _add_gate(self, group: Any, loop: LoopEntry) -> None:
        super()._add_gate(group, loop)
        if "until" in loop:
            name = f"{loop['group']}.{loop['until']}"
            gate = self.dag.get_task(group.gate_task_id)
            gate.until = lambda loop: perform({"arg0": loop.result}, registered_as=name)
