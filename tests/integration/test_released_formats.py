"""The policies, chart values and stored objects of release 0.1.0 still work, shown with no cluster."""

import json

import jsonpatch
import jsonschema
import pytest
import yaml

from tests.harness import released
from tests.harness.chart import only, render
from tests.harness.commands import Commands
from tests.harness.objects import FILLED
from tests.harness.paths import ROOT
from tests.harness.released import DECLARED, POLICY, RELEASED, UNDECLARED, owners, subject

POLICIES = ["cluster-secret", "copied-certificate", "missing-controller", "owner-hand-over", "recorded",
            "reflector", "shared-binding", "sole-owner", "velero-restore"]


@pytest.fixture
def commands_over(tmp_path):
    return lambda history: Commands(tmp_path, "--objects", released.objects_file(history))


def as_planned(history, report):
    """The history's Secret after the patch that a repair has planned for it."""
    before = subject(released.objects(history))
    (repair,) = [each for each in report["repairs"] if each["object"]["name"] == before["metadata"]["name"]]
    assert repair["state"] == "planned", repair
    return jsonpatch.apply_patch(before, repair["patch"])


def test_every_fixture_is_under_test():
    assert {path.stem for path in RELEASED.glob("objects/*")} == {*DECLARED, *UNDECLARED}
    assert {path.stem for path in RELEASED.glob("policies/*")} == set(POLICIES)


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_is_accepted_by_the_loader_the_schema_and_the_chart(commands_over, name):
    file = RELEASED / f"policies/{name}.yaml"
    policy = yaml.safe_load(file.read_text())
    assert commands_over("by-annotation").audit(policy=file).status == 0
    jsonschema.validate(policy, json.loads((ROOT / "docs/policy.schema.json").read_text()))
    assert yaml.safe_load(only(render({"policy": policy}), "ConfigMap")["data"]["policy.yaml"]) == policy


def test_the_default_values_render_what_today_s_defaults_do():
    image = {"image": {"repository": "localhost/ownerguard"}}
    assert render({**released.values("defaults"), **image}) == render(image)


def test_the_rich_values_reach_their_objects():
    values = released.values("rich")
    objects = render(values)
    pod = only(objects, "Deployment")["spec"]["template"]["spec"]
    for key in ("priorityClassName", "nodeSelector", "tolerations", "affinity", "hostNetwork"):
        assert pod[key] == values[key]
    (container,) = pod["containers"]
    assert container["image"] == "registry.example/ownerguard:0.1.0"
    assert {"--listen=:10260", "--cert-lifetime=720h", "--log-level=debug"} <= set(container["args"])
    assert only(objects, "CronJob")["spec"]["schedule"] == values["repair"]["schedule"]
    assert values["networkPolicy"]["webhookFrom"] in [
        entry.get("from") for entry in only(objects, "NetworkPolicy")["spec"]["ingress"]]


@pytest.mark.parametrize("history", DECLARED)
def test_a_declared_controller_needs_no_repair(commands_over, history):
    commands = commands_over(history)
    assert commands.audit(policy=POLICY).findings == []
    assert commands.repair(policy=POLICY).states == {}


@pytest.mark.parametrize("history", UNDECLARED)
def test_an_undeclared_controller_is_reported_and_its_release_is_planned(commands_over, history):
    commands = commands_over(history)
    name = subject(released.objects(history))["metadata"]["name"]
    assert commands.audit(policy=POLICY).findings == [(name, "wrong-controller")]
    assert owners(as_planned(history, commands.repair(policy=POLICY))) == {}


@pytest.mark.parametrize("history", [*DECLARED, "annotation-removed", "hand-over-pending"])
def test_undo_takes_out_what_was_added_and_puts_back_no_other_owner(commands_over, history):
    undone = as_planned(history, commands_over(history).repair("--undo", policy=POLICY))
    assert owners(undone) == ({"blue": False} if history == "flag-only" else {})
    record = undone["metadata"].get("annotations", {}).get(FILLED)
    if history == "copied-by-reflector":  # It stays marked as a copy, or its copied annotation would count.
        assert (json.loads(record)["copied"], json.loads(record)["uid"]) == (True, "")
    else:
        assert record is None
