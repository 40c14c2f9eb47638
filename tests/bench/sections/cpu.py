"""CPU and latency of each recorded review, beside nginx and the Go webhook.

A denial and a fill include ownerguard's requests to the synthetic API server. The Go webhook makes none, and
cannot fill. Latency is at saturation, so it includes the wait behind 15 other connections.
"""

from dataclasses import replace

from ..drawing import draw
from ..load import compare, drive
from ..table import Row, mebibytes, ratio, ratio_at_most
from ..usage import resident
from ..workbench import FLOOR, GO, OURS, fill_index
from ..workloads import CONFIG_MAP, CUSTOM_RESOURCE, DENIAL, FILL, POD_CREATE, POD_UPDATE, untouched

# Shorter where no target depends on the figure.
SECONDS = {POD_CREATE: 3, POD_UPDATE: 1, CONFIG_MAP: 3, CUSTOM_RESOURCE: 1, DENIAL: 1, FILL: 1}


def _costs(bench, servers, workload):
    fill_index(servers[OURS], workload)
    entrants = {name: (server, replace(workload, is_right=untouched) if name == FLOOR else workload)
                for name, server in servers.items() if (name, workload) != (GO, FILL)}
    return compare(bench, entrants, SECONDS[workload])


def _requests_when_indexed(cluster, server):
    count, before = 10_000, cluster.requests()
    assert before > 0, "the list that filled the index was not counted"
    drive(server, POD_CREATE, count)
    requests = cluster.requests() - before
    return Row(f"Requests to the API server for {count:,} reviews whose owner is indexed", str(requests),
               "none", requests == 0)


def measure(bench):
    cluster = bench.synthetic_cluster()
    servers = bench.contenders(cluster)
    yield _requests_when_indexed(cluster, servers[OURS])

    costs = {workload: _costs(bench, servers, workload) for workload in SECONDS}
    pod, large = ({name: cost.cpu for name, cost in costs[each].items()} for each in (POD_CREATE, CONFIG_MAP))
    yield ratio_at_most("CPU per Pod create, over nginx", pod[OURS], pod[FLOOR], 1.25)
    yield Row("CPU per Pod create, below Go", ratio(pod[GO], pod[OURS]), "at least 5x",
              pod[GO] >= 5 * pod[OURS])
    yield Row("CPU per Pod create, nginx itself below Go", ratio(pod[GO], pod[FLOOR]))
    yield ratio_at_most("CPU per 1 MB review, over nginx", large[OURS], large[FLOOR], 2.5)
    for workload, by_server in costs.items():
        for name, cost in by_server.items():
            yield Row(f"{workload.title}: {name}", str(cost))
    for name, server in servers.items():
        yield Row(f"RSS after these reviews: {name}", mebibytes(resident(server.process)))
    if bench.chart:
        bench.chart.write_text(draw({workload.title: by_server for workload, by_server in costs.items()}))
