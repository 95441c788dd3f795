# Where apache-airflow-ts-sdk 0.1.0-beta1 differs from Python. None of it speaks for the SDK 1.0.0.
# What Airflow lets no SDK do is not listed here: see harness/runtime/gaps.yaml.
known_differences:
  # Secrets
  - cases: [runtime_secret_in_a_retry, runtime_secret_variable_in_a_retry]
    field: leak.task_instance.retry_reason
    value: true
    reason: The beta sends an error's message as the retry reason, and nothing masks a secret in it.

  # The end of a task
  - cases: [runtime_uncaught_error, runtime_uncaught_error_with_a_try_left]
    field: finding
    value: no final message
    reason: The beta installs no handler for an unhandled rejection, so Node exits with status 1.
  - cases: [runtime_uncaught_error_with_a_try_left]
    field: states
    value: [running]
    reason: With a try left and no final message, the supervisor reports no state.
  - cases: [runtime_success_with_a_timer_left]
    field: finding
    value: supervisor failed
    reason: The beta lets a pending timer keep Node alive. The supervisor kills it, then reports a second state.
  - cases: [runtime_sigterm_in_a_cancellable_wait]
    field: states
    value: [failed]
    reason: By design, SIGTERM aborts ctx.signal. A Python function is not told, and carries on.

  # Logs
  - cases: [runtime_log_five_levels, runtime_log_level_debug, runtime_log_level_error]
    field: step1.log
    value: ["info: one"]
    reason: &console Handlers get no logger. The console's stdout is logged as info and its stderr as error, unfiltered.
  - cases: [runtime_log_record_keeps_its_level]
    field: step1.log
    value: ["error: mind the gap"]
    reason: *console
  - cases: [runtime_log_level_error]
    field: step2.log
    value: ["info: two"]
    reason: *console
  - cases: [runtime_log_five_levels, runtime_log_level_error]
    field: step3.log
    value: ["error: three"]
    reason: *console
  - cases: [runtime_log_five_levels, runtime_log_level_error]
    field: step5.log
    value: ["error: five"]
    reason: *console
  - cases: [runtime_log_record_of_two_lines]
    field: step1.log
    value: ["info: first", "info: second"]
    reason: Handlers get no logger, and the supervisor makes a record of each line that they print.
  - cases: [runtime_log_level_binds_the_sdk_too]
    field: debug_records
    value: true
    reason: The beta ignores the logging level, and sends its own debug records.

  # XComs
  - cases:
      - runtime_xcom_date
      - runtime_xcom_bytes
      - runtime_xcom_key_is_a_number
      - runtime_xcom_index_is_a_fraction
    field: finding
    value: invalid frame
    reason: The beta sends values without checking them, then waits 30 s for a reply that never comes.
  - cases: [runtime_xcom_return_null]
    field: xcom.return_value
    value: null
    reason: The beta pushes any result but undefined. Python pushes none for None.
  - cases: [runtime_xcom_whole_float, runtime_xcom_whole_float_echoed]
    field: xcom.return_value
    value: [2]
    reason: &one_number JavaScript has one type of number, and a whole one is sent as an integer.
  - cases: [runtime_xcom_whole_float_echoed]
    field: step1.xcom_pull
    value: [2]
    reason: *one_number
  - cases: [runtime_xcom_large_integer]
    field: states
    value: [failed]
    reason: &big_int The beta's encoder refuses a BigInt.
  - cases: [runtime_xcom_large_integer]
    field: xcom.return_value
    absent: true
    reason: *big_int
  - cases: [runtime_xcom_large_integer_pulled]
    field: step1.xcom_pull
    value: [$int: "9007199254740992"]
    reason: The beta reads every integer as a double, and silently rounds one past 2^53.
  - cases: [runtime_xcom_set]
    field: xcom.return_value
    value: {}
    reason: The beta encodes a Set as a plain object, and silently loses its items.
  - cases: [runtime_xcom_with_a_key_that_python_reserves]
    field: states
    value: [success]
    reason: &reserved The beta stores a mapping with the key __classname__, which Python would read as a serialized object.
  - cases: [runtime_xcom_with_a_key_that_python_reserves]
    field: xcom.return_value
    value: {__classname__: mine}
    reason: *reserved
  - cases: [runtime_xcom_with_a_key_that_javascript_reserves]
    field: finding
    value: no final message
    reason: &proto The beta's decoder throws on the key __proto__, outside the handler, and Node exits.
  - cases: [runtime_xcom_with_a_key_that_javascript_reserves]
    field: states
    value: [failed]
    reason: *proto
  - cases: [runtime_xcom_with_a_key_that_javascript_reserves]
    field: step1.xcom_pull
    absent: true
    reason: *proto
  - cases: [runtime_xcom_text_with_a_byte_order_mark]
    field: step1.xcom_pull
    value: (2,399 characters, digest 4b6b8e351238cfd1)
    reason: The beta's decoder drops a byte order mark from the start of a text of over 200 bytes.
  - cases: [runtime_xcom_date_pulled]
    field: step1.xcom_pull
    value:
      __classname__: datetime.datetime
      __version__: 2
      __data__:
        timestamp: 1772600767
        tz:
          __classname__: builtins.tuple
          __version__: 1
          __data__: [UTC, pendulum.tz.timezone.FixedTimezone, 1, true]
    reason: &raw The beta does not decode the types that Python serializes. The handler gets the stored form.
  - cases: [runtime_xcom_duration_pulled]
    field: step1.xcom_pull
    value: {__classname__: datetime.timedelta, __version__: 2, __data__: 90.5}
    reason: *raw
  - cases: [runtime_xcom_of_all_mapped_copies]
    field: step1.xcom_pull
    value: null
    reason: getXCom reads one XCom. It has no form that collects those of a mapped task.
  - cases: [runtime_xcom_pulled_by_a_mapped_task]
    field: step1.xcom_pull
    value: null
    reason: getXCom defaults to the caller's own map index, which an unmapped task lacks.
  - cases: [runtime_xcom_that_a_task_is_mapped_over, runtime_mapped_over_a_mapping, runtime_mapped_over_an_empty_list]
    field: states
    at: [each]
    value: [upstream_failed]
    reason: &length The beta does not send the length of its result, without which Airflow cannot map a task over it.
  - cases: [runtime_xcom_that_a_task_is_mapped_over]
    field: states
    at: ["each[0]", "each[1]"]
    absent: true
    reason: *length
  - cases: [runtime_mapped_over_a_mapping]
    field: states
    at: ["each[0]"]
    absent: true
    reason: *length
  - cases: [runtime_refused_xcom_push, runtime_refused_result]
    field: states
    at: [probe]
    value: [success]
    reason: The beta takes a 404 for "not found" even in reply to a write, so a refused push counts as done.

  # Lookups
  - cases: [runtime_connection_missing_in_a_plain_lookup]
    field: step1.connection_get
    value: null
    reason: &lenient By design, getConnection returns null for a missing Connection. getConnectionOrThrow acts as Python does.
  - cases: [runtime_connection_missing_in_a_plain_lookup]
    field: states
    value: [success]
    reason: *lenient
  - cases: [runtime_context_dates, runtime_context_dates_that_the_run_lacks, runtime_context_conf_and_run_type]
    field: step1.context
    value: {}
    reason: The beta's context has the ids, the try number and the map index, and nothing of the run.
  - cases: [runtime_environment_has_a_variable, runtime_environment_has_secrets, runtime_environment_of_a_team]
    field: step1.variable_get
    value: from the database
    reason: &environment The beta always asks Airflow's API. Python first looks in the worker's environment.
  - cases: [runtime_environment_has_a_connection]
    field: step1.connection_get
    value: &stored_connection
      {conn_id: warehouse, conn_type: generic, host: database.example, schema: null, login: null, password: null,
       port: null, extra: null}
    reason: *environment
  - cases: [runtime_environment_has_secrets]
    field: step2.connection_get
    value: *stored_connection
    reason: *environment
  - cases: [runtime_environment_has_secrets]
    field: step3.log
    value: ["info: they are open-sesame and correct horse"]
    reason: *environment
  - cases: [runtime_environment_of_a_team]
    field: step4.connection_get
    value: *stored_connection
    reason: *environment
  - cases: [runtime_environment_of_a_team]
    field: step5.environment
    value: {AIRFLOW_CTX_TEAM_NAME: null}
    reason: &no_exports The beta exports none of the variables from which a task's child processes learn their context.
  - cases: [runtime_environment_tells_the_context]
    field: step1.environment
    value:
      AIRFLOW_CTX_DAG_ID: null
      AIRFLOW_CTX_TASK_ID: null
      AIRFLOW_CTX_DAG_RUN_ID: null
      AIRFLOW_CTX_TRY_NUMBER: null
      AIRFLOW_CTX_LOGICAL_DATE: null
    reason: *no_exports

  # Stub tasks
  - cases: ["runtime_arguments_*", runtime_refused_argument]
    field: step1.arguments
    value: {}
    reason: &no_arguments The beta hands a handler its context and a client, and none of the stub's arguments.
  - cases: [runtime_refused_argument]
    field: states
    value: [success]
    reason: *no_arguments
  - cases: [runtime_refused_argument]
    field: steps_begun
    value: [1]
    reason: *no_arguments
  - cases: [runtime_bundle_is_accepted]
    field: finding
    value: bundle refused
    reason: The beta packs bundle.mjs with a metadata line. Airflow 3.4.1 wants a *.min.mjs with a layout line and digests.
