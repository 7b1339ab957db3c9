"""Generates the report's findings and recommendations from the measured results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import geometric_mean

from wayout.grid import access
from wayout.lab.experiment.tables import as_excess
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.summary import title_of

# These always find a cheapest path. BFS does too where every step costs the same.
_EXACT = ("dijkstra", "astar", "jps", "auto")
_TIE_MARGIN = 0.1  # A relative difference in time below this is treated as noise.


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _names(rows: Iterable[Row]) -> str:
    return _listed(title_of(row.algorithm) for row in rows)


def _has_equal_steps(trial: Trial) -> bool:
    return trial.maze.moves == 4 and access.cost_range_of(trial.maze).uniform


def about_maze(trial: Trial) -> Iterator[str]:
    rows = trial.rows
    if rows[0].cost is None:
        yield "There is no path."
    elif cheapest := [row for row in rows if not row.excess]:
        yield f"{_names(cheapest)} found a cheapest path, of cost {cheapest[0].cost:.10g}."
    if others := [row for row in rows if row.excess]:
        costs = (
            f"{title_of(row.algorithm)} paid {row.cost:.10g} ({as_excess(row.excess or 0)})"
            for row in others
        )
        yield f"{_listed(costs)}."
    if len(rows) == 1:
        return

    fewest, most = (pick(row.expanded for row in rows) for pick in (min, max))
    if fewest == most:
        yield f"Each expanded {most:,} cells."
    else:
        with_fewest, with_most = (
            _names(row for row in rows if row.expanded == count) for count in (fewest, most)
        )
        yield (
            f"{with_fewest} expanded the fewest cells, {fewest:,}; {with_most} the most, {most:,}."
        )

    quickest, slowest = (pick(rows, key=lambda row: row.ms) for pick in (min, max))
    tied = [
        row
        for row in rows
        if row.ms - quickest.ms <= (row.ms_stdev or 0) + (quickest.ms_stdev or 0)
    ]
    if slowest in tied:
        yield "Their times differ by no more than their spread."
    else:
        verb = "was quickest" if len(tied) == 1 else "were quickest, to within their spread"
        ratio = slowest.ms / quickest.ms
        yield f"{_names(tied)} {verb}; {_names([slowest])} took {ratio:.2f} times as long."


def _relative(trials: Sequence[Trial], value_of: Callable[[Row], float]) -> dict[str, float]:
    """Each algorithm's value relative to the best on the same maze, as a geometric mean."""
    return {
        row.algorithm: geometric_mean(
            value_of(trial.rows[index]) / min(map(value_of, trial.rows)) for trial in trials
        )
        for index, row in enumerate(trials[0].rows)
    }


def about_algorithms(trials: Sequence[Trial]) -> Iterator[str]:
    times, work = _relative(trials, lambda row: row.ms), _relative(trials, lambda row: row.expanded)
    for index, algorithm in enumerate(times):
        excesses = [excess for trial in trials if (excess := trial.rows[index].excess) is not None]
        parts = []
        if algorithm == "theta" and excesses:
            parts.append(f"cut up to {abs(min(excesses)):.1%} off the cheapest path by steps")
        elif excesses:
            worst = f" (at worst {as_excess(max(excesses))})" if any(excesses) else ""
            parts.append(
                f"found a cheapest path in {excesses.count(0)} "
                f"of {len(excesses)} solvable mazes{worst}"
            )
        if len(times) > 1:
            parts.append(f"took {times[algorithm] - 1:.0%} longer than each maze's quickest")
            parts.append(f"expanded {work[algorithm] - 1:.0%} more cells than its thriftiest")
        yield f"{title_of(algorithm)} {_listed(parts or ['had no maze that could be solved'])}."


def recommendations(trials: Sequence[Trial]) -> Iterator[str]:
    """For each use case that the mazes cover, the fastest algorithm guaranteed to satisfy it."""
    solvable = [trial for trial in trials if trial.rows[0].cost is not None]
    algorithms = [row.algorithm for row in trials[0].rows]
    for need, mazes, suitable in (
        (
            "For a cheapest path where all steps cost the same",
            list(filter(_has_equal_steps, solvable)),
            ("bfs", *_EXACT),
        ),
        (
            "For a cheapest path where steps differ in cost",
            [t for t in solvable if not _has_equal_steps(t)],
            _EXACT,
        ),
        ("For any path at all", solvable, algorithms),
        (
            "To learn that there is no path",
            [trial for trial in trials if trial.rows[0].cost is None],
            algorithms,
        ),
    ):
        if not mazes:
            continue
        times = _relative(mazes, lambda row: row.ms)
        ranked = sorted((name for name in times if name in suitable), key=times.__getitem__)
        basis = f"{len(mazes)} such maze{'s' * (len(mazes) > 1)}"
        if not ranked:
            yield f"{need}: none of these algorithms is sure to give one; add Dijkstra or A*."
        elif len(ranked) == 1:
            yield f"{need}: {title_of(ranked[0])}, the only one compared that is sure to give it."
        else:
            lead = times[ranked[1]] / times[ranked[0]]
            tied = [
                title_of(name)
                for name in ranked
                if times[name] < (1 + _TIE_MARGIN) * times[ranked[0]]
            ]
            if len(tied) > 1:
                yield f"{need}: {' or '.join(tied)}, within {_TIE_MARGIN:.0%} in time on {basis}."
            else:
                runner_up = title_of(ranked[1])
                yield f"{need}: {tied[0]}. On {basis}, {runner_up} took {lead:.2f} times as long."
    if len(algorithms) > 1:
        peaks = _relative(trials, lambda row: row.peak_frontier)
        least, most = (pick(peaks, key=peaks.__getitem__) for pick in (min, max))
        if peaks[most] > peaks[least]:
            yield (
                f"For the smallest frontier: {title_of(least)}. "
                f"The largest, that of {title_of(most)}, "
                f"was {peaks[most] / peaks[least]:.2f} times as big."
            )
