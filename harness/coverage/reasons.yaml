# Why no case exercises a field of Airflow's Dag schema, or a row of the matrix.
# `sdk-conformance coverage` fails if a reason is missing here, or is no longer needed.
fields:
  dag.fileloc: It names the Dag's file, which no author chooses and which is not compared.
  dag.relative_fileloc: It names the Dag's file, which no author chooses and which is not compared.
  dag._processor_dags_folder: It names the deployment's folder, and is not compared.
  dag.bundle_name: The Dag processor sets it after parsing.
  dag._concurrency: An old name of max_active_tasks, which Airflow 3 does not write.
  task.ui_fgcolor: It belongs to an operator's class, and no operator that an SDK mirrors changes it.
  task.template_ext: It belongs to an operator's class, and no operator that an SDK mirrors has any.
  task._is_sensor: It marks a subclass of Python's BaseSensorOperator.
  task.start_from_trigger: It belongs to a Python operator that starts in the triggerer.
  task.start_trigger_args: It belongs to a Python operator that starts in the triggerer.
  binding.value_schema: It describes a parameter's type, which is the SDK's own and is not compared.
  binding.from_default: It marks a Python parameter's default. A case passes every argument.
  param.__class: It is the same for every param.
rows:
  object-store: A task reaches the storage itself, so nothing passes through Airflow that could be observed.
  dag-test: It is a command of the SDK's own, outside the serializer's and the probe's contracts.
