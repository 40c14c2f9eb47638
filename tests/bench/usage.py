"""The CPU time and memory of a running process, as Linux counts them."""

import re
import time
from pathlib import Path


def cpu_seconds(process):
    """User and system time of all threads, to the nanosecond. The id is what clock_getcpuclockid gives."""
    return time.clock_gettime(~process.pid << 3 | 2)


def _status_bytes(process, field):
    return 1024 * int(re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())[1])


def resident(process):
    return _status_bytes(process, "VmRSS")


def peak_resident(process):
    return _status_bytes(process, "VmHWM")
