"""Output shared by the commands: results go to standard output, messages to standard error."""

import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from wayout._core.files import writing

if TYPE_CHECKING:
    from wayout.agents.plan import Plan
    from wayout.search.result import Result

DONE = 0
NO = 1
BAD_INPUT = 2
GAVE_UP = 3
INTERRUPTED = 130

_EXIT_STATUS = {"found": DONE, "no_path": NO, "gave_up": GAVE_UP}


def say(message: str) -> None:
    """Print a message to standard error."""
    print(f"wayout: {message}", file=sys.stderr, flush=True)


@contextmanager
def telling_warnings() -> Iterator[None]:
    """Collect the warnings issued in the block, and print one line for each afterwards."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for warning in caught:
        say(f"warning: {warning.message}")


def text_writer(path: str | None, stack: ExitStack) -> Callable[[str], object]:
    """A function that writes to a file, which is kept if the stack ends well, or else prints."""
    if path in (None, "-"):
        return lambda text: print(text, end="", flush=True)
    file = stack.enter_context(writing(str(path)))
    return lambda text: file.write(text.encode(errors="replace"))


def exit_status(result: "Result | Plan") -> int:
    return _EXIT_STATUS[result.status]


def print_json(result: "Result", **more: object) -> None:
    """Print a result's fields, plus those in `more`, as one JSON object."""
    fields = {
        "status": result.status,
        "found": result.found,
        "cost": result.cost,
        "steps": result.steps,
        "expanded": result.expanded,
        "peak_frontier": result.peak_frontier,
        "seconds": result.seconds,
        "algorithm": result.algorithm,
        "limit": result.limit,
        "path": list(result.path),
    }
    print(json.dumps(fields | more))
