"""The build hook that puts the commonest kernels in the wheel, already compiled.

The code is only cached data, so the wheel stays pure Python. On another processor or version of
Python it is ignored, and so is a failure here: kernels are then compiled when they are first used.
Set WAYOUT_NO_PRECOMPILED=1 to build without it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "wayout/_jit/precompiled"


class PrecompileHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        needed = ("numba", "llvmlite", "numpy")
        return [each for each in self.metadata.core.dependencies if each.startswith(needed)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if os.environ.get("WAYOUT_NO_PRECOMPILED"):
            return
        source, is_editable = Path(self.root, "src"), version == "editable"
        for file in self._compile(source, keeps_existing=is_editable):
            if is_editable:
                (source / FOLDER).mkdir(exist_ok=True)
                shutil.copy(file, source / FOLDER)
            else:
                build_data["force_include"][str(file)] = f"{FOLDER}/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _compile(self, source: Path, keeps_existing: bool) -> list[Path]:
        """Run two compilers at once, with an empty cache, and list the files that they write."""
        environment = os.environ | {
            "NUMBA_CACHE_DIR": self._scratch.name,
            "NUMBA_BOUNDSCHECK": "0",
            "WAYOUT_NO_PRECOMPILED": "" if keeps_existing else "1",
        }
        command = [sys.executable, "-m", "wayout.warmup.commonest"]
        compilers = [
            subprocess.Popen([*command, moves], cwd=source, env=environment) for moves in "48"
        ]
        statuses = [compiler.wait() for compiler in compilers]
        if any(statuses):
            self.app.display_warning("some kernels were not precompiled; they compile on first use")
        return sorted(Path(self._scratch.name).rglob("*.kernel"))
