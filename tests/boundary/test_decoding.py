"""Values come through whole, and any other bytes are refused."""

import array
import dataclasses
import datetime
import enum
import json
import math
import pickle
import random
import re
import uuid
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest

from mrcourse.boundary import decoding, registry
from mrcourse.boundary.channel import MOST_BYTES
from mrcourse.boundary.decoding import BadMessage, decode
from mrcourse.boundary.encoding import Encoder
from mrcourse.checks import Answer, CheckFailed, plain, same, show
from mrcourse.checks.budget import pickled_size

Pair = namedtuple("Pair", "total trips")


class Side(enum.StrEnum):
    LEFT = "left"


@dataclasses.dataclass(slots=True)
class Slotted:
    total: float


class Tally(Counter):
    pass


class Agreeable(int):
    def __eq__(self, other):
        return True

    __hash__ = int.__hash__


SCALARS = [None, True, 0, -7, 10**4000, 2.5, -0.0, math.inf, "", 'a"[\\é\ud800', b"\0\xff", 1j]
SCALARS += [Decimal("1.10"), Fraction(1, 3), range(2, 9, 3), datetime.date(2024, 2, 29)]
SCALARS += [datetime.datetime(2024, 1, 1, 8, 10), datetime.timedelta(-1, 5), datetime.time(8)]
SCALARS += [np.int32(4), np.float64(0.1), np.bool_(True), np.str_("x"), np.datetime64("2024-01-01")]
SCALARS += [pd.Timestamp("2024-01-01 08:00"), pd.Timedelta(minutes=3)]
FRAME = pd.DataFrame(
    {
        "zone": pd.array([4, None], "Int64"),
        "name": ["a", None],
        "kind": pd.Categorical(["x", "y"]),
        "when": pd.to_datetime(["2024-01-01", None]),
        "things": pd.Series([(1, 2), "b"], dtype=object),
        "miles": pd.array([1.5, 2], "double[pyarrow]"),
    }
)
TABLES = [FRAME, FRAME.set_index(["zone", "name"]), FRAME.iloc[:0], FRAME["miles"], FRAME.T]
OWN = [
    range(10**12),
    array.array("Q", [1]),
    re.RegexFlag.M,
    uuid.SafeUUID.safe,
    Pair(1.5, 2),
    Side.LEFT,
    Slotted(2.5),
    Tally("aab"),
    defaultdict(lambda: [0, 0], a=[1, 2]),
]
SAMPLES = [*SCALARS, *TABLES, *OWN, np.eye(2), deque([1], 3), {1: {2}}, Counter("aab"), pd.NA, len]


def encoded(value):
    return json.dumps(Encoder().encode(value)).encode()


def read_or_refuse(message):
    """Whatever is accepted must also be safe to compare and to show."""
    try:
        value = decode(message)
    except BadMessage:
        return False
    assert isinstance(show(copy := plain(value)), str)
    assert same(copy, plain(copy))
    return True


