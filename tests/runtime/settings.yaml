# Each setting and variable that Airflow's task side reads or sets, and each field that it hands to a runtime.
# An account has the scenario that shows its effect, or the reason why none can, or both.

# What Airflow hands to a runtime
- scenario: runtime_log_level_debug
  names: [logging.logging_level, AIRFLOW__LOGGING__LOGGING_LEVEL]
- scenario: runtime_setting_namespace_levels
  names: [logging.namespace_levels, AIRFLOW__LOGGING__NAMESPACE_LEVELS]
- scenario: runtime_setting_base_url
  names: [api.base_url, AIRFLOW__API__BASE_URL]
- scenario: runtime_setting_default_deferrable
  names: [operators.default_deferrable, AIRFLOW__OPERATORS__DEFAULT_DEFERRABLE]
- scenario: runtime_setting_trigger_queues
  names: [triggerer.queues_enabled, AIRFLOW__TRIGGERER__QUEUES_ENABLED, TaskInstance.queue]
- scenario: runtime_setting_retention_days
  names: [state_store.default_retention_days, AIRFLOW__STATE_STORE__DEFAULT_RETENTION_DAYS]
- scenario: runtime_context_ids
  names: [StartupDetails.type, StartupDetails.ti, TaskInstance.dag_id, TaskInstance.task_id, TaskInstance.run_id,
          TaskInstance.try_number]
- scenario: runtime_context_dates
  names: [StartupDetails.ti_context, TIRunContext.dag_run]
- scenario: runtime_task_store
  names: [TaskInstance.id]
- scenario: runtime_mapped_copies_keep_apart
  names: [TaskInstance.map_index]
- scenario: runtime_arguments_by_position
  names: [TIRunContext.arg_bindings]
- scenario: runtime_retry_until_none_is_left
  names: [TIRunContext.should_retry]
- scenario: runtime_resumed_with_what_it_kept
  names: [TIRunContext.next_method, TIRunContext.next_kwargs]
- scenario: runtime_native_loop_until
  names: [TIRunContext.loop]
- scenario: runtime_retry_starts_without_old_xcoms
  reason: The supervisor deletes them for a runtime, and hands it an empty list.
  names: [TIRunContext.xcom_keys_to_clear]
- reason: An SDK may show these to its handlers, and needs none of them to run a task.
  names: [StartupDetails.start_date, TIRunContext.start_date, TIRunContext.max_tries, TIRunContext.expanded_ti_count,
          TIRunContext.task_reschedule_count, TIRunContext.first_task_reschedule_start_date,
          TaskInstance.dag_version_id, TaskInstance.hostname, TaskInstance.region_id, TaskInstance.region_index]
- reason: Python finds its Dag file by these. A runtime's bundle has been found before it starts.
  names: [StartupDetails.bundle_info, StartupDetails.dag_rel_path]
- reason: The API always sends these empty.
  names: [TIRunContext.connections, TIRunContext.variables]

# The worker's environment variables
- scenario: runtime_environment_has_a_variable
  names: [AIRFLOW_VAR_]
- scenario: runtime_environment_has_a_connection
  names: [AIRFLOW_CONN_]
- scenario: runtime_environment_of_a_team
  names: [core.multi_team, TIRunContext.multi_team, AIRFLOW_CTX_TEAM_NAME]
- scenario: runtime_environment_tells_the_context
  names: [AIRFLOW_CTX_DAG_ID, AIRFLOW_CTX_TASK_ID, AIRFLOW_CTX_DAG_RUN_ID, AIRFLOW_CTX_TRY_NUMBER,
          AIRFLOW_CTX_LOGICAL_DATE]
- scenario: runtime_environment_tells_the_owner
  names: [AIRFLOW_CTX_DAG_OWNER, AIRFLOW_CTX_DAG_EMAIL]

# What only Python's tasks honour
- scenario: runtime_xcom_backend_stores
  names: [core.xcom_backend]
