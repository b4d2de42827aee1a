"""Fuzz the decoder, guided by coverage. It needs `pip install atheris`.

Run as `python -m tests.helpers.fuzz_decoder -max_total_time=300`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["mrcourse.boundary", "mrcourse.checks"]):
    from tests.boundary.test_decoding import SAMPLES, encoded, read_or_refuse

if __name__ == "__main__":
    with TemporaryDirectory() as corpus:
        for number, sample in enumerate(SAMPLES):
            Path(corpus, str(number)).write_bytes(encoded(sample))
        atheris.Setup([*sys.argv, corpus], read_or_refuse)
        atheris.Fuzz()
