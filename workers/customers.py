"""Workers for the customers of a ride service."""

from typing import NamedTuple


class Customer(NamedTuple):
    """One record. It is a tuple, so no worker can change it."""

    first_name: str
    last_name: str
    age: int
    city: str
    occupation: str
    rides: int  # last year
    spent: int  # on those rides, in whole dollars


def map_age(customer: Customer) -> list[tuple[str, int]]:
    """Map: the last name is the key, and the age is all that the reducer needs."""
    return [(customer.last_name, customer.age)]


def reduce_ages(last_name: str, ages: list[int]) -> tuple[int, int, float]:
    """Reduce: the youngest, the oldest and the mean."""
    return min(ages), max(ages), sum(ages) / len(ages)


def age_band(age: int) -> str:
    if age < 35:
        return "18-34"
    return "35-54" if age < 55 else "55+"
