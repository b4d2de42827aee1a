"""`data fetch`, against a server of our own on the loopback address."""

import hashlib
import io
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow.parquet as pq
import pytest

from mrcourse import paths
from mrcourse.datasets import fetch
from mrcourse.datasets.practice import generate_month
from mrcourse.datasets.trips import real_trips
from mrcourse.errors import BadInput, CourseError
from tests.helpers.support import assert_refused, mrcourse

MONTH = "green_tripdata_2023-05.parquet"
NAMES = b"LocationID,Zone\n4,Alphabet City\n"


def parquet_bytes(month):
    buffer = io.BytesIO()
    pq.write_table(generate_month(month, 2000), buffer)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, length = self.server.files.get(self.path, (403, b"<Error/>", 8))
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", length)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    trips, server.requests = parquet_bytes(5), []
    server.files = {
        f"/trip-data/{MONTH}": (200, trips, len(trips)),
        "/misc/taxi_zone_lookup.csv": (200, NAMES, None),
    }
    monkeypatch.setenv(fetch.MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setitem(fetch.SHA256, "taxi_zone_lookup.csv", hashlib.sha256(NAMES).hexdigest())
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def kept(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_a_fetch_shows_progress_is_ready_for_lessons_and_is_not_repeated(site, capsys):
    folder = fetch.fetch(["green", "2023-05"])
    assert (folder / MONTH).read_bytes() == parquet_bytes(5)
    assert "kB" in capsys.readouterr().err
    assert real_trips(folder).zone_names[4] == "Alphabet City"
    fetch.fetch(["green", "2023-05"])
    assert len(site.requests) == 2


def test_403_from_the_command_line(site, tmp_path):
    assert_refused(mrcourse("data", "fetch"), "403", "not published", "limiting downloads")
    assert site.requests == ["/trip-data/yellow_tripdata_2024-01.parquet"]
    assert kept(tmp_path) == []


@pytest.mark.parametrize("announces_length", [True, False])
def test_a_cut_transfer_leaves_nothing_and_the_next_fetch_succeeds(
    site, tmp_path, announces_length
):
    address = f"/trip-data/{MONTH}"
    whole = _, body, length = site.files[address]
    site.files[address] = (200, body[:5000], length if announces_length else None)
    with pytest.raises(CourseError, match="cut short"):
        fetch.fetch(["green", "2023-05"])
    assert kept(tmp_path) == []
    site.files[address] = whole
    fetch.fetch(["green", "2023-05"])
    assert kept(tmp_path) == [MONTH, "taxi_zone_lookup.csv"]


def test_a_changed_file_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setitem(fetch.SHA256, MONTH, hashlib.sha256(parquet_bytes(6)).hexdigest())
    with pytest.raises(CourseError, match="not the file that this course knows"):
        fetch.fetch(["green", "2023-05"])
    assert kept(tmp_path) == []


def test_a_file_that_the_user_changed_is_not_overwritten():
    lookup = fetch.fetch(["green", "2023-05"]).parent / "taxi_zone_lookup.csv"
    lookup.write_text("mine")
    with pytest.raises(BadInput, match="differs from the official"):
        fetch.fetch(["green", "2023-05"])
    assert lookup.read_text() == "mine"


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        ((200, b"<html>Log in", None), "HTML reply"),
        ((404, b"", 0), "404, so that file is not published"),
        ((503, b"", 0), "503"),
    ],
)
def test_a_reply_that_is_no_data(site, tmp_path, reply, says):
    site.files[f"/trip-data/{MONTH}"] = reply
    with pytest.raises(CourseError, match=says):
        fetch.fetch(["green", "2023-05"])
    assert kept(tmp_path) == []


@pytest.mark.parametrize("word", ["blue", "2024-13", "2024-1", "../2024-01"])
def test_a_bad_argument_sends_no_request(site, word):
    with pytest.raises(BadInput, match="not a month"):
        fetch.fetch(["2023-05", word])
    assert site.requests == []


@pytest.mark.parametrize("month", ["2009-01", "2010-12"])
def test_a_month_without_zones_is_refused_before_any_download(site, month):
    with pytest.raises(BadInput, match=f"{month} is too early.*coordinates"):
        fetch.fetch(["2024-01", month])
    assert site.requests == []


def test_the_first_month_with_zones_is_fetched(site):
    site.files["/trip-data/yellow_tripdata_2011-01.parquet"] = site.files[f"/trip-data/{MONTH}"]
    assert kept(fetch.fetch(["2011-01"])) == ["yellow_tripdata_2011-01.parquet"]


def test_with_a_read_only_data_folder_a_user_fetches_into_their_own(tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(shared))
    monkeypatch.setattr(paths, "user_cache", lambda: tmp_path / "own")
    monkeypatch.setattr(os, "access", lambda path, _: path != shared)  # root may write anywhere
    trips = real_trips(fetch.fetch(["green", "2023-05"]))
    assert (trips.rows, len(trips.tasks), trips.zone_names[4]) == (2000, 6, "Alphabet City")
    assert list(shared.iterdir()) == []
