"""These tests fail when a library changes a name that a class patches or overrides."""

import subprocess
import sys

import pytest

from mrcourse.classroom import formgrader, hooks


def test_jsonschema_still_does_without_its_parser_of_iris():
    code = """
import sys, mrcourse, jsonschema
print("lark" in sys.modules, "iri" in jsonschema.FormatChecker.checkers)
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"False"]


@pytest.mark.parametrize(
    "ours",
    [
        formgrader.MarkingPage,
        formgrader.SubmissionList,
        formgrader._Api,
        hooks.CollectEveryAttempt,
        hooks.ReleaseAddressedFeedback,
    ],
)
def test_nbgrader_still_has_each_method_that_we_override(ours):
    public = {name for name in vars(ours) if not name.startswith("_")}
    assert public
    assert public <= set(dir(ours.__base__))
