"""An object with 1,000 references, where anything quadratic would show."""

import functools

from tests.harness.objects import dangling, reference

from ..load import compare
from ..sampling import medians, timed
from ..table import Row, duration
from ..workbench import OURS
from ..workloads import POD_CREATE, POD_UPDATE, denied

COUNT = 1000


def measure(bench):
    cluster = bench.synthetic_cluster(COUNT)
    owners = cluster.first_generated(COUNT)
    servers = bench.contenders(cluster, owners)
    sound = [reference(owner) for owner in owners]
    for workload in (POD_CREATE.with_references(f"{COUNT:,} new references", sound),
                     POD_UPDATE.with_references(f"One reference added to {COUNT - 1}", sound, sound[1:])):
        costs = compare(bench, {name: (server, workload) for name, server in servers.items()}, seconds=0.5)
        yield Row(f"CPU: {workload.title}",
                  ", ".join(f"{name} {duration(cost.cpu)}" for name, cost in costs.items()))

    gone = [dangling(f"gone-{number}") for number in range(COUNT)]
    missing = POD_CREATE.with_references(f"Denying {COUNT:,} references to missing owners", gone,
                                         is_right=denied("missing-owner"))
    send = timed(functools.partial(missing.send, servers[OURS]), missing.accepts)
    yield Row(missing.name, duration(medians({OURS: send}, bench.scale(5, quick=1))[OURS]))
