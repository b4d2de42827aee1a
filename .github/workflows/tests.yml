name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  # What a student uses, on every system. The other tests need POSIX signals or Linux's sandbox.
  student:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python start.py --no-launch
      - run: >-
          python start.py test notebooks tests/notebooks/test_banks.py tests/checks
          tests/boundary/test_child.py tests/boundary/test_decoding.py tests/grading
          tests/datasets/test_flights.py tests/display tests/engine/test_records.py
          tests/summary tests/study/test_workspace.py

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # Debian has Chromium as an ordinary package, and bubblewrap needs to make namespaces.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
