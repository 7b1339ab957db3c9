"""Generates the report's findings from the measured results."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import geometric_mean

from wayout.lab.contenders import Contender, is_textbook
from wayout.lab.experiment import noise
from wayout.lab.experiment.entrants import ERROR, WRONG
from wayout.lab.experiment.tables import as_excess
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.summary import counted, listed
from wayout.search.result import Status

_FAILURES = {WRONG: "answered wrongly", ERROR: "failed", Status.GAVE_UP: "gave up"}


def _names(trial: Trial, rows: Iterable[Row]) -> str:
    return listed(map(trial.title_of, rows))


def _answered(trial: Trial) -> list[Row]:
    return [row for row in trial.rows if row.problem is None]


def _ms(row: Row) -> float:
    return row.ms or 0


def about_maze(trial: Trial) -> Iterator[str]:
    rows = _answered(trial)
    if not trial.is_solvable:
        yield "There is no path."
    elif cheapest := [row for row in rows if not row.excess]:
        yield f"{_names(trial, cheapest)} found a cheapest path, of cost {cheapest[0].cost:.10g}."
    if others := [row for row in rows if row.excess]:
        costs = (
            f"{trial.title_of(row)} paid {row.cost:.10g} ({as_excess(row.excess or 0)})"
            for row in others
        )
        yield f"{listed(costs)}."
    for row in trial.rows:
        if row.problem is not None:
            yield f"{trial.title_of(row)}: {row.problem}."
    yield from _about_work(trial)

    compiled, plain = ([row for row in rows if row.plain_python is kind] for kind in (False, True))
    for group, among in ((compiled, "Compiled code. "), (plain, "Plain Python. ")):
        if len(group) > 1:
            yield among * bool(plain) + _about_times(trial, group)


def _counting(trial: Trial) -> list[Row]:
    """The rows whose expansions are worth comparing. A user's strategy may leave its count at 0."""
    names = {each.name for each in trial.contenders}
    return [
        row
        for row, each in zip(trial.rows, trial.contenders, strict=True)
        if row.problem is None
        and (row.expanded or not each.is_own)
        and not (is_textbook(each) and each.name.rpartition("-")[0] in names)
    ]


def _about_work(trial: Trial) -> Iterator[str]:
    if len(rows := _counting(trial)) < 2:
        return
    fewest, most = (pick(row.expanded or 0 for row in rows) for pick in (min, max))
    if fewest == most:
        yield f"{_names(trial, rows)} each expanded {most:,} cells."
        return
    with_fewest, with_most = (
        _names(trial, (row for row in rows if row.expanded == count)) for count in (fewest, most)
    )
    yield f"{with_fewest} expanded the fewest cells, {fewest:,}; {with_most} the most, {most:,}."


def _about_times(trial: Trial, rows: Sequence[Row]) -> str:
    quickest = min(rows, key=_ms)
    if quickest.ms_stdev is None:
        return "One repeat cannot tell a difference in time from noise."
    slower = [row for row in rows if noise.real_ratio(row, quickest) > 1]
    if not slower:
        return "Their times differ by no more than noise."
    tied, slowest = [row for row in rows if row not in slower], max(slower, key=_ms)
    verb = "was quickest" if len(tied) == 1 else "were quickest, to within noise"
    ratio = noise.real_ratio(slowest, quickest)
    return (
        f"{_names(trial, tied)} {verb}; {trial.title_of(slowest)} took {ratio:.2f} times as long."
    )


def about_algorithms(trials: Sequence[Trial]) -> Iterator[str]:
    for index, contender in enumerate(trials[0].contenders):
        rows = [trial.rows[index] for trial in trials]
        parts = [
            f"{verb} on {count} of {counted(len(rows), 'maze')}"
            for status, verb in _FAILURES.items()
            if (count := [row.status for row in rows].count(status))
        ]
        parts += _costs_of(contender, rows, sum(trial.is_solvable for trial in trials))
        answers = [pair for pair in zip(trials, rows, strict=True) if pair[1].problem is None]
        parts += [*_time_of(answers), *_work_of(answers)]
        yield f"{contender.title} {listed(parts or ['had no maze that could be solved'])}."


def _costs_of(contender: Contender, rows: Sequence[Row], solvable: int) -> Iterator[str]:
    excesses = [row.excess for row in rows if row.excess is not None]
    if contender.name == "theta" and excesses:
        yield f"cut up to {abs(min(excesses)):.1%} off the cheapest path by steps"
    elif excesses:
        worst = f" (at worst {as_excess(max(excesses))})" if max(excesses) > 0 else ""
        cheapest = sum(excess <= 0 for excess in excesses)
        yield f"found a cheapest path in {cheapest} of {counted(solvable, 'solvable maze')}{worst}"


def _time_of(answers: Sequence[tuple[Trial, Row]]) -> Iterator[str]:
    """Plain Python is measured against plain Python, and a kernel against kernels."""
    pairs = []
    for trial, row in answers:
        peers = [other for other in _answered(trial) if other.plain_python is row.plain_python]
        if len(peers) > 1 and row.ms_stdev is not None:
            pairs.append((row, min(peers, key=_ms)))
    if pairs:
        quickest = "each maze's quickest" + " in plain Python" * pairs[0][0].plain_python
        if (ratio := noise.mean_real_ratio(pairs)) > 1:
            yield f"took {ratio - 1:.0%} longer than {quickest}"
        else:
            yield f"was within noise of {quickest}"


def _work_of(answers: Sequence[tuple[Trial, Row]]) -> Iterator[str]:
    ratios = [
        (row.expanded or 1) / min(other.expanded or 1 for other in rivals)
        for trial, row in answers
        if row in (rivals := _counting(trial)) and len(rivals) > 1
    ]
    if ratios:
        more = geometric_mean(ratios) - 1
        if max(ratios) == 1:
            yield "expanded the fewest cells"
        else:
            yield f"expanded {as_excess(more).removeprefix('+')} more cells than the thriftiest"
