"""The 99th percentile at 1,000 reviews a second: undisturbed, during a relist, beside stalled lookups.

h2load waits for an answer before it reuses a connection, which would hide most victims of a pause. So it gets
100 connections that start 1 ms apart, and each sends every 100 ms.
"""

import functools
from concurrent.futures import ThreadPoolExecutor

from tests.harness.objects import dangling

from ..cores import give_way
from ..load import drive
from ..sampling import medians, percentile
from ..table import ratio_at_most
from ..workloads import POD_CREATE

OWNERS, RATE, CONNECTIONS, STALLED_AT_ONCE = 100_000, 1000, 100, 4
STALLED = POD_CREATE.with_references("Stalled", [dangling(apiVersion="example.com/v1", kind="Stall")])


def _paced(server, seconds):
    run, _ = drive(server, POD_CREATE, RATE * seconds, f"--rps={RATE // CONNECTIONS}", "--rate=1",
                   f"--rate-period={1000 // RATE}ms", connections=CONNECTIONS)
    return run


def _disturbed(load, disturb, at_once=1):
    """Repeats `disturb` for as long as the load runs. Returns the run, and what `disturb` returned."""
    with ThreadPoolExecutor(1 + at_once) as pool:
        running = pool.submit(load)

        def repeat():
            results = []
            while not running.done():
                results.append(disturb())
            return results
        repeaters = [pool.submit(repeat) for _ in range(at_once)]
        return running.result(), [result for repeater in repeaters for result in repeater.result()]


def _undisturbed(load, _cluster, _server):
    return load().latencies


def _during_relists(load, cluster, _server):
    """Only reviews that are sent while a list is under way count."""
    run, spans = _disturbed(load, cluster.relist)
    return [latency for start, latency in zip(run.starts, run.latencies)
            if any(start in span for span in spans)]


def _beside_stalls(load, _cluster, server):
    run, statuses = _disturbed(load, lambda: STALLED.send(server).status, STALLED_AT_ONCE)
    assert set(statuses) == {503}, f"stalled lookups were answered with {set(statuses)}"
    return run.latencies


def _p99(bench, condition):
    """Of a new server, because one whose watch keeps expiring waits ever longer before it lists."""
    cluster = bench.synthetic_cluster(OWNERS)
    server = bench.indexed_ownerguard(cluster)
    give_way(cluster.process)  # It shares h2load's core, and would hold up the stopwatch by milliseconds.
    latencies = condition(functools.partial(_paced, server, bench.scale(4, quick=2)), cluster, server)
    assert len(latencies) >= 100, f"{len(latencies)} reviews are too few for a 99th percentile"
    return percentile(latencies, 99)


def measure(bench):
    conditions = {"undisturbed": _undisturbed, f"during a relist of {OWNERS:,}": _during_relists,
                  "beside stalled lookups": _beside_stalls}
    p99 = medians({name: functools.partial(_p99, bench, condition) for name, condition in conditions.items()},
                  bench.scale(3, quick=1))
    undisturbed = p99.pop("undisturbed")
    for disturbance, latency in p99.items():
        yield ratio_at_most(f"p99 at {RATE:,} a second {disturbance}, over undisturbed",
                            latency, undisturbed, 5)
