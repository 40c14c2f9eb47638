"""A Secret that is filled, over a plain one: real creates by an ordinary user, with the chart installed.

The two differ only in the annotation, and take turns. The chart's registration sends us no plain one.
The target is measured on an etcd that syncs to disk, as every real one does.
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


def _first_fills(plane, owner, count):
    """Each writer is new to the server, so each fill waits for an access review."""
    writers = [Writer(plane, NAMESPACE, ["deployments"], f"writer-{number}") for number in range(count)]
    for writer in writers:
        _create(writer)()  # The API server now has the token in its cache.
    filled, plain = (iter([_create(writer, wanted) for writer in writers]) for wanted in (owner, None))
    seconds = medians({"filled": lambda: next(filled)(), "plain": lambda: next(plain)()}, count)
    return seconds["filled"], seconds["plain"]


def _install(bench, durable):
    plane = bench.control_plane(durable)
    plane.api.create(manifest("v1", "Namespace", None, NAMESPACE))
    plane.api.install_crd(crd("Database"))
    deployment = plane.api.create(workload("Deployment", NAMESPACE, "checkout"))
    writer = Writer(plane, NAMESPACE, ["deployments", "databases"])
    return plane, install_chart(bench, plane), writer, deployment


def measure(bench):
    rounds = bench.scale(500, quick=30)
    plane, server, writer, deployment = _install(bench, durable=True)
    yield ratio_at_most("A filled create through the API server, over a plain one",
                        *_filled_and_plain(server, writer, deployment, rounds), 2.5)
    yield Row("The same for a writer's first fill, with its access review",
              ratio(*_first_fills(plane, deployment, bench.scale(150, quick=10))))

    assert not chart_may_get(plane.api, "example.com", "databases"), "this owner was to be read only by list"
    database = plane.api.create(manifest("example.com/v1", "Database", NAMESPACE, "orders"))
    yield Row("The same for an owner that can be read only by list",
              ratio(*_filled_and_plain(server, writer, database, bench.scale(50, quick=10))))

    _, server, writer, deployment = _install(bench, durable=False)
    yield Row("A filled create over a plain one, if etcd skips fsync",
              ratio(*_filled_and_plain(server, writer, deployment, rounds)))