- scenario: runtime_setting_state_backend_of_a_task
  names: [workers.state_store_backend]
- scenario: runtime_setting_secrets_backend
  names: [workers.secrets_backend]
- scenario: runtime_setting_default_impersonation
  names: [core.default_impersonation, _AIRFLOW__REEXECUTED_PROCESS, _AIRFLOW__STARTUP_MSG]
- scenario: runtime_setting_email_backend
  names: [email.email_backend]
- reason: They shape the mail, and for a runtime none is sent.
  names: [email.default_email_on_failure, email.default_email_on_retry, email.email_conn_id, email.from_email,
          email.html_content_template, email.subject_template]
- scenario: runtime_setting_metrics_and_traces
  reason: A recorder stands in for the client or the exporter that these turn on.
  names: [metrics.legacy_names_on, metrics.otel_on, metrics.statsd_on, metrics.statsd_datadog_enabled, traces.otel_on]
- reason: They say where metrics go and how they are named, and for a runtime none is counted.
  names: [metrics.dag_tags_in_metrics, metrics.metrics_allow_list, metrics.metrics_block_list,
          metrics.otel_debugging_on, metrics.otel_host, metrics.otel_interval_milliseconds, metrics.otel_port,
          metrics.otel_prefix, metrics.otel_service, metrics.otel_ssl_active, metrics.stat_name_handler,
          metrics.statsd_custom_client_path, metrics.statsd_datadog_metrics_tags, metrics.statsd_datadog_tags,
          metrics.statsd_disabled_tags, metrics.statsd_host, metrics.statsd_influxdb_enabled, metrics.statsd_ipv6,
          metrics.statsd_port, metrics.statsd_prefix, metrics.statsd_socket_path,
          OTEL_EXPORTER_OTLP_METRICS_ENDPOINT, OTEL_EXPORTER_OTLP_METRICS_PROTOCOL, OTEL_METRICS_EXPORTER,
          OTEL_METRIC_EXPORT_INTERVAL]
- reason: They say where spans go and under which parent, and for a runtime Airflow opens none.
  names: [traces.otel_host, traces.otel_port, traces.otel_service, traces.otel_ssl_active,
          traces.task_runner_flush_timeout_milliseconds, TaskInstance.context_carrier, OTEL_EXPORTER_OTLP_ENDPOINT,
          OTEL_EXPORTER_OTLP_HEADERS, OTEL_EXPORTER_OTLP_PROTOCOL, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT,
          OTEL_EXPORTER_OTLP_TRACES_PROTOCOL, OTEL_RESOURCE_ATTRIBUTES, OTEL_SERVICE_NAME, OTEL_TRACES_EXPORTER]
- reason: They need the package sentry-sdk, which the reference lacks. No runtime is told whether Sentry is on.
  names: [sentry.sentry_on, sentry.before_send, sentry.transport, StartupDetails.sentry_integration]
- scenario: runtime_removed
  reason: Python waits for a missing task to appear, and a runtime is to report it as removed.
  names: [workers.missing_dag_retries, workers.missing_dag_retry_delay]
- reason: No runtime is told it, and no step reads a task's params.
  names: [core.dag_run_conf_overrides_params]
- reason: It cuts the rendered templates that Python stores, and a runtime renders none.
  names: [core.max_templated_field_length]
- reason: They are about Python's own classes, hooks and libraries.
  names: [core.allowed_deserialization_classes, core.allowed_deserialization_classes_regexp, core.fernet_key,
          lineage.max_assets_per_collector, lineage.max_extras_per_collector, sensors.default_timeout, KRB5CCNAME]
- reason: They are about how Python starts, and finds its settings and plugins.
  names: [core.execute_tasks_new_python_interpreter, core.lazy_discover_providers, core.lazy_load_plugins,
          core.load_examples, core.plugins_folder, core.unit_test_mode, core.daemon_umask, AIRFLOW_CONFIG,
          AIRFLOW_HOME, PYTHON_OPERATORS_VIRTUAL_ENV_MODE, _AIRFLOW_CHILD_TARGET, _AIRFLOW_PROCESS_CONTEXT,
          _AIRFLOW_SKIP_DB_TESTS, __AIRFLOW_SUPERVISOR_FD]
