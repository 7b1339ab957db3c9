"""The fuzzer's seeds are sound, and a seeded run of cheap mutations finds no stray exception."""

import random

import fuzzing
import pytest

import wayout

SEEDS = [
    (number, parse, seed)
    for number, parse in enumerate(fuzzing.SEEDS)
    for seed in fuzzing.SEEDS[parse]
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("number", "parse", "seed"), SEEDS, ids=range(len(SEEDS)))
def test_a_seed_parses_and_its_mutants_raise_only_our_errors(number, parse, seed):
    data, rng = fuzzing.as_bytes(seed), random.Random(0)
    parse(data)
    for _ in range(100):
        cut, word = rng.randrange(len(data)), rng.choice(fuzzing.WORDS.split()).encode()
        fuzzing.try_one(bytes([number]) + data[:cut] + word + data[cut + rng.randrange(4) :])


def test_a_workbook_that_lacks_a_cells_fill():
    styles = fuzzing.STYLES.replace('fillId="1"', 'fillId="9"')
    sheet = f'<sheetData><row><c s="1"/><c/></row></sheetData>\f{styles}'
    with pytest.raises(wayout.InputError, match="not a sound Excel workbook"):
        fuzzing.workbook(sheet.encode())
