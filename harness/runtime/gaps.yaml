# What Airflow 3.4.1 lets no SDK do. Each gap excuses these exact differences, for every SDK.
# `source` is the place in the package `airflow`: a file, and a function in it.
- reason: A runtime is not told a stub's execution_timeout.
  source: [sdk/execution_time/task_runner.py, _run_execute_callable]
  differences:
    runtime_timeout_fails_the_task: &succeeds
      - {at: probe, field: states, expected: [failed], actual: [success]}
    runtime_timeout_has_already_passed: *succeeds

- reason: A runtime is not told a stub's do_xcom_push or multiple_outputs.
  source: [sdk/execution_time/task_runner.py, _push_xcom_if_needed]
  differences:
    runtime_option_do_xcom_push:
      - {at: probe, field: xcom.return_value, actual: unwanted}
    runtime_option_multiple_outputs:
      - {at: probe, field: xcom.rows, expected: 3}

- reason: A runtime is not told a stub's outlets, and Airflow records events only for those that it is sent.
  source: [sdk/execution_time/task_runner.py, _handle_current_task_success]
  differences:
    runtime_asset_outlet:
      - {at: deployment, field: asset_events.orders, expected: [{by: probe, extra: {}}], actual: []}

- reason: Templates are rendered by Python's task runner, so a stub's arguments arrive as they were written.
  source: [sdk/execution_time/task_runner.py, _prepare]
  differences:
    runtime_arguments_with_a_template:
      - at: bound
        field: step1.arguments
        expected: {first: "2026-01-02", second: 2, third: 3}
        actual: {first: "{{ ds }}", second: 2, third: 3}

- reason: A runtime is sent no arguments for a mapped stub.
  source: [api_fastapi/execution_api/services/task_instances.py, get_arg_bindings]
  differences:
    runtime_mapped_copies_get_their_arguments:
      - {at: "bound[0]", field: step1.arguments, expected: {first: a, second: 2, third: 3}, actual: {}}
      - {at: "bound[1]", field: step1.arguments, expected: {first: b, second: 2, third: 3}, actual: {}}

- reason: Callbacks and listeners are called by Python's task runner, which does not run for a stub.
  source: [sdk/execution_time/task_runner.py, finalize]
  differences:
    runtime_callbacks_on_success:
      - {at: probe, field: callbacks, expected: [execute, success]}
    runtime_callbacks_on_retry_and_failure:
      - {at: probe, field: callbacks, expected: [retry, failure]}
    runtime_listeners:
      - {at: probe, field: listeners, expected: [running, success]}
      - {at: probe_2, field: listeners, expected: [running, failed]}

- reason: An XCom backend is applied inside Python's tasks, and not by the supervisor.
  source: [sdk/bases/xcom.py, _store]
  differences:
    runtime_xcom_backend_stores:
      - {at: probe, field: xcom.pushed, expected: {kept by the backend: 1}, actual: 1}
      - {at: probe, field: xcom.return_value, expected: {kept by the backend: [2]}, actual: [2]}
    runtime_xcom_backend_loads:
      - {at: probe, field: step1.xcom_pull, expected: [2], actual: {kept by the backend: [2]}}

- reason: The worker's state backend is applied inside Python's tasks, and not by the supervisor.
  source: [sdk/execution_time/context.py, _get_worker_state_store_backend]
  differences:
    runtime_setting_state_backend_of_a_task:
      - {at: probe, field: task_store.cursor, expected: {__airflow_state_ref__: "1"}, actual: 1}
    runtime_setting_state_backend_of_an_asset:
      - {at: deployment, field: asset_store.orders.cursor, expected: {__airflow_state_ref__: "1"}, actual: 1}

- reason: The worker's secrets backend is asked by Python's tasks. For a runtime, the supervisor asks only the API.
  source: [sdk/execution_time/request_handlers.py, handle_get_variable]
  differences:
    runtime_setting_secrets_backend:
      - {at: probe, field: step1.variable_get, expected: colour from the backend, actual: from the database}

- reason: A runtime is not told a stub's owner or email.
  source: [sdk/execution_time/context.py, context_to_airflow_vars]
  differences:
    runtime_environment_tells_the_owner:
      - at: probe
        field: step1.environment
        expected: {AIRFLOW_CTX_DAG_OWNER: ada, AIRFLOW_CTX_DAG_EMAIL: ada@example.com}
        actual: {AIRFLOW_CTX_DAG_OWNER: null, AIRFLOW_CTX_DAG_EMAIL: null}

- reason: Mail about a failure is sent by Python's task runner, which does not run for a stub.
  source: [sdk/execution_time/task_runner.py, _send_error_email_notification]
  differences:
    runtime_setting_email_backend:
      - {at: probe, field: mail, expected: [ada@example.com]}

- reason: A task's metrics and its span come from Python's task runner. A runtime is not told that they are wanted.
  source: [sdk/execution_time/task_runner.py, main]
  differences:
    runtime_setting_metrics_and_traces:
      - {at: probe, field: metrics, expected: [ti.start, operator_successes, ti_successes, ti.finish]}
      - {at: probe, field: spans, expected: [worker.probe]}

- reason: Python's task runner switches to the user that a task is to run as. A runtime is not told that user.
  source: [sdk/execution_time/task_runner.py, startup]
  differences:
    runtime_setting_default_impersonation:
      - {at: probe, field: sudo, expected: [conformance_other]}