- reason: They set the look of Python's own log, which is not compared.
  names: [logging.callsite_parameters, logging.colored_console_log, logging.log_format, logging.simple_log_format,
          DEV, FORCE_COLOR, NO_COLOR]

# What Airflow does alike for a task in any language
- scenario: runtime_success_with_a_timer_left
  names: [core.task_success_overtime]
- scenario: runtime_setting_clear_on_success
  names: [state_store.clear_on_success]
- reason: A larger value only gets a warning in Airflow's own words, and such records are not compared.
  names: [state_store.max_value_storage_bytes]
- reason: The API server asks this backend when a runtime looks something up.
  names: [secrets.backend, AIRFLOW__SECRETS__BACKEND, AIRFLOW__SECRETS__BACKEND_KWARGS]
- reason: The supervisor masks secrets in the log.
  names: [core.hide_sensitive_var_conn_fields, core.sensitive_var_conn_names, logging.min_length_masked_secret,
          logging.secret_mask_adapter]
- reason: The supervisor writes the log's file, and uploads it.
  names: [logging.base_log_folder, logging.file_task_handler_new_file_permissions,
          logging.file_task_handler_new_folder_permissions, logging.logging_config_class,
          logging.remote_base_log_folder, logging.remote_log_conn_id, logging.remote_logging]
- reason: The supervisor calls the API, and sends the heartbeats.
  names: [api.client_ssl_cert, api.client_ssl_key, api.client_use_public_certs, api.ssl_ca_file, api.ssl_cert,
          core.hostname_callable, scheduler.task_instance_heartbeat_timeout, workers.execution_api_retries,
          workers.execution_api_retry_wait_max, workers.execution_api_retry_wait_min, workers.execution_api_timeout,
          workers.max_failed_heartbeats, workers.min_heartbeat_interval]
- reason: The supervisor starts and stops the process. Every scenario's deployment sets most of these.
  names: [sdk.coordinators, sdk.dag_bundle_to_coordinator, sdk.queue_to_coordinator, core.killed_task_cleanup_time,
          workers.socket_cleanup_timeout, dag_processor.dag_bundle_config_list]

# What has no part in running a task
- reason: They are read when a Dag is defined, which is the business of the serialization suite.
  names: [core.default_task_execution_timeout, core.default_task_retries, core.default_task_retry_delay,
          core.default_task_weight_rule, core.default_timezone, core.max_task_retry_delay, operators.default_cpus,
          operators.default_disk, operators.default_gpus, operators.default_owner, operators.default_queue,
          operators.default_ram, scheduler.batch_asset_events, scheduler.create_cron_data_intervals]
- reason: They are about finding and importing Dag files.
  names: [core.dag_ignore_file_syntax, core.dagbag_import_error_traceback_depth, core.dagbag_import_error_tracebacks,
          core.dags_folder, core.might_contain_dag_callable, dag_processor.dag_importer_configs]
- reason: Only the Dag processor turns this cache on.
  names: [secrets.use_cache, secrets.cache_ttl_seconds]
- reason: It limits a callback that an executor runs, which is no task.
  names: [callbacks.callback_execution_timeout]
- reason: They are about the database, which no task may reach.
  names: [database.sql_alchemy_conn, database.sql_alchemy_conn_async, database.sql_alchemy_engine_args,
          database.sql_alchemy_max_overflow, database.sql_alchemy_pool_enabled, database.sql_alchemy_pool_pre_ping,
          database.sql_alchemy_pool_recycle, database.sql_alchemy_pool_size, database.sql_alchemy_session_maker,
          AIRFLOW__CORE__SQL_ALCHEMY_CONN, AIRFLOW__DATABASE__SQL_ALCHEMY_CONN]
