"""Keeping the server under test on one core, and whatever drives it on another."""

import os
import subprocess
from pathlib import Path


def _pinned(position):
    """A prefix for a command."""
    cores = sorted(os.sched_getaffinity(0))
    assert len(cores) >= 2, "this needs two cores: one for the server and one for the load"
    return ["taskset", "--cpu-list", str(cores[position])]


def server_core():
    return _pinned(0)


def load_core():
    return _pinned(-1)


def give_way(process):
    """From now on it runs only when nothing else wants its core."""
    subprocess.run(["chrt", "--idle", "--all-tasks", "--pid", "0", str(process.pid)], check=True)
    # Where Linux shares a core out by session, a policy counts only within one, and the process has its own.
    session = Path(f"/proc/{process.pid}/autogroup")
    if session.exists():
        session.write_text("19")
