"""What a job is told: plain JSON, made by the plan."""

from typing import Any

Spec = dict[str, Any]
