"""Plan for many agents on one map, so that no two collide.

Each row of QUERIES is an agent: a Moving AI .scen file, or a CSV of
start_row,start_col,goal_row,goal_col, or for a graph a CSV of start,goal. A Moving AI map has 4
moves here, as in the multi-agent benchmarks.
Exit status: 0 found, 1 no plan, 2 bad input, 3 gave up.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from wayout._core.errors import InputError
from wayout._core.files import check_writable, suffix_of, write_file
from wayout._core.source import Source
from wayout.agents.plan import Plan
from wayout.agents.together import plan_reporting
from wayout.cli import grids, map_queries, maps, options
from wayout.cli.output import exit_status, say, telling_warnings
from wayout.cli.progress import busy
from wayout.formats import plans
from wayout.formats.queries import Question
from wayout.search.budget import Budget
from wayout.search.result import Status

_TABLES = {".json": plans.as_json, ".csv": plans.as_csv}
_PICTURES = ".gif", ".html"


def add_arguments(parser: ArgumentParser) -> None:
    add, count, seconds = parser.add_argument, options.whole_number, options.amount
    map_queries.add_arguments(parser)
    add("--agents", type=count, metavar="N", help="use only the first N rows")
    add("--improve", type=seconds, default=0, metavar="SECONDS", help="look for a cheaper plan")
    add("--optimal", action="store_true", help="find the cheapest plan; for small teams")
    add("--seed", type=count, default=0, metavar="N", help="another seed gives another plan")
    add("--timeout", type=seconds, metavar="SECONDS", help="give up after this long")
    add("--max-memory", type=count, metavar="BYTES", help="give up rather than hold more")
    add("--json", action="store_true", help="print the plan as JSON, and nothing else")
    options.add_outputs(
        parser, "write the plan (.json, .csv), an animation (.gif) or a page (.html)"
    )
    maps.add_map_options(parser, ends=False)


def run(arguments: Namespace) -> int:
    suffixes = [suffix_of(name, [*_TABLES, *_PICTURES]) for name in arguments.output]
    options.refuse_to_overwrite_any(arguments, arguments.map, arguments.queries)
    for name in arguments.output:
        check_writable(name)
    space, source, rows = map_queries.load_with_queries(arguments, moving_ai_moves=4)
    if not set(suffixes) <= set(_TABLES):
        from wayout.lab import plan_pictures  # Pillow is slow to load.

        plan_pictures.require_drawable(space)
    pairs = _pairs(rows, arguments.agents, source)
    if arguments.agent or arguments.radius:
        say("--agent and --radius keep agents clear of walls; to each other they are one cell")
    budget = Budget(None, arguments.timeout, arguments.max_memory)
    with busy("planning") as tell, telling_warnings(), grids.naming(arguments.queries):
        plan = plan_reporting(
            space,
            pairs,
            arguments.improve,
            arguments.optimal,
            arguments.seed,
            budget,
            lambda cost, bound: tell(_cost_in_words(cost, bound)),
        )
    for name, suffix in zip(arguments.output, suffixes, strict=True):
        if suffix in _TABLES:
            write_file(name, _TABLES[suffix](space, plan))
        elif not plan.paths:
            say(f"there is no plan to draw, so {name} is not written")
        elif suffix == ".gif":
            write_file(name, plan_pictures.as_gif(space, plan))
        else:
            write_file(name, plan_pictures.as_page(space, plan, Path(arguments.map).name))
    if arguments.json:
        print(plans.as_json(space, plan).decode(), end="")
    else:
        print(_summary(plan, len(pairs), arguments.optimal))
    return exit_status(plan)


def _pairs(rows: list[Question | InputError], wanted: int | None, source: Source) -> list[Any]:
    """A bad row is an error, since leaving it out would change the other agents' numbers."""
    if wanted is not None and not 0 < wanted <= len(rows):
        raise source.error(f"there are {len(rows):,} rows, so --agents must be from 1 to that")
    pairs = []
    for row in rows[:wanted]:
        if isinstance(row, InputError):
            raise row
        pairs.append((row.start, row.goal))
    return pairs


def _cost_in_words(cost: int, bound: int) -> str:
    excess = (cost - bound) / max(bound, 1)
    return f"cost {cost:,}, which is {excess:.1%} above the lower bound of {bound:,}"


def _summary(plan: Plan, agents: int, is_optimal: bool) -> str:
    if plan.cut_off:
        return f"No plan: agent {plan.cut_off[0]} is cut off from its goal" + (
            f", and so are {len(plan.cut_off) - 1:,} more" * (len(plan.cut_off) > 1)
        )
    if plan.status is Status.NO_PATH:
        return "No plan: the agents cannot get past each other"
    if plan.cost is None or plan.lower_bound is None:
        return "Gave up: raise --timeout or --max-memory, or use fewer agents"
    kind = "A plan" if not is_optimal else "The cheapest plan" if plan else "Gave up, with a plan"
    return (
        f"{kind} for {agents:,} agent{'s' * (agents != 1)}, in {plan.seconds:.3g} s\n"
        f"  {_cost_in_words(plan.cost, plan.lower_bound)}\n"
        f"  the last arrives at time {plan.makespan:,}"
    )
