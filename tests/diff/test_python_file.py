"""Python files as people write them."""

import pytest

from harness.reference.environments import site_packages
from tests.diff.sides import fields

IMPORTS = "from airflow.sdk import DAG, BaseOperator, Variable, task\n"


@pytest.mark.parametrize("folder", ["example_dags", "providers/standard/example_dags"])
def test_every_example_dag_of_airflow_equals_itself(airflow, read, compare, folder):
    examples = site_packages(airflow.python) / "airflow" / folder
    once, again = read(examples), read(examples)
    assert once.import_errors == []
    assert len(once.dags) > 25
    assert fields(compare(once, again)) == set()


def test_a_copy_in_another_folder_is_the_same(python, compare):
    text = IMPORTS + (
        "class Own(BaseOperator):\n"
        "    template_fields = ['function']\n"
        "    function = lambda: 1\n"
        "with DAG('a', params={'ratio': float('nan')}):\n"
        "    Own(task_id='own')\n"
        "    task(lambda value: 1, task_id='odd')({Own, b'bytes', object()})\n"
    )
    assert compare(python(text), python(text)).same


def test_each_side_imports_its_own_siblings_afresh_and_nothing_is_written(read, tmp_path):
    for folder, dag_id in (("one", "first"), ("two words", "second"), ("one", "edited")):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "worker.py").write_text(f"ID = {dag_id!r}")
        (tmp_path / folder / "dag.py").write_text(IMPORTS + "import worker\ndag = DAG(worker.ID)")
        assert read(tmp_path / folder / "dag.py").ids == [dag_id]
    assert {path.name for path in tmp_path.glob("*/*")} == {"worker.py", "dag.py"}


def test_the_end_of_a_long_template_field_is_compared(python, compare):
    text = IMPORTS + (
        "from airflow.providers.standard.operators.bash import BashOperator\n"
        "with DAG('a'): BashOperator(task_id='t', bash_command='echo;' * 1000 + '{}')"
    )
    assert fields(compare(python(text.format("ls")), python(text.format("rm")))) == {
        ("t", "task.bash_command")
    }


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("task(f)(table=1)", "task(f)(schema=1)", {"task._arg_bindings[0].keyword"}),
        ("Own(task_id='f', language='en')", "Own(task_id='f')", {"task.operator_options.language"}),
        ("Own(task_id='f', tries=1)", "Own(task_id='f')", set()),
        ("dag.default_args = {'tries': 2}; Own(task_id='f')", "Own(task_id='f', tries=2)", set()),
        ("Own(task_id='f').codes.append(3)", "Own(task_id='f')", {"task.operator_options.codes"}),
        ("Own(task_id='f', tries=Plan(1))", "Own(task_id='f', tries=Plan(1))", set()),
        (
            "Own(task_id='f', tries=Plan(1))",
            "Own(task_id='f', tries=Plan(2))",
            {"task.operator_options.tries"},
        ),
        ("holding(1)", "holding(2)", {"task._arg_bindings[0].value"}),
        ("task(f).expand(x=[1])", "task.stub(f, queue='go').expand(x=[1])", set()),
        ("task(f).expand(x=[1])", "dag.default_args = {'a': 1}; task(f).expand(x=[1])", {"dag.default_args"}),
    ],
)
def test_what_a_python_task_is_given_is_compared_however_it_is_written(python, compare, one, other, found):
    text = IMPORTS + (
        "class Own(BaseOperator):\n"
        "    template_fields = ['language']\n"
        "    def __init__(self, language=None, tries=1, **options):\n"
        "        super().__init__(**options)\n"
        "        self.language, self.codes = language, [99]\n"
        "class Plan:\n"
        "    def __init__(self, times): self.times = times\n"
        "from functools import partial\n"
        "from airflow.providers.standard.operators.python import PythonOperator\n"
        "def holding(value): PythonOperator(task_id='f', python_callable=partial(lambda x: 0, value))\n"
        "def f(**keywords): ...\n"
        "with DAG('a') as dag: "
    )
    assert {field for _, field in fields(compare(python(text + one), python(text + other)))} == found


def test_a_file_as_windows_saves_it(read, tmp_path):
    (tmp_path / "dag.py").write_text(IMPORTS + "dag = DAG('a')\n", encoding="utf-8-sig", newline="\r\n")
    assert read(tmp_path / "dag.py").ids == ["a"]


def test_printing_and_reading_do_not_disturb_the_parse(python):
    assert python(IMPORTS + "import os\nprint('x' * 10**6, os.read(0, 9))\ndag = DAG('a')").ids == ["a"]


def test_an_executor_need_not_be_configured(python):
    side = python(IMPORTS + "with DAG('a'): BaseOperator(task_id='t', executor='CeleryExecutor')")
    assert (side.ids, side.import_errors) == (["a"], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def (", "SyntaxError"),
        ("dag = DAG('a')\nraise SystemExit(0)", "SystemExit"),
        ("import os\nos._exit(3)", "with status 3"),
        ("Variable.get('region')", "Variable region not found"),
        ("one, other = DAG('a'), DAG('a', schedule='@daily')", 'More than one Dag has the id "a"'),
    ],
)
def test_a_file_that_cannot_be_imported_says_why(python, text, message):
    side = python(IMPORTS + text)
    assert not side.dags
    assert message in "".join(side.file_errors)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("a >> b >> a", "Cycle detected"),
        ("task.stub(handler)({1})", "not JSON-serializable"),
    ],
)
def test_one_bad_dag_leaves_the_others_standing(python, bad, message):
    tasks = "a, b = BaseOperator(task_id='a'), BaseOperator(task_id='b')"
    side = python(
        IMPORTS + f"def handler(x): ...\ngood = DAG('good')\nwith DAG('bad') as bad:\n    {tasks}\n    {bad}"
    )
    assert side.ids == ["good"]
    assert message in "".join(side.file_errors)


def test_a_file_that_hangs_is_stopped_even_if_it_ignores_airflows_alarm(parse_with, read, tmp_path):
    (tmp_path / "slow.py").write_text(IMPORTS + "import time\ntime.sleep(600)")
    (tmp_path / "deaf.py").write_text(
        IMPORTS + "import signal, time\nsignal.setitimer(0, 0)\ntime.sleep(600)"
    )
    parse_with(timeout=1)
    deaf, slow = read(tmp_path).file_errors
    assert "import timeout" in slow
    assert "not parsed within 1 s" in deaf