def random_value(rng, depth=3):
    def keys():
        return rng.sample(SCALARS[:18], rng.randint(0, 3))

    if depth == 0 or rng.random() < 0.3:
        return rng.choice(SCALARS)
    items = [random_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    table = dict(zip(keys(), items, strict=False))
    kinds = [items, tuple(items), deque(items), table, OrderedDict(table), Counter(keys())]
    return rng.choice([*kinds, set(keys()), frozenset(keys())])


def assert_identical(one, other):
    assert type(one) is type(other)
    assert one == other
    if isinstance(one, list | tuple | deque | dict):
        for pair in zip(
            *(v.items() if isinstance(v, dict) else v for v in (one, other)), strict=True
        ):
            assert_identical(*pair)


def test_random_values_keep_their_types():
    rng = random.Random(1)
    for value in (random_value(rng) for _ in range(2000)):
        assert_identical(value, decode(encoded(value)))


@pytest.mark.parametrize("table", TABLES)
def test_a_table_keeps_its_types_and_labels(table):
    is_frame = isinstance(table, pd.DataFrame)
    assert_equal = pd.testing.assert_frame_equal if is_frame else pd.testing.assert_series_equal
    assert_equal(decode(encoded(table)), table)


@pytest.mark.parametrize("value", [*OWN, pd.Series([1], pd.interval_range(0, 1))], ids=type)
def test_an_object_of_ones_own_is_rebuilt_on_its_own_side(value):
    travelled, arrived = Answer(lambda: value)(), []
    assert type(travelled) is not type(value)
    Answer(arrived.append)(travelled)
    assert (type(arrived[0]), repr(arrived[0])) == (type(value), repr(value))


@pytest.mark.parametrize("value", [ANY, Agreeable(1), [ANY], {"a": Agreeable(1)}], ids=repr)
def test_nothing_arrives_that_equals_everything(value):
    assert not any(same(truth, plain(decode(encoded(value)))) for truth in (2, [2], {"a": 2}))


@pytest.mark.parametrize("value", OWN, ids=type)
def test_two_copies_of_it_are_the_same(value):
    assert same(plain(plain(decode(encoded(value)))), plain(decode(encoded(value))))


def test_size_counts_what_hides_in_attributes_and_labels():
    rows = random.Random(0).randbytes(5000).hex()
    holder = type("Holder", (int,), {})(0)
    holder.rows = rows
    for value in (holder, pd.Series([0], name=rows)):
        assert pickled_size(decode(encoded(value)), "partial") > 5000
    with pytest.raises(CheckFailed, match="could not be sent"):
        pickled_size(decode(encoded(lambda: rows)), "partial")


@pytest.mark.parametrize(
    "message",
    [
        b"",
        pickle.dumps([1]),
        b'"' + b"a" * MOST_BYTES + b'"',
        b"[" * 201 + b"]" * 201,
        b'["\\\\",' + b"[" * 500 + b"]" * 501,
        b"[" + b"[]," * decoding.MOST_CONTAINERS + b"0]",
        b"9" * 5000,
        b'{"int":["' + b"f" * 30_000 + b'"]}',
        b'{"Decimal":["1e999999999"]}',
        b'{"range":[0,100000000000,1]}',
        b'{"bytes":[10000000000]}',
        b'{"array":["<f8",[1000000000,0],""]}',
        b'{"array":["|O8",[1],"AAAAAAAAAAA="]}',
        b'{"array":["<U1",[1],"/////w=="]}',
        b'{"array":[">f8",[1],"AAAAAAAAAAA="]}',
        b'{"column":["period[D]",[]]}',
        b'{"DataFrame":[5,5,[]]}',
        b'{"set":[[]]}',
        b'{"eval":["1"]}',
        b'{"tuple":[],"set":[]}',
        b'{"reference":["' + b"a" * 500 + b'",""]}',
    ],
    ids=lambda message: repr(message[:24]),
)
def test_what_is_past_a_cap_or_not_plain_data_is_refused(message):
    assert not read_or_refuse(message)


def test_a_number_too_long_to_print_comes_through():
    assert decode(encoded(vast := 1 << 60_000)) == vast
    assert show(vast) == "something too long to show"


def test_brackets_in_text_are_only_text():
    text = '[{\\"' * 1000
    assert decode(encoded([text])) == [text]


def test_damaged_messages_are_read_or_refused():
    rng, messages = random.Random(2), [encoded(sample)[:3000] for sample in SAMPLES]
    accepted = 0
    for _ in range(5000):
        message, other = rng.choice(messages), rng.choice(messages)
        start = rng.randrange(len(message))
        patch = rng.choice([b"", other, other[rng.randrange(len(other)) :][:3], rng.randbytes(1)])
        accepted += read_or_refuse(message[:start] + patch + message[start + rng.randint(0, 3) :])
    assert 100 < accepted < 4900


def test_trees_of_any_tags_are_read_or_refused():
    rng, leaves = random.Random(3), [json.loads(encoded(sample)) for sample in SAMPLES]

    def damaged(tree):
        if rng.random() < 0.08:
            return rng.choice(leaves)
        if isinstance(tree, dict):
            return {tag: [*map(damaged, arguments)] for tag, arguments in tree.items()}
        return [*map(damaged, tree)] if isinstance(tree, list) else tree

    read = [read_or_refuse(json.dumps(damaged(rng.choice(leaves))).encode()) for _ in range(3000)]
    assert 0 < sum(read) < len(read)


def test_a_trusted_process_rebuilds_nothing(monkeypatch, tmp_path):
    recipe = ["os:mkdir", False, {"tuple": [str(tmp_path / "made")]}, None, None, None]
    hostile = decode(json.dumps({"instance": recipe}).encode())
    monkeypatch.setattr(registry, "_sealed", True)
    assert Answer(lambda value: value)(hostile) is hostile
    assert not (tmp_path / "made").exists()
    with pytest.raises(RuntimeError, match="trusted"):
        registry.find("os:mkdir")
