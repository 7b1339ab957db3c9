"""For each need that the mazes cover, the quickest algorithm that is sure to meet it."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from wayout.grid import access
from wayout.lab.contenders import Contender, is_textbook
from wayout.lab.experiment import noise
from wayout.lab.experiment.trials import Trial
from wayout.lab.summary import counted, listed

# These always find a cheapest path. BFS does too where every step costs the same.
_EXACT = ("dijkstra", "astar", "jps", "auto", "bidirectional", "idastar")


def _has_equal_steps(trial: Trial) -> bool:
    maze = trial.maze
    lengths = access.lattice_of(maze).lengths(maze.cell_size)
    is_level = maze.elevation is None and not (maze.links or maze.turn_cost)
    has_one_length = bool(lengths.min() == lengths.max()) or maze.hex is not None
    is_flat = maze.transform is None or maze.cell_size == (1, 1)  # A degree's length varies.
    return is_level and has_one_length and is_flat and access.cost_range_of(maze).uniform


def _is_complete(contender: Contender) -> bool:
    """Whether it is known to find a path if there is one. Right answers do not prove that."""
    return not (contender.is_own or is_textbook(contender) or contender.name.startswith("beam"))


def recommendations(trials: Sequence[Trial]) -> Iterator[str]:
    contenders = trials[0].contenders
    complete = [index for index, each in enumerate(contenders) if _is_complete(each)]
    exact = [index for index in complete if contenders[index].name in _EXACT]
    by_moves = [index for index in complete if contenders[index].name in ("bfs", *_EXACT)]
    solvable = [trial for trial in trials if trial.is_solvable]
    for need, mazes, suitable in (
        (
            "For a cheapest path where all steps cost the same",
            [trial for trial in solvable if _has_equal_steps(trial)],
            by_moves,
        ),
        (
            "For a cheapest path where steps differ in cost",
            [trial for trial in solvable if not _has_equal_steps(trial)],
            exact,
        ),
        ("For any path at all", solvable, complete),
        ("To learn that there is no path", [t for t in trials if not t.is_solvable], complete),
    ):
        if mazes:
            yield f"{need}: {_quickest(mazes, _never_failing(mazes, suitable))}."
    yield from _smallest_frontier(trials, _never_failing(trials, complete))
    if own := [each.title for each in contenders if each.is_own]:
        yield (
            f"{listed(own)} {'is' if len(own) == 1 else 'are'} left out of these, since a few "
            "mazes cannot show that a strategy is always right."
        )


def _never_failing(trials: Sequence[Trial], indexes: Sequence[int]) -> list[int]:
    return [index for index in indexes if not any(trial.rows[index].problem for trial in trials)]


def _quickest(trials: Sequence[Trial], indexes: Sequence[int]) -> str:
    titles = [each.title for each in trials[0].contenders]
    if not indexes:
        return "none of these algorithms is sure to do it; add Dijkstra or A*"
    if len(indexes) == 1:
        return f"{titles[indexes[0]]}, the only one compared that is sure to do it"
    best = min(indexes, key=lambda at: geometric_mean(trial.rows[at].ms or 1 for trial in trials))
    ratios = {
        index: noise.mean_real_ratio((trial.rows[index], trial.rows[best]) for trial in trials)
        for index in indexes
    }
    tied = listed((titles[index] for index in indexes if ratios[index] <= 1), "or")
    slower = [index for index in indexes if ratios[index] > 1]
    basis = counted(len(trials), "such maze")
    if trials[0].rows[best].ms_stdev is None:
        return f"{tied}. One repeat cannot tell which is quickest"
    if not slower:
        return f"{tied}. On {basis}, none is quicker overall by more than noise"
    runner_up = min(slower, key=ratios.__getitem__)
    return f"{tied}. On {basis}, {titles[runner_up]} took {ratios[runner_up]:.2f} times as long"


def _smallest_frontier(trials: Sequence[Trial], indexes: Sequence[int]) -> Iterator[str]:
    titles = [each.title for each in trials[0].contenders]
    peaks = {
        index: geometric_mean(trial.rows[index].peak_frontier or 1 for trial in trials)
        for index in indexes
    }
    least = min(peaks.values(), default=1)
    smallest = [titles[index] for index in peaks if peaks[index] <= (1 + noise.MARGIN) * least]
    if len(smallest) < len(peaks):
        most = max(peaks, key=peaks.__getitem__)
        yield (
            f"For the smallest frontier: {listed(smallest, 'or')}. "
            f"The largest, that of {titles[most]}, was {peaks[most] / least:.2f} times as big."
        )
