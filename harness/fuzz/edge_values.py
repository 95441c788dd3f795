"""Values at which SDKs go wrong, and which a general generator would hardly ever hit."""

from harness.worker.models.tags import TIMEDELTA

# fmt: off

#: Their orders differ by case, by number, by locale, and between code points and UTF-16.
IDS = (
    "a", "b", "c", "z", "A", "B", "Z", "_a", "a_b", "a-b", "aB", "t1", "t2", "t10", "T3", "1", "2", "10",
    "007", "\u00e9", "\u00c4", "\u00df", "\u0130", "\u4e2d", "\uff5a", "\uff21", "\U0001d44e", "\U00020000",
    "extract", "transform", "load", "readRows", "-", "_", "true", "null", "1e3", "root", "constructor",
    "__proto__", "x" * 70,
)

TEXTS = (
    "a", "b", "c", "Z", "sales", "Daily report", "10", "9",
    "", " ", " a", "a ", "a  b", "a\nb", "a\n", "a\r\nb", "a\tb", "  a\n  b\n", "\x00", "\x1b[0m", "\x7f",
    '"', "it's", "a\\b", "\\n", "\\u0041", "a/b", "a,b", "a: b", "a.b", "# a", "<b>&amp;</b>", "100%", "%s",
    "${a}", "$1", "{{ ds }}", "{% if a %}", "{}", "[]", "notes.md",
    "0", "1.0", "007", "1e3", "true", "False", "no", "null", "None", "NOTSET", "~", "2026-01-01", "12:30",
    "\u00e9", "e\u0301", "\u00df", "\u0130", "\u4e2d\u6587", "\u05d0\u05d1", "\u00a0", "\u0085", "\u2028",
    "\ufeff", "\ufffd", "\uff5e", "\U0001f600", "\U0001f469\u200d\U0001f4bb",
    "x" * 100, "\U0001f600" * 60, "long " * 60, "x" * 5000,
)

#: Few enough that two which sort differently often meet in one list.
TAGS = ("a", "b", "B", "t2", "t10", "\u00e9", "\uff5e", "\U0001f600")

KEYS = (
    "a", "b", "B", "", "1", "10", "2", "a.b", "a b", "camelCase", "snake_case", "value", "\u00e9", "\uff5e",
    "\U0001f600", "__type", "__var", "__proto__",
)

INTEGERS = (
    0, 0, 0, 1, 1, 2, 3, 5, 10, 16, 100, 128, 256, 300, 1000, 65_536, 1_000_000, -1, -1, -7,
    2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**32, 2**53, 2**53 + 1, -(2**53) - 1, 2**63 - 1, -(2**63),
)

FLOATS = (
    0.0, -0.0, 1.0, 2.0, 0.5, 1.5, 2.5, -1.5, 0.1, 0.1 + 0.2, 1 / 3, 123456.789, 16777217.0, 1e-7, 1e16, 1e21,
    1e100, 5e-324, 1.7976931348623157e308,
)

SECONDS = (
    0, 0, 1, 30, 60, 90, 300, 3600, 86_399, 86_400, 90_061, 604_800, 31_536_000, 2**31, 10**10, -1, -86_400,
    0.5, 1.5, 0.25, 0.001, 0.0015, 0.000001, 4.1, 59.999999, 300.5, 86_400.5, -0.5,
)

MOMENTS = (
    "2026-01-01T00:00:00", "2026-07-01T12:00:00", "2025-12-31T23:59:59", "2024-02-29T06:07:08",
    "2026-03-29T02:30:00", "2026-10-25T02:30:00", "1970-01-01T00:00:00", "1969-12-31T23:59:59",
    "1900-01-01T00:00:00", "2038-01-19T03:14:08", "2300-01-01T00:00:00", "0001-01-03T00:00:00",
    "9999-12-29T00:00:00",
)
FRACTIONS = (".500000", ".250000", ".001000", ".999000", ".000001", ".123456", ".999999")
OFFSETS = ("+01:00", "+09:00", "-05:00", "-08:00", "+05:30", "+05:45", "-03:30", "-00:30", "+14:00", "-12:00")
IN_NAMED_ZONES = (
    "2026-01-15T09:00:00+01:00[Europe/Berlin]", "2026-07-15T09:00:00+02:00[Europe/Berlin]",
    "2026-10-25T02:30:00+02:00[Europe/Berlin]", "2026-10-25T02:30:00+01:00[Europe/Berlin]",
    "2026-01-15T09:00:00+00:00[Europe/London]", "2026-03-08T03:00:00-04:00[America/New_York]",
    "2026-01-15T09:00:00.500000+05:30[Asia/Kolkata]", "2026-01-15T09:00:00+11:00[Australia/Lord_Howe]",
    "2026-01-15T09:00:00+00:00[UTC]",
)

#: Minute, hour, day, month, day of the week, and the seconds and year that may follow.
CRON_FIELDS = (
    ("*", "0", "0", "30", "59", "05", "*/15", "0,30", "30,0", "10-20", "0-59/7"),
    ("*", "0", "3", "23", "*/2", "9-17", "6,18"),
    ("*", "*", "*", "1", "28", "1,15", "*/10", "L", "?"),
    ("*", "*", "*", "1", "12", "*/3", "JAN", "jan-jun", "MAR,SEP"),
    ("*", "*", "*", "0", "7", "1-5", "MON", "mon-fri", "MON,WED", "MON#1", "L5", "?"),
    ("0", "30", "*/10"),
    ("*", "2030"),
)

#: Airflow's defaults. An SDK must often write an option that is set to one, and often must not.
DEFAULTS: dict[str, object] = {
    "max_active_tasks": 16, "max_active_runs": 16, "max_consecutive_failed_dag_runs": 0, "owner": "airflow",
    "retries": 0, "queue": "default", "pool": "default_pool", "pool_slots": 1, "priority_weight": 1,
    "retry_delay": {TIMEDELTA: 300}, "retry_exponential_backoff": 0, "trigger_rule": "all_success",
    "weight_rule": "downstream", "tooltip": "", "group_display_name": "", "ui_color": "CornflowerBlue",
    "ui_fgcolor": "#000",
}

#: Likely values of options that take any text.
USUAL = {
    "executor": ("LocalExecutor", "KubernetesExecutor", "my.module.Executor"),
    "ui_color": ("#FF0000", "#abc", "red"),
    "ui_fgcolor": ("#FFFFFF", "#000000", "rgb(1, 2, 3)"),
    "logical_date": (
        "2026-01-31 09:00:00+00:00", "2026-01-31 09:00:00.250000+05:30", "2026-01-31T09:00:00+00:00",
        "{{ logical_date }}",
    ),
}
