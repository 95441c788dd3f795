import pytest
import yaml

from harness.results.known import KnownDifference, RunScope, apply_known
from harness.results.model import (
    Passed,
    Suite,
)
from harness.run.plan import RunOptions, make_plan
from harness.run.select_sdks import SdkOptions

WRONG_QUEUE = 'task("two")["queue"] = "slow"\n'
ENTRY = {"cases": ["two"], "field": "task.queue", "value": "slow", "reason": "Queues are ours."}


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.yaml"


@pytest.fixture
def run(cli, sdk, known):
    def run(script, *flags, entries=None):
        if entries is not None:
            known.write_text(yaml.safe_dump({"known_differences": entries}))
        return cli(*sdk.arguments(script, "--known", known, *flags))

    return run


def entries_in(known):
    return yaml.safe_load(known.read_bytes())["known_differences"]


def test_an_entry_excuses_its_difference(run):
    ran = run(WRONG_QUEUE, entries=[ENTRY])
    assert (ran.status, ran.outcomes["two"]) == (0, "known")
    assert ran.results["two"]["differences"][0]["known"] == "Queues are ours."


@pytest.mark.parametrize(
    ("script", "failing"),
    [
        (WRONG_QUEUE + 'task("two")["retries"] = 9', "two"),
        (WRONG_QUEUE + 'task("one")["queue"] = "slow"', "one"),
        (WRONG_QUEUE + 'task("two", 1)["queue"] = "other"', "two"),
    ],
)
def test_an_entry_excuses_no_other_field_case_or_value(run, script, failing):
    ran = run(script, entries=[ENTRY])
    assert (ran.status, ran.outcomes[failing]) == (1, "fail")


def test_an_entry_with_a_place_excuses_no_other_task(run):
    assert run(WRONG_QUEUE, entries=[ENTRY | {"at": ["a"]}]).status == 0
    assert run(WRONG_QUEUE + 'task("two", 1)["queue"] = "slow"').status == 1


def test_an_entry_that_is_not_needed_fails_unless_its_case_was_filtered_out(run):
    ran = run("", entries=[ENTRY])
    assert (ran.status, ran.outcomes["two"]) == (1, "fail")
    assert "no longer needed" in ran.stdout
    assert run("", "-k", "one").status == 0


@pytest.mark.parametrize(
    ("name", "complete", "fails"),
    [
        ("t*", True, True),
        ("t*", False, False),
        ("gone", False, True),
        ("g*", False, True),
        ("six", False, False),
    ],
)
def test_a_name_fails_once_the_corpus_shows_it_to_be_of_no_use(name, complete, fails):
    passed = [Passed("fake", "two", Suite.SERIALIZATION)]
    results = apply_known(
        "fake", passed, [KnownDifference(**ENTRY | {"cases": [name]})], RunScope({"two", "six"}, complete)
    )
    assert any(result.outcome.fails for result in results) == fails


@pytest.mark.parametrize(
    ("supports", "suite", "complete"),
    [("all", None, True), ("all", Suite.SERIALIZATION, False), ("all,-loops", None, False)],
)
def test_a_pattern_is_judged_only_with_every_suite_and_feature(tmp_path, supports, suite, complete):
    (tmp_path / "sdk.yaml").write_text("{id: both, serializer: {command: [x], features: [all]}}")
    (tmp_path / "probe.yaml").touch()
    choice = SdkOptions([str(tmp_path)], supports=supports)
    assert make_plan(RunOptions(choice, suite)).scope.complete == complete


@pytest.mark.parametrize(("name", "names"), [("t*o*", True), ("t?o*", False), ("[t]*", False), ("tw", False)])
def test_only_a_star_is_special_in_a_name(name, names):
    assert KnownDifference(**ENTRY | {"cases": [name]}).names("two") == names


def test_accept_keeps_the_reason_of_each_place_whose_value_changed(run, known):
    entries = [ENTRY | {"at": [place], "reason": f"Of {place}."} for place in "ab"]
    run('task("two")["queue"] = "x"; task("two", 1)["queue"] = "y"', "--accept", entries=entries)
    assert {each["value"]: each["reason"] for each in entries_in(known)} == {"x": "Of a.", "y": "Of b."}


def test_accept_makes_the_run_pass_and_pins_the_wrong_value(run, known):
    assert run(WRONG_QUEUE, "--accept").status == 0
    assert [(e["cases"], e["field"], e["at"], e["value"]) for e in entries_in(known)] == [
        (["two"], "task.queue", ["a"], "slow")
    ]
    assert run(WRONG_QUEUE).status == 0
    assert run('task("two")["queue"] = "slower"').status == 1


def test_accept_keeps_reasons_comments_and_line_ends(run, known):
    text = "# Ours.\nknown_differences:\n  - cases: [two, six]\n    field: task.queue # why\n"
    known.write_bytes(f"{text}    value: slow\n    reason: Queues are ours.\n".replace("\n", "\r\n").encode())
    assert run(WRONG_QUEUE + 'spec("one")["description"] = "no"', "--accept").status == 0
    content = known.read_bytes()
    assert b"# Ours." in content
    assert b"# why" in content
    assert content.count(b"\n") == content.count(b"\r\n")
    kept, added = entries_in(known)
    assert (kept, added["value"]) == (ENTRY, "no")


def test_accept_under_a_filter_leaves_other_cases_alone(run, known):
    assert run("", "--accept", "-k", "one", entries=[ENTRY]).status == 0
    assert entries_in(known) == [ENTRY]


@pytest.mark.parametrize("script", ['if "two" in ids: os.abort()', 'dags.pop("two", None)'])
def test_accept_never_excuses_a_crash_or_an_omission(run, known, script):
    assert run(script, "--accept", entries=[ENTRY]).status == 1
    assert entries_in(known) == [ENTRY]


def test_a_known_refusal_stays_out_of_the_main_batch(run, sdk):
    refuse = 'if "two" in ids: sys.exit("no")'
    run(refuse, "--accept")
    assert run(refuse).outcomes["two"] == "known"
    assert sdk.calls[0] == ["one", "three", "four", "five", "six"]


def test_accept_writes_any_value_so_that_it_reads_back(run):
    values = [
        "yes",
        "1e3",
        "",
        "é\U0001f600\u2028",
        1e-7,
        1e22,
        2**63,
        10**30,
        None,
        False,
        [],
        {"on": ["0o7"]},
    ]
    script = f'task("two").update((f"key {{at}}", value) for at, value in enumerate({values!r}))'
    result = run(script, "--accept").results["two"]
    assert result["outcome"] == "known"
    assert [each["actual"] for each in result["differences"] if "key" in each["field"]] == values


@pytest.mark.parametrize("depth", [110, 380])
def test_accept_leaves_the_file_alone_rather_than_write_one_that_cannot_be_read(run, known, depth):
    deep = f'task("one")["deep"] = json.loads("[" * {depth} + "]" * {depth})'
    ran = run(WRONG_QUEUE + deep, "--accept", entries=[ENTRY])
    assert (ran.status, entries_in(known)) == (2, [ENTRY])


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({key: value for key, value in ENTRY.items() if key != "reason"}, "'reason' is missing"),
        (ENTRY | {"absent": True}, "either `value`"),
        (ENTRY | {"feild": "x"}, "Did you mean 'field'"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_line(run, entry, said):
    ran = run("", entries=[entry])
    assert ran.status == 2
    assert "known.yaml:" in ran.stderr
    assert said in ran.stderr
