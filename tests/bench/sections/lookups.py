"""A live lookup and a fill against the real API server, one at a time, beside a direct read of the owner."""

import functools
from dataclasses import replace

from tests.harness.objects import config_map, manifest, reference, workload

from ..sampling import in_turns, percentile, timed
from ..table import Row, duration
from ..workbench import fill_index
from ..workloads import DENIAL, FILL, POD_CREATE, filled


def measure(bench):
    plane = bench.control_plane()
    api = plane.api
    for namespace in ("team-a", "team-b"):
        api.create(manifest("v1", "Namespace", None, namespace))
    settings = reference(api.create(config_map("team-a", "settings")))
    deployment = api.create(workload("Deployment", "team-a", "checkout"))
    server = bench.ownerguard(plane, pinned=False)

    def read_directly():
        return api.list("v1", "ConfigMap", "team-a", fieldSelector="metadata.name=settings")
    candidates = {"A list by name, without ownerguard": timed(read_directly, lambda items: len(items) == 1)}
    for each in (POD_CREATE.with_references("A review answered from the index", [settings]),
                 DENIAL.with_references("A denial, with its live lookup", [settings]),
                 replace(FILL, name="A fill, with its live lookup and access review",
                         is_right=filled(FILL.body, deployment))):
        fill_index(server, each)
        candidates[each.name] = timed(functools.partial(each.send, server), each.accepts)
    for name, seconds in in_turns(candidates, bench.scale(500, quick=30)).items():
        yield Row(name, f"p50 {duration(percentile(seconds, 50))}, p99 {duration(percentile(seconds, 99))}")
