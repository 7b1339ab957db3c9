"""Runs the first release's tests, examples and doc snippets against the installed wayout.

It fails if any of them fails that is not listed here with its reason.
"""

import io
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "070d724"
ROOT = Path(__file__).parents[2]
PARTS = ["README.md", "docs", "examples", "tests", "conftest.py", "pyproject.toml"]

# The tests import a few private modules, which have moved.
RENAMED = {
    "from wayout._core import jit": "from wayout import _jit as jit",
    "from wayout.formats import loading": "from wayout.formats import loader as loading",
    "wayout.formats.loading": "wayout.formats.loader",
    "from wayout.search.machine import adapters": "adapters = None",
    'jit.interpreted(request.param == "interpreted")': (
        'jit.interpreted() if request.param == "interpreted" else jit.machine_code_only()'
    ),
}
OF_PRIVATE_CODE = [
    "tests/_core",
    "tests/cli/test_cluster.py",
    "tests/lab/test_findings.py",
    "tests/lab/test_game.py",
    "tests/lab/web",
    "tests/release",
]
EXPECTED_TO_DIFFER = {
    "It reads private names": [
        "grid/test_clearance.py::test_a_radius_on_oblong_cells",
        "grid/test_engines.py::test_whichever_wins_the_trial_is_kept",
        "grid/test_engines.py::test_a_jump_table_is_built_over_several_calls_that_time_out",
        "lab/test_exports.py::test_a_surface_lies_where_its_map_does",
        "search/machine/test_compiled.py::test_each_function_is_compiled_once",
    ],
    "What was refused now works, or the refusal has other words": [
        "cli/test_lab_commands.py::test_bad_input[words3",
        "formats/test_images.py::test_ros_origin_and_yaw",
        "formats/test_tiled_and_rasters.py::test_refusals",
        "grid/test_any_angle.py::test_what_does_not_fit_is_refused",
        "grid/test_inputs.py::test_bad_grids[costs5",
        "search/machine/test_compiled.py::test_what_cannot_be_compiled_gets_a_short_message",
        "search/machine/test_compiled.py::test_what_is_not_a_plain_function_or_a_state_of_ints",
    ],
    "There is a new warning, which the tests make an error": [
        "formats/test_drawn.py::test_readings[1,1,1,1,1/1,S,0,E,1/,,,,",
        "rules/test_policy_texts.py::test_classes[allowed: [-a-c]",
        "rules/test_policy_texts.py::test_classes[allowed: [a-c]",
    ],
    "It allows no new JSON field": ["cli/test_solve_command.py::test_json"],
    "It expects the first version number": ["cli/test_solve_command.py::test_help_and_version"],
    "It waits for compiling that is no longer needed": [
        "cli/test_solve_command.py::test_a_large_job_says_once_that_it_compiles",
        "cli/test_solve_command.py::test_ctrl_c_while_compiling",
    ],
}


def unpack_release(folder):
    command = ["git", "-C", ROOT, "archive", RELEASE, *PARTS]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    for file in folder.rglob("*.py"):
        source = file.read_text("utf-8")
        for old, new in RENAMED.items():
            source = source.replace(old, new)
        file.write_text(source, "utf-8")


def main():
    options = [f"--ignore={path}" for path in OF_PRIVATE_CODE]
    options += [
        f"--deselect=tests/{name}" for names in EXPECTED_TO_DIFFER.values() for name in names
    ]
    with TemporaryDirectory() as folder:
        unpack_release(Path(folder))
        command = [sys.executable, "-m", "pytest", "-q", *options, "README.md", "docs", "tests"]
        return subprocess.run(command, cwd=folder, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
