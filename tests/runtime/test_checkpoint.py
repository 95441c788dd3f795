"""A run that starts from checkpoints says what the run that made them said."""

import base64
import pickle
import re
from datetime import datetime, timedelta

from harness._support import cache
from harness.reference.client import reply_cache
from harness.runtime.model import Scenario
from harness.runtime.suite import checkpoint_key
from tests.runtime.support import shipped, write_scenarios, write_sdk

PASSING = ["xcom_of_one_mapped_copy", "xcom_missing", "asset_store", "connection_every_field"]
AGE = timedelta(days=400)


def rewrite(replies, entry, change):
    key = checkpoint_key(Scenario(entry))
    checkpoint = pickle.loads(base64.b64decode(replies.get(key)))
    change(checkpoint)
    replies.put(key, base64.b64encode(pickle.dumps(checkpoint)).decode())


def make_old(checkpoint):
    def older(value):
        if isinstance(value, str) and re.fullmatch(r"[\d-]{10} [\d:]{8}\.(?!000000)\d{6}", value):
            return f"{datetime.fromisoformat(value) - AGE:%Y-%m-%d %H:%M:%S.%f}"
        return value

    checkpoint["began"] -= AGE
    checkpoint["saved"] -= AGE
    for rows in checkpoint["rows"].values():
        rows[:] = [list(map(older, row)) for row in rows]


def lose_xcoms(checkpoint):
    checkpoint["rows"]["xcom_v2"] = []


def test_an_old_checkpoint_gives_the_same_results_and_messages(
    cli, tmp_path, own_cache, airflow, monkeypatch
):
    entries = [shipped()[f"runtime_{name}"].entry for name in PASSING]
    entries += [shipped()["runtime_asset_events_are_read"].entry | {"id": "events.skips_handler"}]
    damaged = shipped()["runtime_xcom_large_integer_pulled"].entry
    arguments = "run", "--sdk", write_sdk(tmp_path), "--cases", write_scenarios(tmp_path, [*entries, damaged])
    monkeypatch.setenv(cache.VARIABLE, str(own_cache))
    first = cli(*arguments).results
    assert [name for name, result in first.items() if result["outcome"] != "pass"] == ["events.skips_handler"]
    assert "(now)" in str(first["events.skips_handler"])

    for entry in entries:
        rewrite(reply_cache(airflow), entry, make_old)
    rewrite(reply_cache(airflow), damaged, lose_xcoms)  # This shows that the run does start from them.
    second = cli(*arguments).results
    assert [name for name in first if first[name] != second[name]] == [damaged["id"]]
