"""The time from start to ready, with 100,000 objects in the synthetic API server and with none."""

import contextlib
import functools
import time

from tests.harness.server import Server

from ..cores import server_core
from ..sampling import medians
from ..table import ratio_at_most
from ..workloads import POD_CREATE

OBJECTS = 100_000

# What "the same" allows for: the jitter of starting a process.
TOLERANCE = 1.2


def _is_ready(server):
    with contextlib.suppress(ConnectionError):
        return server.admin.get("/readyz").status == 200


def _seconds_to_ready(server):
    start = time.perf_counter()
    server.start(wait=False)
    try:
        # The harness's own wait backs off, and would round the figure up.
        while not _is_ready(server):
            assert server.process.running and time.perf_counter() < start + 60, f"not ready:\n{server.log()}"
            time.sleep(0.0005)
        seconds = time.perf_counter() - start
        POD_CREATE.verified_answer(server)
        return seconds
    finally:
        server.stop()


def measure(bench):
    starts = {}
    for objects in (0, OBJECTS):
        server = Server(bench.new_directory(), "--kubeconfig", bench.synthetic_cluster(objects).kubeconfig,
                        wrapper=server_core())
        starts[objects] = functools.partial(_seconds_to_ready, server)
    seconds = medians(starts, bench.scale(25, quick=3))
    yield ratio_at_most(f"Start to ready with {OBJECTS:,} objects, over none",
                        seconds[OBJECTS], seconds[0], TOLERANCE)
