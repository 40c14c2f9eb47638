"""Memory with 100,000 and 1,000,000 owners, and what a full index does to the cost of a review.

The owners come from the synthetic API server. h2load repeats one review, so its owner stays in the CPU cache.
"""

from ..load import compare, drive
from ..table import Row, duration, mebibytes, memory_at_most, ratio_at_most
from ..usage import peak_resident, resident
from ..workbench import fill_index
from ..workloads import POD_CREATE


def _in_use(bench, owners):
    cluster = bench.synthetic_cluster(owners)
    server = bench.indexed_ownerguard(cluster)
    drive(server, POD_CREATE, 1000)
    return cluster, server


def _relist(cluster, server):
    """Returns the seconds that it took."""
    span = cluster.relist()
    fill_index(server, POD_CREATE)
    assert server.metric("ownerguard_index_objects") == cluster.generated + 1, "the relist lost owners"
    return len(span) / 1e6


def _large(bench):
    owners, relists = bench.scale(100_000, quick=10_000), 3
    cluster, server = _in_use(bench, owners)
    yield memory_at_most(f"RSS with {owners:,} owners", resident(server.process), 32)
    for _ in range(relists):
        _relist(cluster, server)
    yield memory_at_most(f"RSS with {owners:,} owners, peak of a relist", peak_resident(server.process), 64)
    yield memory_at_most(f"RSS with {owners:,} owners, after {relists} relists", resident(server.process), 32)


def _huge(bench):
    owners = bench.scale(1_000_000, quick=30_000)
    cluster, server = _in_use(bench, owners)
    yield memory_at_most(f"RSS with {owners:,} owners", resident(server.process), 200)
    _, small = _in_use(bench, 1000)
    costs = compare(bench, {"huge": (server, POD_CREATE), "small": (small, POD_CREATE)})
    yield ratio_at_most(f"CPU per Pod create with {owners:,} owners, over 1,000",
                        costs["huge"].cpu, costs["small"].cpu, 1.2)
    seconds = _relist(cluster, server)
    yield Row(f"A relist of {owners:,} owners",
              f"{duration(seconds)}, peak RSS {mebibytes(peak_resident(server.process))}")


def measure(bench):
    yield from _large(bench)
    yield from _huge(bench)
