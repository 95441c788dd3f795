"""The only code that imports Airflow. It runs in Airflow's interpreter, as the top-level package ``worker``.

It imports nothing else of ``harness``, and its modules import each other relatively.
"""

from typing import Any

Json = dict[str, Any]
