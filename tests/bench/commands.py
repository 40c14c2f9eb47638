"""The time and memory that one command of the binary takes."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass

from tests.harness.commands import Report
from tests.harness.paths import binary, program
from tests.harness.process import NO_CLUSTER

from .table import duration, mebibytes


@dataclass
class Outcome:
    report: Report
    seconds: float
    cpu: float
    peak_resident: int

    def __str__(self):
        return f"{duration(self.seconds)}, CPU {duration(self.cpu)}, peak RSS {mebibytes(self.peak_resident)}"

    def expect(self, **counts):
        summary = self.report["summary"]
        assert counts.items() <= summary.items(), f"expected {counts}, and the summary is {summary}"
        return self


def run_command(*arguments, status):
    """Through GNU time, because a direct child's peak RSS starts from that of this process."""
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        result = subprocess.run(
            [program("time"), "--quiet", "--format=%U %S %M", f"--output={usage.name}",
             "timeout", "--foreground", "300", binary(), *map(str, arguments), "-o", "json"],
            stdin=subprocess.DEVNULL, capture_output=True, text=True, env={**os.environ, **NO_CLUSTER})
        seconds = time.perf_counter() - start
        user, system, kibibytes = map(float, usage.read().split())
    assert result.returncode == status, (
        f"{arguments[0]} ended with {result.returncode}: {result.stderr[-1000:]}{result.stdout[-1000:]}")
    return Outcome(Report(result), seconds, user + system, int(1024 * kibibytes))
