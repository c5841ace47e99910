"""When a daemon's schedule has it run."""

from datetime import UTC, datetime, timedelta

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from daemons.errors import BadInput
from daemons.settings.running import Schedule


class Skipping(BaseTrigger):  # type: ignore[misc]
    """Passes over missed times in one step. APScheduler lists them all, and a year has millions."""

    def __init__(self, trigger: BaseTrigger) -> None:
        self._trigger = trigger

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        due: datetime | None = self._trigger.get_next_fire_time(previous_fire_time, now)
        if previous_fire_time and due and due <= now:
            due = self._trigger.get_next_fire_time(now, now)
        return due


def next_due(daemon: str, schedule: Schedule, after: datetime) -> datetime:
    if schedule.cron is None:
        return after + timedelta(seconds=schedule.every)
    due: datetime = trigger_of(daemon, schedule).get_next_fire_time(None, after + timedelta(seconds=1))
    return due


def trigger_of(daemon: str, schedule: Schedule) -> BaseTrigger:
    if schedule.cron is None:
        return IntervalTrigger(seconds=schedule.every)
    try:
        trigger = CronTrigger.from_crontab(schedule.cron)
        if any(map(str.isdigit, schedule.cron.split()[-1])):
            # APScheduler counts weekdays from Monday and cron from Sunday.
            raise ValueError("write weekdays by name, such as mon-fri")
        if trigger.get_next_fire_time(None, datetime.now(UTC)) is None:
            raise ValueError("no day fits this")
        return trigger
    except ValueError as error:
        raise BadInput(f"daemons.toml: daemons.{daemon}.cron: {error}") from error
