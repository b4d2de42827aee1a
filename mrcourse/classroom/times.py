"""Read times as people and learning systems write them, and show them in the class's zone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from mrcourse.errors import BadInput, suggestion

EXAMPLE = "2030-01-31 20:00 -0800"
_TIME = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)"
    r"(?:[T ] *(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m\b)?)?"
    r" *(?P<zone>\S*)",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?([0-5]\d)?", re.IGNORECASE)
CLOCK = re.compile(r"\d[:.h]\d\d(?!\d|[./]\d{4})")  # as in 8:05, but not in 7.02.2030


class UnclearTime(BadInput):
    """The message says why, and can follow a colon."""


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        nearest = suggestion(name, available_timezones())
        advice = nearest if nearest.startswith("Did") else "Name one like America/Los_Angeles."
        raise BadInput(f"There is no time zone {name!r}. {advice}") from None


def read_time(text: str, zones: Sequence[tzinfo], strict: bool = False) -> datetime:
    """Return the time in UTC. Without a zone of its own, it is in the first of `zones`.

    nbgrader's reader is not used, because it takes -0800 for 800 seconds and ignores PST.
    `strict` refuses an hour that the clocks skip or repeat, and takes a bare day to its end.
    """
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    try:
        if not (match := _TIME.fullmatch(text)):
            raise ValueError
        wall = datetime.combine(date.fromisoformat(match["day"]), _clock(match, strict))
        moment = _in_zone(wall, match["zone"], zones)
        if strict and not match["zone"].isalpha() and _is_clock_change(moment):
            raise UnclearTime(f"the clocks change at {text!r}, so add an offset, as in {EXAMPLE}")
        return moment.astimezone(UTC)
    except (ValueError, OverflowError):
        raise UnclearTime(f"{text[:60]!r} is no time like {EXAMPLE}") from None


def in_utc_by_default(text: str) -> str:
    """Give a time that names no zone the one that nbgrader assumes."""
    match = _TIME.fullmatch(text := text.strip())
    return f"{text} UTC" if match and not match["zone"] else text[:100]


@cache
def from_any_language(text: str) -> str:
    """Rewrite a time for `read_time`. One that is unclear, such as 01/02/2030, stays as it is."""
    if not (CLOCK.search(text) and re.search(r"20\d\d|\d/\d\d\b", text)):
        return text
    readings = {_parser(order).get_date_data(text).date_obj for order in ("DMY", "MDY")}
    return str(*readings) if len(readings) == 1 and None not in readings else text


def shown(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return local.strftime(f"%a %Y-%m-%d %H:%M{':%S' if local.second else ''} %Z")


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # slow to import, and few downloads need it

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": order}
    return DateDataParser(settings=settings)


def _clock(match: re.Match[str], to_the_end: bool) -> time:
    if not match["hour"]:
        return time(23, 59, 59) if to_the_end else time()
    hour = int(match["hour"])
    if match["half"]:
        hour = datetime.strptime(match["hour"], "%I").hour + (12 if match["half"][0] in "pP" else 0)
    return time.fromisoformat(f"{hour:02}{match['rest']}")


def _is_clock_change(moment: datetime) -> bool:
    return moment.utcoffset() != moment.replace(fold=1).utcoffset()


def _in_zone(wall: datetime, name: str, zones: Sequence[tzinfo]) -> datetime:
    if not name:
        return wall.replace(tzinfo=zones[0])
    if name.upper() in ("Z", "UTC", "GMT"):
        return wall.replace(tzinfo=UTC)
    if offset := _OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return wall.replace(tzinfo=timezone(-size if offset[1] == "-" else size))
    # An abbreviation can mean several things (CST, IST), so it must be one of these zones' own.
    with suppress(BadInput):
        if "/" in name:
            return wall.replace(tzinfo=zone_named(name))
        zones = [*zones, zone_named(name.upper())]
    for moment in (wall.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1)):
        if moment.tzname() == name.upper():
            return moment
    raise UnclearTime(
        f"{name[:40]!r} is not what {zones[0]}, the class's zone, calls its time on {wall.date()}; "
        f"give an offset, as in {EXAMPLE}"
    )
