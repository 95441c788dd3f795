"""A runtime and probe in one, which speaks to the supervisor itself and shares no code with the Task SDK.

It does as well as a runtime can, unless the id of the run ends in ``.FAULT``, or ``FAULT`` is an argument.
"""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import msgpack

LEVELS = ["debug", "info", "warning", "error", "critical"]
HANDLERS = ["probe", "probe_2", "probe_3", "group.probe", "bound"]
FROM_TAG = {"$float": float, "$int": int, "$datetime": str}


class EndError(Exception):
    """Carries the final message."""


def end(kind, **fields):
    raise EndError({"type": kind, **fields})


def connect(option):
    host, port = next(word for word in sys.argv if word.startswith(option)).removeprefix(option).split(":")
    return socket.create_connection((host, int(port)))


class Runtime:
    def __init__(self):
        self.steps_file = Path(os.environ["SDK_CONFORMANCE_STEPS"])
        # The job's folder is named after the run, and so tells the fault before the supervisor does.
        self.fault = self.steps_file.parents[2].name.partition(".")[2] or sys.argv[1]
        self.comm = connect("--comm=")
        if self.fault == "connects_once":
            time.sleep(600)
        self.logs = connect("--logs=")
        self.replies, self.ids = self.comm.makefile("rb"), count(1)
        _, details = self.receive()
        if self.fault == "dies_on_first_frame":
            sys.exit("cannot decode the frame")
        self.ti, self.given = details["ti"], details["ti_context"]
        self.here = {name: self.ti[name] for name in ("dag_id", "run_id", "task_id")}
        self.team = self.given["dag_run"].get("team_name")
        self.events, self.last_read = {}, None

    def receive(self):
        read = self.comm.recv if self.fault == "reads_once" else self.replies.read
        size = int.from_bytes(read(4))
        assert size < 2**24 or self.fault != "limits_frames"
        content = read(size)
        if self.fault == "skips_garbage" and content.startswith(b"\xc1"):
            return 1, {}
        request_id, body, error = msgpack.decode(content)
        assert self.fault != "strict_fields" or b"later_airflow" not in content
        return request_id, body or error or {}

    def send(self, content):
        self.comm.sendall(len(content).to_bytes(4) + content)

    def ask(self, type, **fields):
        (reply,) = self.ask_at_once([{"type": type, **fields}])
        return reply

    def ask_at_once(self, requests):
        for request in requests:
            self.send(msgpack.encode([next(self.ids), request]))
        replies = [self.receive() for _ in requests]
        if self.fault != "ignores_ids":
            replies.sort(key=lambda reply: reply[0])
        return [self.unless_refused(body) for _, body in replies]

    def unless_refused(self, reply):
        if reply.get("error") not in ("API_SERVER_ERROR", "PERMISSION_DENIED"):
            return reply
        is_404 = reply["detail"].get("status_code") == 404
        if self.fault == "ignores_refusals" or (self.fault == "trusts_404" and is_404):
            return {"asset_events": [], "port": None}
        raise RuntimeError(reply)

    def journal(self, **entry):
        if self.fault != "no_journal":
            with Path(os.environ["SDK_CONFORMANCE_JOURNAL"]).open("a") as file:
                print(json.dumps(entry, default=lambda date: {"$datetime": date.isoformat()}), file=file)

    def read(self, value):
        self.last_read = value
        self.journal(read=value)

    def untagged(self, mapping):
        tag = next((key for key in mapping if key.startswith("$")), None)
        return FROM_TAG[tag](mapping[tag]) if tag and self.fault != "keeps_tags" else mapping

    def run(self):
        try:
            if self.ti["task_id"] not in HANDLERS or self.fault == "no_handler":
                end("TaskState", state="removed")
            getattr(self, f"fault_{self.fault}", lambda: None)()
            try:
                self.succeed(self.perform())
            except RuntimeError as error:
                self.log("error", "" if self.fault == "hides_errors" else str(error))
                self.fail(str(error) if self.fault == "leaks_reason" else None)
        except EndError as final:
            message = final.args[0]
            if message["type"] not in ("DeferTask", "AwaitInputTask"):
                now = datetime.now(UTC).astimezone(None if self.fault == "local_time" else UTC)
                message["end_date"] = now.replace(tzinfo=UTC).isoformat()
            for _ in range({"silent": 0, "ends_twice": 2}.get(self.fault, 1)):
                self.ask(**message)

    def perform(self):
        method = self.given.get("next_method")
        if method and method != "resume" and self.fault != "ignores_failed_triggers":
            raise RuntimeError(f"cannot resume with {method}")
        for step in json.loads(self.steps_file.read_bytes(), object_hook=self.untagged):
            operation = step.pop("op")
            self.journal(begin=operation)
            if operation in ("return", "echo"):
                return step.get("value", self.last_read)
            if self.fault == "unsupported":
                self.journal(unsupported=f"no API for {operation}")
                return None
            if self.fault != "pretends":
                getattr(self, operation)(**step)
        return None

    def succeed(self, result=None):
        if result is not None and self.fault != "drops_result":
            mappable = {"maps_text": (list, dict, str), "maps_only_lists": (list,)}.get(
                self.fault, (list, dict)
            )
            length = len(result) if isinstance(result, mappable) else None
            self.xcom_push("return_value", result, mapped_length=length)
        assets = {name: {"name": name, "uri": name} for name in self.events}
        end(
            "SucceedTask",
            rendered_map_index="-1" if self.fault == "names_its_index" else None,
            task_outlets=[asset | {"type": "Asset"} for asset in assets.values()],
            outlet_events=[{"dest_asset_key": assets[name], "extra": self.events[name]} for name in assets],
        )

    def fail(self, reason=None, delay=None):
        if self.fault == "always_succeeds":
            self.succeed()
        if self.given["should_retry"] and self.fault != "never_retries":
            end("RetryTask", retry_reason=reason, retry_delay_seconds=0 if self.fault == "hasty" else delay)
        end("TaskState", state="failed")

    def throw(self, message):
        raise RuntimeError(message)

    throw_in_background = throw

    def exit(self, status):
        os._exit(status)

    def sleep(self, seconds, cancellable):
        time.sleep(seconds)

    def linger(self, seconds):
        pass

    def print(self, stream, text):
        (sys.stdout if self.fault == "one_stream" else getattr(sys, stream)).write(text)

    def log(self, level, text):
        if LEVELS.index(level) >= LEVELS.index(os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"].lower()):
            self.logs.sendall(json.dumps({"level": level, "event": text}).encode() + b"\n")

    def log_record(self, logger, level, text, attributes):
        pairs = os.environ["AIRFLOW__LOGGING__NAMESPACE_LEVELS"].replace(",", " ").split()
        levels = dict(pair.lower().split("=") for pair in pairs if self.fault != "ignores_namespaces")
        if LEVELS.index(level) >= LEVELS.index(levels.get(logger.partition(".")[0], "info")):
            own = {
                "logger": logger,
                "level": level,
                "event": text,
                "timestamp": datetime.now(UTC).isoformat(),
            }
            record = own | attributes if self.fault == "displaces_fields" else attributes | own
            self.logs.sendall(
                json.dumps(own if self.fault == "drops_attributes" else record).encode() + b"\n"
            )

    def log_at_start(self, text):
        if self.fault != "drops_early_logs":
            self.log("info", text)

    def handler(self):
        self.read(HANDLERS[0] if self.fault == "first_handler" else self.ti["task_id"])

    def context(self, names):
        self.read({name: (self.given["dag_run"] | self.ti)[name] for name in names})

    def arguments(self):
        bindings = self.given["arg_bindings"]
        values = [
            self.pull(each["task_id"]) if each["kind"] == "xcom" else each["value"] for each in bindings
        ]
        values = values[::-1] if self.fault == "swaps_arguments" else values
        self.read({each["name"]: value for each, value in zip(bindings, values, strict=True)})

    def pull(self, task_id, key="return_value", map_index=None):
        where = self.here | {"task_id": task_id, "key": key, "map_index": map_index}
        return self.ask("GetXCom", **where, include_prior_dates=self.fault == "looks_back").get("value")

    def xcom_pull(self, **where):
        self.read(self.pull(**where))

    def xcom_pull_at_once(self, task_id, keys):
        requests = [self.here | {"type": "GetXCom", "task_id": task_id, "key": key} for key in keys]
        self.read([reply["value"] for reply in self.ask_at_once(requests)])

    def xcom_push(self, key, value, **more):
        value = int(value) if value is True and self.fault == "true_is_one" else value
        self.ask("SetXCom", **self.here, map_index=self.ti["map_index"], key=key, value=value, **more)

    def environment(self, names):
        exported = {} if self.fault == "hides_its_team" else {"AIRFLOW_CTX_TEAM_NAME": self.team}
        self.read({name: exported.get(name) for name in names})

    def from_worker(self, prefix, key):
        """A Variable or a Connection that the worker's environment has, for this team or for all."""
        if "___" in key and self.given["multi_team"] and self.fault != "reads_any_team":
            return None
        names = [key] if self.fault == "ignores_its_team" else [f"_{self.team}___{key}", key]
        return next(filter(None, (os.environ.get(prefix + name.upper()) for name in names)), None)

    def mask(self, secret, name=None):
        if self.fault != "never_masks":
            self.ask("MaskSecret", value=secret, name=name)

    def variable_get(self, key, strict):
        if value := self.from_worker("AIRFLOW_VAR_", key):
            self.mask(value, key)
        self.read(value or self.ask("GetVariable", key=key).get("value"))

    def variable_set(self, key, value):
        self.ask("PutVariable", key=key, value=value, description=None)

    def variable_delete(self, key):
        if self.fault != "keeps_variables":
            self.ask("DeleteVariable", key=key)

    def connection_of_worker(self, conn_id):
        if not (text := self.from_worker("AIRFLOW_CONN_", conn_id)):
            return None
        uri = urlsplit(text)
        if password := uri.password and unquote(uri.password):
            self.mask(password)
        return {
            "conn_id": conn_id,
            "conn_type": uri.scheme,
            "host": uri.hostname,
            "schema": uri.path[1:],
            "login": uri.username,
            "password": password,
            "port": uri.port,
            "extra": None,
        }

    def connection_get(self, conn_id, strict):
        found = self.connection_of_worker(conn_id) or self.ask("GetConnection", conn_id=conn_id)
        if self.fault == "leaks_xcom":
            self.xcom_push("debug", [found["password"]])
        if self.fault == "leaks_note":
            self.ask("UpdateDagRunNote", ti_id=self.ti["id"], note=found["password"])
        found["port"] = str(found["port"]) if self.fault == "port_as_text" else found["port"]
        self.read({name: value for name, value in found.items() if name != "type"})

    def task_store_get(self, key):
        self.read(self.ask("GetTaskStateStore", ti_id=self.ti["id"], key=key).get("value"))

    def task_store_set(self, key, value):
        days = (
            30
            if self.fault == "fixed_retention"
            else int(os.environ["AIRFLOW__STATE_STORE__DEFAULT_RETENTION_DAYS"])
        )
        expiry = datetime.now(UTC) + timedelta(days) if days else None
        self.ask("SetTaskStateStore", ti_id=self.ti["id"], key=key, value=value, expires_at=expiry)

    def task_store_delete(self, key):
        self.ask("DeleteTaskStateStore", ti_id=self.ti["id"], key=key)

    def asset_store_get(self, asset, key):
        self.read(self.ask("GetAssetStateStoreByName", name=asset, key=key).get("value"))

    def asset_store_set(self, asset, key, value):
        self.ask("SetAssetStateStoreByName", name=asset, key=key, value=value)

    def asset_store_delete(self, asset, key):
        self.ask("DeleteAssetStateStoreByName", name=asset, key=key)

    def asset_event_emit(self, asset, extra):
        self.events[asset] = extra

    def asset_events_get(self, asset):
        events = self.ask("GetAssetEventByAsset", name=asset, uri=asset)["asset_events"]
        self.read([event["extra"] for event in events])

    def fail_for_good(self, message):
        end("TaskState", state="failed")

    def retry_after(self, seconds):
        self.fail(delay=None if self.fault == "no_delay" else seconds)

    def skip(self):
        end("TaskState", state="skipped")

    def skip_downstream(self, task_ids):
        self.ask("SkipDownstreamTasks", tasks=task_ids)

    def defer(self, seconds):
        trigger = "airflow.providers.standard.triggers.temporal.TimeDeltaTrigger"
        delta = {"__classname__": "datetime.timedelta", "__version__": 2, "__data__": seconds}
        kwargs = {"seconds": seconds} if self.fault == "bad_trigger" else {"delta": delta}
        self.defer_to(trigger, kwargs, {})

    def defer_to(self, classpath, kwargs, keep):
        has_queue = os.environ["AIRFLOW__TRIGGERER__QUEUES_ENABLED"] == "True" and self.fault != "loses_queue"
        end(
            "DeferTask",
            classpath=classpath,
            trigger_kwargs=kwargs,
            queue=self.ti["queue"] if has_queue else None,
            next_method="missing" if self.fault == "resumes_nowhere" else "resume",
            next_kwargs={} if self.fault == "keeps_nothing" else keep,
        )

    def resumed(self):
        self.read(self.given.get("next_kwargs"))

    def answer(self):
        self.read(
            self.given["next_kwargs"]["event"]["chosen_options"][: 1 if self.fault == "one_answer" else None]
        )

    def reschedule(self, until):
        end("RescheduleTask", reschedule_date=until)

    def await_input(self, **request):
        self.ask("CreateHITLDetailPayload", ti_id=self.ti["id"], params={}, assigned_users=[], **request)
        end("AwaitInputTask", next_method="resume", next_kwargs={})

    def trigger_and_wait(self, **run):
        self.trigger(skip_if_exists=False, **run)
        if self.fault != "never_waits":
            self.defer(3600)

    def trigger(self, skip_if_exists, **run):
        site = "/" if self.fault == "relative_link" else os.environ["AIRFLOW__API__BASE_URL"]
        self.xcom_push("_link_TriggerDagRunLink", f"{site}dags/{run['dag_id']}/runs/{run['run_id']}")
        if self.ask("TriggerDagRun", **run).get("error"):
            end("TaskState", state="skipped" if skip_if_exists else "failed")
        self.xcom_push("trigger_run_id", run["run_id"])

    def fault_hangs(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", __file__])
        time.sleep(600)

    def fault_half_a_frame(self):
        self.comm.sendall((40).to_bytes(4) + b"twelve bytes")
        time.sleep(600)

    def fault_never_exits(self):
        atexit.register(time.sleep, 600)

    def fault_skips_handler(self):
        self.succeed()

    def fault_tells_its_environment(self):
        names = ("TZ", "LC_ALL", "HOME", "TOOLCHAIN_HOME")
        self.xcom_push("environment", {name: os.environ.get(name) for name in names})

    def fault_leaves_a_daemon(self):
        command = [sys.executable, "-c", "import time; time.sleep(600)", __file__]
        subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)

    def fault_crashes(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def fault_writes_text(self):
        self.comm.sendall(b"hello, supervisor")
        time.sleep(600)

    def fault_empty_frame(self):
        self.send(b"")
        time.sleep(600)

    def fault_bad_msgpack(self):
        self.send(b"\xc1")
        time.sleep(600)

    def fault_unknown_message(self):
        self.ask("MakeCoffee")

    def fault_missing_field(self):
        self.ask("GetVariable")

    def fault_record_without_level(self):
        self.logs.sendall(b'{"event": "?"}\n')
        time.sleep(600)

    def fault_bad_journal(self):
        self.journal(began="return")

    def fault_leaks_unread(self):
        print("correct-horse-battery", flush=True)
        self.pull("probe")  # By the reply, the supervisor has logged the line.


if sys.argv[1] == "cannot_start":
    sys.exit("the class Probe is missing")
Runtime().run()
