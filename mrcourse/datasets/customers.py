"""Generate synthetic customers of a ride service. None of them is a real person."""

from mrcourse.datasets.stable_random import StableRandom
from workers.customers import Customer

FIRST_NAMES = "Ada Ben Chloe Dev Elif Femi Grace Hugo Ines Jun Kofi Lena Mateo Noor Omar Priya"
LAST_NAMES = {"Smith": 9, "Garcia": 7, "Chen": 6, "Patel": 5, "Okafor": 3, "Novak": 2, "Haddad": 1}
CITIES = {"Ashford": 5, "Brookhaven": 3, "Clearwater": 2}
WORKING = ("driver", "engineer", "nurse", "teacher")
# Each city has its own mix of work, so that shares by city differ.
WORK_BY_CITY = {"Ashford": (2, 5, 2, 1), "Brookhaven": (2, 1, 5, 2), "Clearwater": (4, 1, 2, 3)}
AGES = {0: 18, 250: 30, 500: 41, 750: 55, 950: 72, 1000: 92}
RIDES = {0: 0, 100: 1, 500: 12, 900: 60, 1000: 250}


def practice_customers(size: int = 2000) -> list[Customer]:
    """Generate the same customers on every machine."""
    rng = StableRandom("customers", size)
    first_names = _draw(rng, dict.fromkeys(FIRST_NAMES.split(), 1))
    last_names, cities = _draw(rng, LAST_NAMES), _draw(rng, CITIES)
    ages, rides = rng.from_quantiles(AGES).tolist(), rng.from_quantiles(RIDES).tolist()
    work = {city: rng.pick(weights) for city, weights in WORK_BY_CITY.items()}
    extra_years, price = rng.below(10).tolist(), rng.below(900).tolist()
    return [
        Customer(
            first_name=first_names[i],
            last_name=last_names[i],
            age=ages[i],
            city=cities[i],
            occupation=_occupation(ages[i], extra_years[i], WORKING[work[cities[i]][i]]),
            rides=rides[i],
            # People who ride often take shorter, cheaper rides.
            spent=rides[i] * (900 + price[i] + 9000 // (rides[i] + 4)) // 100,
        )
        for i in range(size)
    ]


def _draw(rng: StableRandom, weights: dict[str, int]) -> list[str]:
    names = list(weights)
    return [names[index] for index in rng.pick(list(weights.values()))]


def _occupation(age: int, extra_years: int, work: str) -> str:
    if age < 20 + extra_years:
        return "student"
    return "retired" if age > 60 + extra_years else work
