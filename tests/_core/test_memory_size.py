"""The machine's memory is found where there is no `os.sysconf`, as on Windows."""

import os
import sys
from types import SimpleNamespace

from wayout._core.memory import machine_memory


def test_without_sysconf(monkeypatch):
    psutil = SimpleNamespace(virtual_memory=lambda: SimpleNamespace(total=12345))
    monkeypatch.setitem(sys.modules, "psutil", psutil)
    monkeypatch.delattr(os, "sysconf", raising=False)
    assert machine_memory.__wrapped__() == 12345
