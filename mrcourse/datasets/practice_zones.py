"""Define the synthetic city: its zones' names, how busy each is, and how far its trips go."""

from itertools import product

JFK, LAGUARDIA, MIDTOWN, UPPER_EAST, UNKNOWN, OUT_OF_TOWN = 132, 138, 161, 237, 264, 265
ZONES = range(1, 266)

_LANDMARKS = {
    JFK: "JFK Airport",
    LAGUARDIA: "LaGuardia Airport",
    MIDTOWN: "Midtown Center",
    UPPER_EAST: "Upper East Side South",
    UNKNOWN: "Unknown",
    OUT_OF_TOWN: "Out of town",
}
_FIRST_WORDS = (
    "Alder Anchor Beacon Birch Cedar Copper Falcon Granite Heron Juniper Lantern Maple Otter "
    "Quarry Saffron Thistle Willow"
)
_LAST_WORDS = (
    "Basin Bridge Commons Cross Docks Fields Gardens Gate Heights Hill Market Park Point Row "
    "Square Yards"
)


def zone_names() -> dict[int, str]:
    invented = [" ".join(pair) for pair in product(_FIRST_WORDS.split(), _LAST_WORDS.split())]
    # The stride shares no factor with the number of names, so no name repeats.
    return {zone: _LANDMARKS.get(zone, invented[zone * 37 % len(invented)]) for zone in ZONES}


def pickup_weights() -> list[int]:
    """Return a weight for each zone, in order: 50 busy zones, then a long thin tail."""
    by_rank = [50_000, 48_000, 46_000, 44_000, 42_000, 35_000, 33_000, 32_000, 31_000, 29_000]
    by_rank += range(27_000, 1_000, -650)
    by_rank = [weight * 1000 for weight in by_rank]
    while len(by_rank) < len(ZONES):
        by_rank.append(by_rank[-1] * 961 // 1000)
    ranking = sorted(set(ZONES) - set(_LANDMARKS), key=lambda zone: zone * 101 % 269)
    places = {0: UPPER_EAST, 1: JFK, 3: MIDTOWN, 8: LAGUARDIA, 46: UNKNOWN, 85: OUT_OF_TOWN}
    for rank, zone in places.items():
        ranking.insert(rank, zone)
    weights = dict(zip(ranking, by_rank, strict=True))
    return [weights[zone] for zone in ZONES]


def distance_percents() -> list[int]:
    """Return each zone's trip length in percent of an ordinary trip. Quiet zones lie far out."""
    fixed = {UPPER_EAST: 80, MIDTOWN: 103}
    return [
        fixed.get(zone, 80 + zone * 29 % 45 if weight > 1_000_000 else 130 + zone * 53 % 260)
        for zone, weight in zip(ZONES, pickup_weights(), strict=True)
    ]
