"""The binary and the chart's CEL give the same answer for each case in fixtures/matches.yaml."""

import json

import pytest
import yaml

from tests.harness.objects import crd, manifest, workload
from tests.harness.paths import ROOT
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.chart_recorder", "tests.harness.commands"]

CONTROL_PLANE = {"controllers": None}
TABLE = yaml.safe_load((ROOT / "tests/fixtures/matches.yaml").read_text())
CASES = [pytest.param(section["match"], case, id=f"{section['title']}-{number}")
         for section in TABLE for number, case in enumerate(section["cases"], 1)]

RBAC = "rbac.authorization.k8s.io"
TEMPLATES = {
    "Secret": manifest("v1", "Secret", "team-a", None),
    "ConfigMap": manifest("v1", "ConfigMap", "team-a", None),
    "Namespace": manifest("v1", "Namespace", None, None),
    "ClusterRole": manifest(f"{RBAC}/v1", "ClusterRole", None, None),
    "Lease": manifest("coordination.k8s.io/v1", "Lease", "team-a", None),
    "Deployment": workload("Deployment", "team-a", "a"),
    "Widget": manifest("example.com/v1", "Widget", "team-a", None),
    "Secret.example.com": manifest("example.com/v1", "Secret", "team-a", None)}


@pytest.fixture(scope="module", autouse=True)
def cluster(control_plane):
    """Every writer may do everything here, so that only the match decides."""
    api = control_plane.api
    api.create(manifest("v1", "Namespace", None, "team-a"))
    for kind in ("Widget", "Secret"):
        api.install_crd(crd(kind))
    api.create({**manifest(f"{RBAC}/v1", "ClusterRoleBinding", None, "everyone"),
                "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
                "subjects": [{"kind": "Group", "name": "system:authenticated"}]})
    wait_until(lambda: api.as_user("someone").request("GET", "/api/v1/secrets", check=False).ok, "the role")


def policy_with(match):
    """A Namespace can own every object, whatever its scope."""
    return {"controllers": [{"name": "under-test", "match": match, "owner": "Namespace/default"}]}


def object_of(case):
    metadata = dict(case["object"])
    template = TEMPLATES[metadata.pop("kind", "Secret")]
    if "generateName" not in metadata:
        metadata.setdefault("name", "a")
    return {**template, "metadata": {**template["metadata"], **metadata}}


def writer_of(case):
    """As flags, which kubectl and `check` spell alike."""
    groups = [*case.get("groups", []), "system:authenticated"]
    return [f"--as={case.get('user', 'someone')}", *(f"--as-group={group}" for group in groups)]


@pytest.mark.parametrize("match, case", CASES)
def test_the_binary_fills_what_matches(commands, match, case):
    report = commands.check(object_of(case), flags=writer_of(case), policy=policy_with(match))
    assert (report.status, bool(report.result["patch"])) == (0, case["matches"]), report


@pytest.mark.parametrize("match, case", CASES)
def test_the_chart_sends_what_matches(control_plane, api, calls, match, case):
    obj = object_of(case)
    path = api.collection_path(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace"))

    def create(dryRun):
        control_plane.kubectl("create", f"--raw={path}?dryRun={dryRun}", "--filename=-", *writer_of(case),
                              stdin=json.dumps(obj))
    assert ("sent" in case) == ("why" in case), "a difference needs its reason"
    sent = case.get("sent", case["matches"])
    assert calls(create, policy=policy_with(match)) == (["/mutate"] if sent else [])
