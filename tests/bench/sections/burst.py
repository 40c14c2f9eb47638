"""A burst of 500 new TLS connections with one review each, as when the API server has restarted."""

import functools
import statistics
import time

from ..load import drive
from ..sampling import in_turns
from ..table import Row, duration
from ..workloads import POD_CREATE

CONNECTIONS = 500


def _burst(server):
    """Returns the seconds until the last answer, h2load's start included, and the CPU for each connection."""
    began = time.time()
    run, cpu = drive(server, POD_CREATE, CONNECTIONS, connections=CONNECTIONS)
    return max(start / 1e6 + latency for start, latency in zip(run.starts, run.latencies)) - began, cpu


def measure(bench):
    servers = bench.contenders(bench.synthetic_cluster())
    bursts = in_turns({name: functools.partial(_burst, server) for name, server in servers.items()},
                      bench.scale(3, quick=1))
    for name, results in bursts.items():
        seconds, cpu = map(statistics.median, zip(*results))
        yield Row(f"{CONNECTIONS} new connections at once: {name}",
                  f"all answered in {duration(seconds)}, CPU {duration(cpu)} each")
