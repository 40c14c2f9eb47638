"""How much memory the server may have, and how much it has."""

import re
from pathlib import Path

import yaml

from .chart import CHART

MIB = 2**20


def chart_limit():
    limit = yaml.safe_load((CHART / "values.yaml").read_text())["resources"]["limits"]["memory"]
    return int(limit[:-2]) * {"Mi": MIB, "Gi": 1024 * MIB}[limit[-2:]]


def capped(*limits):
    """A wrapper for Server. The cap is on address space: that needs no root, and is never less than RSS."""
    return ["prlimit", f"--as={chart_limit()}", *limits]


def resident(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+) kB", status)[1]) * 1024
