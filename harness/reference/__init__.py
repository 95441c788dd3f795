"""The reference: a real Airflow in an environment of its own, whose replies are cached by content."""
