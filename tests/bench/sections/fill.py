"""A Secret that is filled, over a plain one: real creates by an ordinary user, with the chart installed.

The two differ only in the annotation, and take turns. The chart's registration sends us no plain one.
"""

import json

from tests.harness.objects import CONTROLLER, crd, manifest, reference, references, secret, workload

from ..installation import Writer, chart_may_get, install_chart
from ..sampling import medians, timed
from ..table import Row, ratio, ratio_at_most
from ..workbench import wait_for_index

NAMESPACE = "team-a"


def _create(writer, owner=None):
    """Checks what was stored, because the mutating webhook fails open and would then look fast."""
    annotations, expected = {}, []
    if owner:
        group = owner["apiVersion"].rpartition("/")[0]
        annotations = {CONTROLLER: f"{owner['kind']}.{group}/{owner['metadata']['name']}"}
        expected = [reference(owner, controller=True)]
    data = {"username": "checkout", "password": "not-a-real-password"}
    body = json.dumps(secret(NAMESPACE, None, data=data, generateName="database-",
                             annotations=annotations)).encode()
    post = writer.prepared("POST", writer.api.collection_path("v1", "Secret", NAMESPACE))
    return timed(lambda: post(body), lambda response: (
        response.status == 201 and "Warning" not in response.headers
        and references(response.json()) == expected))


def _filled_and_plain(server, writer, owner, rounds):
    creates = {"filled": _create(writer, owner), "plain": _create(writer)}
    medians(creates, 5)  # The first reference to a kind opens connections and starts its list.
    wait_for_index(server)
    seconds = medians(creates, rounds)
    return seconds["filled"], seconds["plain"]


def measure(bench):
    plane = bench.control_plane()
    api = plane.api
    api.create(manifest("v1", "Namespace", None, NAMESPACE))
    api.install_crd(crd("Database"))
    deployment = api.create(workload("Deployment", NAMESPACE, "checkout"))
    database = api.create(manifest("example.com/v1", "Database", NAMESPACE, "orders"))
    writer = Writer(plane, NAMESPACE, ["deployments", "databases"])
    server = install_chart(bench, plane)

    yield ratio_at_most("A filled create through the API server, over a plain one",
                        *_filled_and_plain(server, writer, deployment, bench.scale(500, quick=30)), 2.5)
    assert not chart_may_get(api, "example.com", "databases"), "this owner was to be read only by list"
    yield Row("A filled create whose owner can be read only by list, over a plain one",
              ratio(*_filled_and_plain(server, writer, database, bench.scale(50, quick=10))))
