"""Generate taxi trips in the schema of New York's yellow taxi files, with their faulty values.

Money is in cents and distance in hundredths of a mile until the last step.
"""

import calendar
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mrcourse import paths
from mrcourse.datasets import practice_zones as city
from mrcourse.datasets.stable_random import Integers, StableRandom

FOLDER = "practice-1"  # a new number whenever the values change, so that old files are not used
YEAR = 2024
TRIPS_BY_MONTH = {1: 2_900_000, 2: 3_100_000}
ROW_GROUP = 2**20
DAY = 86_400

FLEX, CARD = 0, 1
PAYMENT_WEIGHTS = [47_000, 780_000, 150_000, 7_000, 15_990, 7, 3]
HOUR_WEIGHTS = [27, 18, 12, 8, 6, 6, 14, 28, 39, 43, 47, 51]  # from midnight
HOUR_WEIGHTS += [55, 57, 62, 64, 64, 69, 72, 62, 54, 54, 48, 37]  # from noon
CITY_MILES = {
    0: 10,
    100: 60,
    250: 98,
    500: 155,
    750: 250,
    900: 410,
    970: 760,
    995: 1500,
    1000: 2600,
}
AIRPORT_MILES = {
    city.JFK: {0: 100, 100: 600, 300: 1350, 500: 1700, 850: 2000, 970: 2600, 1000: 3600},
    city.LAGUARDIA: {0: 100, 100: 480, 500: 960, 900: 1350, 1000: 2400},
}


def practice_files() -> list[Path]:
    """Return the two monthly files, and write them first if they are missing."""
    return [_month_file(month) for month in TRIPS_BY_MONTH]


def _month_file(month: int) -> Path:
    path = paths.data_home() / FOLDER / f"synthetic_trips_{YEAR}-{month:02}.parquet"
    if not path.exists():
        trips = generate_month(month, TRIPS_BY_MONTH[month])
        with _allow_concurrent_writer(path), paths.writing(path) as scratch:
            times = ["tpep_pickup_datetime", "tpep_dropoff_datetime"]
            pq.write_table(
                trips,
                scratch,
                row_group_size=ROW_GROUP,
                compression="zstd",
                use_dictionary=[name for name in trips.column_names if name not in times],
                write_page_checksum=True,
            )
    return path


@contextmanager
def _allow_concurrent_writer(path: Path) -> Iterator[None]:
    """Ignore Windows' refusal to replace a file that another kernel has made and is reading."""
    try:
        yield
    except PermissionError:
        if not path.exists():
            raise


def generate_month(month: int, size: int) -> pa.Table:
    rng = StableRandom(f"trips {month}", size)
    zone = rng.pick(city.pickup_weights()) + 1
    pickup = _pickup_seconds(rng, month)
    miles = _miles(rng, zone)
    delay = _traffic_delay(rng, pickup, miles)
    payment = rng.pick(PAYMENT_WEIGHTS)
    unmetered = payment == FLEX  # these trips lack several fields in the real files too
    money = _charges(rng, zone, _fare(rng, miles, delay, unmetered), payment)
    dropoff = pickup + _recorded_seconds(rng, miles * 11 // 10 + delay)
    return pa.table(
        {
            "VendorID": pa.array(rng.pick([1, 3]) + 1, pa.int32()),
            "tpep_pickup_datetime": pa.array(pickup * 10**6, pa.timestamp("us")),
            "tpep_dropoff_datetime": pa.array(dropoff * 10**6, pa.timestamp("us")),
            "passenger_count": pa.array(rng.pick([11, 775, 143, 32, 19, 12, 8]), mask=unmetered),
            "trip_distance": _recorded_miles(rng, miles) / 100,
            "RatecodeID": pa.array(np.where(zone == city.JFK, 2, 1), pa.int64(), mask=unmetered),
            "store_and_fwd_flag": pa.array(["N", "Y"], pa.large_string()).take(
                pa.array(rng.pick([996, 4]), mask=unmetered)
            ),
            "PULocationID": pa.array(zone, pa.int32()),
            "DOLocationID": pa.array(rng.pick(city.pickup_weights()) + 1, pa.int32()),
            "payment_type": payment,
        }
        | {
            name: pa.array(cents / 100, mask=unmetered if name in _METERED_ONLY else None)
            for name, cents in money.items()
        }
    )


_METERED_ONLY = ("congestion_surcharge", "Airport_fee")


def _pickup_seconds(rng: StableRandom, month: int) -> Integers:
    start = calendar.timegm((YEAR, month, 1, 0, 0, 0))
    day = rng.below(calendar.monthrange(YEAR, month)[1])
    seconds = np.sort(start + day * DAY + rng.pick(HOUR_WEIGHTS) * 3600 + rng.below(3600))
    return np.where(rng.chance(5), seconds - (40 + rng.below(5000)) * DAY, seconds)


def _miles(rng: StableRandom, zone: Integers) -> Integers:
    miles = rng.from_quantiles(CITY_MILES) * np.array(city.distance_percents())[zone - 1] // 100
    for airport, quantiles in AIRPORT_MILES.items():
        miles = np.where(zone == airport, rng.from_quantiles(quantiles), miles)
    return miles


def _traffic_delay(rng: StableRandom, pickup: Integers, miles: Integers) -> Integers:
    """Draw the seconds lost in traffic: more at busy hours, and mostly in a trip's first miles."""
    traffic = np.array(HOUR_WEIGHTS)[pickup % DAY // 3600] + 40
    return (np.minimum(miles, 330) + 30) * traffic * (40 + rng.below(120)) // 3600


def _fare(rng: StableRandom, miles: Integers, delay: Integers, unmetered: np.ndarray) -> Integers:
    metered = 300 + 70 * (miles // 22 + delay // 75)
    return np.where(unmetered, metered * (850 + rng.below(400)) // 1000, metered)


def _charges(
    rng: StableRandom, zone: Integers, fare: Integers, payment: Integers
) -> dict[str, Integers]:
    at_airport = np.isin(zone, list(AIRPORT_MILES))
    sign = np.where(rng.chance(13_000), -1, 1)  # a refund repeats its charges, negated
    tip = fare * np.array([0, 15, 20, 25, 30])[rng.pick([5, 15, 35, 25, 20])] // 100
    charges = {
        "fare_amount": sign * fare,
        "extra": sign * np.array([0, 100, 250])[rng.pick([4, 3, 3])],
        "mta_tax": sign * 50,
        "tip_amount": np.where((payment == CARD) & (sign > 0), tip, 0),
        "tolls_amount": sign * np.where(at_airport & rng.chance(650_000), 694, 0),
        "improvement_surcharge": sign * 100,
    }
    congestion = sign * np.where((payment != FLEX) & rng.chance(900_000), 250, 0)
    airport_fee = sign * np.where((payment != FLEX) & at_airport, 175, 0)
    return charges | {
        "total_amount": sum(charges.values(), congestion + airport_fee),
        "congestion_surcharge": congestion,
        "Airport_fee": airport_fee,
    }


def _recorded_miles(rng: StableRandom, miles: Integers) -> Integers:
    """Replace some distances with the zeros and outliers of a faulty meter."""
    outliers = rng.from_quantiles({0: 10_001, 600: 30_000, 900: 3_000_000, 1000: 30_000_000})
    return np.where(rng.chance(20), outliers, np.where(rng.chance(20_000), 0, miles))


def _recorded_seconds(rng: StableRandom, seconds: Integers) -> Integers:
    """Replace some durations, as if the meter were stopped at once or left on for a day."""
    return np.where(rng.chance(600), DAY - seconds, np.where(rng.chance(3_000), 0, seconds))
