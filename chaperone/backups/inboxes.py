"""Agents keep their inbox cursors through a restore, and would never see a message numbered below one."""

from datetime import datetime

from django.apps.registry import Apps
from django.db.models.functions import Greatest
from django.utils import timezone


def skip_ahead(apps: Apps, taken_at: datetime) -> None:
    """Numbers go on from the time in milliseconds, which no inbox keeps up with.

    A fixed step would not do: restoring one backup twice would give out the same numbers twice.
    """
    floor = int(max(timezone.now(), taken_at).timestamp() * 1000)
    apps.get_model("network", "Agent")._base_manager.update(last_seq=Greatest("last_seq", floor))
