"""Seeded output, and the paths and counts of named algorithms, are those of the first release."""

import json
from pathlib import Path

import pytest
from answers import ANSWERS, digests

RELEASED = json.loads(Path(__file__).with_name("answers.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answers_are_unchanged(name):
    assert digests(name) == RELEASED[name].split()
