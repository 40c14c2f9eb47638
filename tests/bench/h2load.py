"""Posting one body many times with h2load."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.harness.paths import program

# One of TLS 1.3, and the same for every server.
CIPHER = "TLS_AES_128_GCM_SHA256"


@dataclass
class Run:
    """`starts` are microseconds since the epoch, and `latencies` the seconds that those requests took."""

    body_bytes: int
    starts: list
    latencies: list


def post(url, body, count, *flags, wrapper=()):
    """Fails unless every request gets a 2xx."""
    with tempfile.TemporaryDirectory() as directory:
        body_file, log = Path(directory, "body"), Path(directory, "log")
        body_file.write_bytes(body)
        result = subprocess.run(
            [*wrapper, program("h2load"), f"--requests={count}", f"--data={body_file}", f"--log-file={log}",
             "--header=Content-Type: application/json", *flags, url],
            capture_output=True, text=True, timeout=300)
        report = result.stdout + result.stderr
        assert f"status codes: {count} 2xx" in report and CIPHER in report, f"h2load says:\n{report}"
        columns = log.read_text().split()
    return Run(int(re.search(r"\((\d+)\) data", report)[1]), [int(start) for start in columns[::3]],
               [int(microseconds) / 1e6 for microseconds in columns[2::3]])
