"""The latency that the real API server adds to a write: the chart's registration, and Go with no condition.

Each registration covers a namespace of its own, and they take turns at dry runs of the recorded Pod.
"""

import json

from tests.harness.chart import only, render
from tests.harness.objects import dangling, manifest, reference, workload
from tests.harness.webhooks import CONFIGURATIONS, configured

from ..sampling import medians, timed
from ..table import Row, duration
from ..workbench import wait_for_index
from ..workloads import POD_CREATE

NONE, CHART, GO = "none", "chart", "go"
CREATE, STATUS = "Pod create", "Pod status update"
TARGETS = {CREATE: ("less than Go", lambda ours, go: ours < go),
           STATUS: ("at most a quarter of Go", lambda ours, go: ours <= go / 4)}

EVERY_WRITE = {"name": "go.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None",
               "rules": [{"operations": ["CREATE", "UPDATE"], "apiGroups": ["*"], "apiVersions": ["*"],
                          "resources": ["*/*"]}]}
RECORDED_POD = json.loads(POD_CREATE.body)["request"]["object"]


def _pod(namespace, name, owner, without_label=None):
    metadata = RECORDED_POD["metadata"]
    labels = {key: value for key, value in metadata["labels"].items() if key != without_label}
    return {**manifest("v1", "Pod", namespace, name, [owner], labels=labels,
                       annotations=metadata["annotations"]), "spec": RECORDED_POD["spec"]}


def _register(bench, api, namespace, server, path, entries):
    """Fails closed, so that a webhook that cannot be reached does not look fast."""
    here = {"clientConfig": {"url": server.https.url + path, "caBundle": server.authority.bundle()},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "failurePolicy": "Fail"}
    bench.keep(configured(api, CONFIGURATIONS[path], [{**entry, **here} for entry in entries]))


def _writes(api, namespace, owner):
    def dry_run(verb, *arguments):
        return timed(lambda: verb(*arguments, dryRun="All"), lambda reply: not reply.warnings)
    stored = api.create(_pod(namespace, "stored", owner))
    running = {**stored, "status": {**stored["status"], "phase": "Running"}}
    lease = api.create(manifest("coordination.k8s.io/v1", "Lease", namespace, "leader"))
    return {CREATE: dry_run(api.create, _pod(namespace, "new", owner)),
            STATUS: dry_run(api.replace, running, "status"),
            "Pod create, not by a workload controller":
                dry_run(api.create, _pod(namespace, "new", owner, without_label="pod-template-hash")),
            "Pod update": dry_run(api.replace, stored),
            "Lease renewal": dry_run(api.replace, lease)}


def _assert_only_webhooks_deny(api):
    for namespace in (NONE, CHART, GO):
        reply = api.create(_pod(namespace, "orphan", dangling()), dryRun="All", check=False)
        assert reply.ok if namespace == NONE else "missing-owner:" in reply.get("message", ""), reply


def _row(write, seconds):
    ours, go = (seconds[name] - seconds[NONE] for name in (CHART, GO))
    figure = f"{ours * 1e3:+.2f} ms; Go {go * 1e3:+.2f} ms; alone {duration(seconds[NONE])}"
    target, is_met = TARGETS.get(write, ("", lambda *_: None))
    return Row(f"Latency added to a write: {write}", figure, target, is_met(ours, go))


def measure(bench):
    plane = bench.control_plane()
    api, owners = plane.api, {}
    for namespace in (NONE, CHART, GO):
        api.create(manifest("v1", "Namespace", None, namespace))
        owners[namespace] = api.create(workload("ReplicaSet", namespace, "web"))
    server, chart = bench.ownerguard(plane, pinned=False), render({})
    for path, kind in CONFIGURATIONS.items():
        _register(bench, api, CHART, server, path, only(chart, kind)["webhooks"])
    _register(bench, api, GO, bench.go_webhook(owners.values(), pinned=False), "/validate", [EVERY_WRITE])
    _assert_only_webhooks_deny(api)

    writes = {namespace: _writes(api, namespace, reference(owner, controller=True))
              for namespace, owner in owners.items()}
    wait_for_index(server)
    for write in writes[NONE]:
        rounds = bench.scale(800 if write in TARGETS else 300, quick=30)
        yield _row(write, medians({namespace: each[write] for namespace, each in writes.items()}, rounds))
