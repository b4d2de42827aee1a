"""Records of the flights that left New York's three airports in 2013."""

from typing import NamedTuple


class Flight(NamedTuple):
    id: int  # its place in the table, from 0
    month: int
    day: int
    scheduled: int  # the time at which it was to leave: 1745 is a quarter to six in the evening
    carrier: str  # the airline's code
    tailnum: str | None  # the plane's registration
    dest: str  # the code of the airport that it flew to
    dep_delay: int | None  # in minutes, negative if early; None if it never left
    arr_delay: int | None  # likewise; None if it was cancelled or diverted


class Airline(NamedTuple):
    carrier: str
    name: str


class Airport(NamedTuple):
    code: str
    name: str


class Plane(NamedTuple):
    tailnum: str
    manufacturer: str
    seats: int
