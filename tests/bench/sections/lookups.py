"""Denials and a fill, one review at a time, beside a GET of the real API server from the same client.

The server runs as the chart installs it. The reviews and the GET are an ordinary user's.
"""

import functools
from dataclasses import replace

from tests.harness.objects import config_map, dangling, manifest, reference, workload

from ..installation import Writer, install_chart
from ..other_writes import Lease
from ..sampling import in_turns, percentile, timed
from ..table import Row, duration, ratio_at_most
from ..workbench import fill_index
from ..workloads import DENIAL, FILL, POD_CREATE, denied, filled

GET, LIST = "A GET, without ownerguard", "A list by name, without ownerguard"


def _after_a_write(lease, candidate):
    """Several samples fit between two of the steady writes, and all but the first would find no news."""
    def run():
        lease.renew()
        return candidate()
    return run


def measure(bench):
    plane = bench.control_plane()
    api = plane.api
    for namespace in ("team-a", "team-b"):
        api.create(manifest("v1", "Namespace", None, namespace))
    settings = api.create(config_map("team-a", "settings"))
    deployment = api.create(workload("Deployment", "team-a", "checkout"))
    writer = Writer(plane, "team-a", ["configmaps", "deployments"])
    server = install_chart(bench, plane)

    denials = [DENIAL.with_references("A cross-namespace-owner denial", [reference(settings)]),
               DENIAL.with_references("A missing-owner denial", [dangling()],
                                      is_right=denied("missing-owner"))]
    reviews = [POD_CREATE.with_references("A review answered from the index", [reference(settings)]),
               *denials,
               replace(FILL, name="A fill, with its live lookup and access review",
                       is_right=filled(FILL.body, deployment))]
    candidates = {GET: timed(writer.prepared("GET", api.path(settings)), lambda reply: reply.status == 200)}
    for each in (review.written_by(writer.user_info) for review in reviews):
        fill_index(server, each)
        candidates[each.name] = timed(functools.partial(each.send, server), each.accepts)
    by_name = timed(lambda: api.list("v1", "ConfigMap", "team-a", fieldSelector="metadata.name=settings"),
                    lambda items: len(items) == 1)

    lease = Lease(api, "between-samples")
    samples = in_turns({name: _after_a_write(lease, candidate) for name, candidate in candidates.items()},
                       bench.scale(500, quick=30))
    # It goes apart from the others, which would find the cores asleep after each of its long waits.
    samples |= in_turns({LIST: _after_a_write(lease, by_name)}, bench.scale(50, quick=10))

    for denial in denials:
        yield ratio_at_most(f"{denial.name}, over a GET",
                            percentile(samples[denial.name], 50), percentile(samples[GET], 50), 2)
    for name, seconds in samples.items():
        yield Row(name, f"p50 {duration(percentile(seconds, 50))}, p99 {duration(percentile(seconds, 99))}")
