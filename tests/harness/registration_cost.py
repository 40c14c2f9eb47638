"""Prints the latency that the chart's registration adds to a write, beside two simpler registrations.

    /usr/bin/python3 -m tests.harness.registration_cost

Each registration covers a namespace of its own, and they take turns, so that noise falls on all alike.
"""

import contextlib
import random
import statistics
import tempfile
import time

from .chart import only, render
from .control_plane import ControlPlane
from .objects import manifest, reference, workload
from .server import Server
from .webhooks import configured

KIND = "ValidatingWebhookConfiguration"
ROUNDS = 1000


def registrations():
    chart = only(render({}), KIND)["webhooks"]
    update = chart[-1]
    everything = {**update, "rules": [{"operations": ["CREATE", "UPDATE"], "apiGroups": ["*"],
                                       "apiVersions": ["*"], "resources": ["*/*"]}]}
    return {"none": [], "no-condition": [{**everything, "matchConditions": []}],
            "one-condition": [everything], "chart": chart}


def writes(api, namespace):
    """Dry runs, by name. The Pod has two containers, each with ten variables."""
    owner = reference(api.create(workload("ReplicaSet", namespace, "web")), controller=True)
    env = [{"name": f"SETTING_{number}", "value": "x" * 20} for number in range(10)]
    containers = [{"name": name, "image": "registry.example/app:1", "env": env} for name in ("app", "proxy")]

    def pod(name, **labels):
        return {**manifest("v1", "Pod", namespace, name, [owner], labels=labels),
                "spec": {"containers": containers}}
    labelled, other, stored = pod("new", **{"pod-template-hash": "a"}), pod("new"), api.create(pod("old"))
    lease = api.create(manifest("coordination.k8s.io/v1", "Lease", namespace, "leader"))
    return {"create a Deployment's Pod": lambda: api.create(labelled, dryRun="All"),
            "create another owned Pod": lambda: api.create(other, dryRun="All"),
            "update a Pod's status": lambda: api.replace(stored, "status", dryRun="All"),
            "update a Pod": lambda: api.replace(stored, dryRun="All"),
            "renew a Lease": lambda: api.replace(lease, dryRun="All")}


def median_milliseconds(candidates):
    samples = {name: [] for name in candidates}
    for _ in range(ROUNDS):
        for name in random.sample(list(candidates), len(candidates)):
            start = time.perf_counter()
            candidates[name]()
            samples[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(times) for name, times in samples.items()}


def main(stack):
    directory = stack.enter_context(tempfile.TemporaryDirectory())
    plane = stack.enter_context(ControlPlane(directory, ["--disable-admission-plugins=ServiceAccount"], None))
    server = stack.enter_context(Server(f"{directory}/server", "--kubeconfig", plane.kubeconfig))
    client = {"url": f"{server.https.url}/validate", "caBundle": server.authority.bundle()}
    prepared = {}
    for name, entries in registrations().items():
        plane.api.create(manifest("v1", "Namespace", None, name))
        ours = {"clientConfig": client, "failurePolicy": "Fail",
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}}
        if entries:
            stack.enter_context(configured(plane.api, KIND, [{**entry, **ours} for entry in entries]))
        prepared[name] = writes(plane.api, name)
    for write in prepared["none"]:
        medians = median_milliseconds({name: each[write] for name, each in prepared.items()})
        alone = medians.pop("none")
        print(f"{write:26} {alone:.2f} ms", *(f"  {name} {ms - alone:+.2f}" for name, ms in medians.items()))


if __name__ == "__main__":
    with contextlib.ExitStack() as cleanup:
        main(cleanup)
