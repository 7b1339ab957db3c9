"""Each kind of value gives in machine code what it gives in Python, or fails as Python does."""

import random
import re

import pytest
from programs import assert_same_values, program_of
from random_programs import random_snippet
from snippets import RAISING, REFUSED, SNIPPETS

import wayout

# Python 3.12 deprecates ~ on a bool.
pytestmark = pytest.mark.filterwarnings("ignore:Bitwise inversion:DeprecationWarning")


def some_quick(cases, step):
    """Compiling is slow, so only one case in `step` is an ordinary test; the rest are stress."""
    return [
        pytest.param(case, marks=[pytest.mark.stress] * bool(at % step), id=str(at))
        for at, case in enumerate(cases)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["numbers", "strings", "sets"])
def test_the_first_snippet(tmp_path, topic):
    assert_same_values(tmp_path, SNIPPETS[topic][:1])


@pytest.mark.stress
@pytest.mark.parametrize("topic", SNIPPETS)
def test_every_snippet(tmp_path, topic):
    assert_same_values(tmp_path, SNIPPETS[topic])


@pytest.mark.stress
@pytest.mark.parametrize("seed", range(8))
def test_random_programs(tmp_path, seed):
    rng = random.Random(seed)
    assert_same_values(tmp_path, [random_snippet(rng) for _ in range(4)])


@pytest.mark.parametrize("snippet", some_quick(RAISING, 8))
def test_it_raises_what_python_raises(tmp_path, snippet):
    moves = program_of(tmp_path, [snippet]).moves
    compiled, errors = wayout.compiled(moves), 0
    for start in [(n, None) for n in range(8)]:
        try:
            expected = dict(wayout.distances(moves, start))
        except Exception as error:
            errors += 1
            with pytest.raises(type(error)):
                wayout.distances(compiled, start)
        else:
            assert dict(wayout.distances(compiled, start)) == expected
    assert errors


@pytest.mark.parametrize(("snippet", "words", "rewrite"), REFUSED)
def test_a_refusal_gives_the_line_and_a_cure(tmp_path, snippet, words, rewrite):
    moves = program_of(tmp_path, [f"{snippet}"]).moves
    with pytest.raises(wayout.InputError, match=re.escape(words)) as caught:
        wayout.distances(wayout.compiled(moves), (1, None))
    problem, line = str(caught.value).splitlines()
    assert re.search(r"program_\d+\.py, line \d+: cannot compile case_0", problem)
    assert line.strip().removeprefix("return ") in snippet


@pytest.mark.stress
def test_each_cure_works(tmp_path):
    assert_same_values(tmp_path, [rewrite for *_, rewrite in REFUSED])
