"""What a review costs a server: TLS 1.3, 16 keep-alive HTTP/1.1 connections, h2load on the other core."""

import functools
import statistics
from typing import NamedTuple

from . import h2load
from .cores import load_core
from .sampling import in_turns, percentile
from .table import duration
from .usage import cpu_seconds

CONNECTIONS = 16


class Cost(NamedTuple):
    """Seconds for one review."""

    cpu: float
    p50: float
    p99: float

    def __str__(self):
        return f"CPU {duration(self.cpu)}, p50 {duration(self.p50)}, p99 {duration(self.p99)}"


def drive(server, workload, count, *flags, connections=CONNECTIONS):
    """Returns h2load's Run, and the server's CPU seconds for each review.

    h2load shows no bodies. So one answer is read in full, and all the others must add up to its length.
    """
    answer = workload.verified_answer(server)
    before = cpu_seconds(server.process)
    run = h2load.post(server.https.url + workload.path, workload.body, count, "--h1",
                      f"--clients={connections}", *flags, wrapper=load_core())
    cpu = cpu_seconds(server.process) - before
    assert run.body_bytes == count * len(answer), f"{workload.name}: some answers were not {answer[:1000]}"
    return run, cpu / count


def _warm_up(server, workload):
    """Returns the reviews served in a second."""
    count = CONNECTIONS
    while True:
        run, _ = drive(server, workload, count)
        seconds = (max(run.starts) - min(run.starts)) / 1e6 + run.latencies[-1]
        if seconds >= 0.1:
            return count / seconds
        count *= 4


def _cost(server, workload, count):
    run, cpu = drive(server, workload, count)
    return Cost(cpu, percentile(run.latencies, 50), percentile(run.latencies, 99))


def compare(bench, entrants, seconds=3):
    """`entrants` maps names to (server, workload). Each gets the median of three runs, taken in turns."""
    seconds, rounds = bench.scale((seconds, 3), quick=(0.2, 1))
    runs = {name: functools.partial(_cost, *entrant, max(CONNECTIONS, round(seconds * _warm_up(*entrant))))
            for name, entrant in entrants.items()}
    return {name: Cost(*map(statistics.median, zip(*costs)))
            for name, costs in in_turns(runs, rounds).items()}
