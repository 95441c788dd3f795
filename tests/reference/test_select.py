"""``--reference`` with a source tree, made of Airflow's own source distributions."""

import os
import shutil
from contextlib import contextmanager

import pytest

from harness._support.errors import HarnessError
from harness.reference.environments import site_packages
from harness.reference.select import choose_airflow
from harness.reference.source_snapshot import take_snapshot
from harness.reference.source_tree import read_tree
from tests.helpers.checkouts import MINIATURE, PLAIN, edit, needs, write
from tests.reference.sdists import RELEASES, SERIALIZER, lay_out_airflow, unpack

#: It makes the serializer write another tooltip for every group, and keeps the file's size.
TOOLTIP_EDIT = ('"tooltip": task_group.tooltip,', '"tooltip": "an edit of mine.",')


@pytest.fixture(scope="module")
def monorepo(tmp_path_factory):
    """The miniature, with Airflow in it. As in the repository, shared code is reached through links."""
    root = shutil.copytree(MINIATURE, tmp_path_factory.mktemp("reference") / "air flow")
    lay_out_airflow(root)
    shared = root / "shared/timezones/src/airflow_shared/timezones"
    shutil.copytree(root / "airflow-core/src/airflow/_shared/timezones", shared)
    for link in root.glob("*/src/airflow/**/_shared/timezones"):
        shutil.rmtree(link)
        link.symlink_to(os.path.relpath(shared, link.parent))
    return root


@contextmanager
def edited(path, old, new):
    """An edit that neither the file's size nor its time gives away."""
    assert len(old) == len(new)
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    try:
        yield
    finally:
        edit(path, new, old)


def state_of(root):
    return {path: path.lstat().st_mtime_ns for path in (root, *root.rglob("*"))}


def expected_values(ran):
    return [difference["expected"] for difference in ran.results["mini_plain"].get("differences", ())]


@needs("go")
@pytest.mark.slow
def test_a_checkout_is_its_own_reference_and_an_uncommitted_edit_counts_at_once(cli, monorepo):
    arguments = ("run", "--sdk", "go", "--checkout", monorepo, *PLAIN)
    state = state_of(monorepo)
    before = cli(*arguments)
    assert (before.status, before.outcomes) == (0, {"mini_plain": "pass"})
    assert f"Reference: Airflow 3.4.1 from {monorepo}" in before.stdout
    assert state_of(monorepo) == state

    with edited(monorepo / "airflow-core" / SERIALIZER, *TOOLTIP_EDIT):
        after = cli(*arguments)
        assert (after.status, expected_values(after)) == (1, ["an edit of mine."])
        assert cli(*arguments, "--reference", "3.4.1").status == 0

    assert cli(*arguments).status == 0


@needs("go")
@pytest.mark.slow
def test_the_cores_source_distribution_alone_is_a_reference(cli, checkout, tmp_path):
    core = unpack(RELEASES["airflow-core"], tmp_path / "apache_airflow_core")
    edit(core / SERIALIZER, *TOOLTIP_EDIT)
    state = state_of(core)

    ran = cli("run", "--sdk", "go", "--checkout", checkout, "--reference", core.name, *PLAIN)

    assert (ran.status, expected_values(ran)) == (1, ["an edit of mine."])
    assert state_of(core) == state


@pytest.mark.parametrize(
    ("file", "imported_as"),
    [
        ("task-sdk/src/airflow/sdk/definitions/dag.py", "airflow.sdk.definitions.dag"),
        (
            "providers/standard/src/airflow/providers/standard/operators/trigger_dagrun.py",
            "airflow.providers.standard.operators.trigger_dagrun",
        ),
        (
            "shared/timezones/src/airflow_shared/timezones/timezone.py",
            "airflow.sdk._shared.timezones.timezone",
        ),
    ],
    ids=["task-sdk", "provider", "shared"],
)
@pytest.mark.slow
def test_an_edit_to_any_part_of_airflow_is_in_the_key_and_in_what_runs(monorepo, file, imported_as):
    before = choose_airflow(str(monorepo), None)

    with edited(monorepo / file, "Licensed to the", "LICENSED TO THE"):
        after = choose_airflow(str(monorepo), None)

    assert after.install_digest != before.install_digest
    module = f"{imported_as.replace('.', '/')}.py"
    assert "LICENSED TO THE" in (after.python_path / module).read_text()
    assert not (site_packages(after.python) / module).exists()


@pytest.mark.slow
def test_what_is_not_airflows_code_leaves_the_answers_valid(monorepo):
    before = choose_airflow(None, monorepo)
    litter = ["go-sdk/notes.txt", "airflow-core/src/airflow/__pycache__/a.pyc", "task-sdk/src/airflow/.a.swp"]

    assert (
        choose_airflow(str(monorepo / "airflow-core"), write(monorepo, dict.fromkeys(litter, ""))) == before
    )


def core(version):
    return {
        "airflow-core/pyproject.toml": f"[project]\nname = 'apache-airflow-core'\nversion = '{version}'\n",
        "airflow-core/src/airflow/__init__.py": "",
    }


@pytest.mark.parametrize(
    ("reference", "files", "complaint"),
    [
        ("3.3.2", {}, "Airflow 3.3.2 cannot load an SDK's Dags"),
        ("2.10.5", {}, "Airflow 2.10.5 cannot load an SDK's Dags"),
        ("latest", {}, "neither a release nor a folder"),
        (".", core("3.3.0.dev0"), "Airflow 3.3.0.dev0 cannot load an SDK's Dags"),
        (
            ".",
            core("3.4.0") | {"task-sdk/pyproject.toml": "<<<<<<< HEAD"},
            "task-sdk/pyproject.toml: Invalid",
        ),
        (
            ".",
            {name: text + "requires-python = '<3'" * bool(text) for name, text in core("3.4.0").items()},
            "it needs Python <3",
        ),
        (
            ".",
            {name: text + "dependencies = ['a >> 1']" * bool(text) for name, text in core("3.4.0").items()},
            "'a >> 1', which is no requirement",
        ),
        (".", {"pyproject.toml": "[project]\nname = 'apache-airflow'"}, "does not hold Airflow's core"),
    ],
)
def test_a_reference_that_cannot_judge_is_refused(cli, tmp_path, reference, files, complaint):
    write(tmp_path, files)

    ran = cli("run", "--reference", reference, *PLAIN, "--", "true")

    assert ran.status == 2
    assert complaint in ran.stderr


def test_an_old_checkout_is_refused_unless_another_reference_is_named(tmp_path, airflow):
    write(tmp_path, core("3.3.0"))

    with pytest.raises(HarnessError, match="--reference"):
        choose_airflow(None, tmp_path)
    assert choose_airflow(airflow.version, tmp_path) == airflow


def test_a_checkout_without_airflows_code_gets_the_default_release(tmp_path, airflow):
    write(tmp_path, {"airflow-core/pyproject.toml": "", "task-sdk/pyproject.toml": ""})

    assert choose_airflow(None, tmp_path) == airflow


def test_a_sparse_checkout_without_the_shared_code_is_told_so(tmp_path):
    write(tmp_path, core("3.4.0") | {"airflow-core/src/airflow/_shared/__init__.py": ""})
    (tmp_path / "airflow-core/src/airflow/_shared/logging").symlink_to("../../../../shared/logging")

    with pytest.raises(HarnessError, match="needs shared/"):
        take_snapshot(read_tree(tmp_path), None)
