"""Objects that release 0.1.0 stored, under today's chart with that release's values, and a real collector."""

import json

import pytest

from tests.harness import released
from tests.harness.assertions import assert_clean
from tests.harness.chart import Release
from tests.harness.objects import (CONTROLLER, COPIED_FROM, FILLED, config_map, dangling, labelled, manifest,
                                   reference, references, secret)
from tests.harness.released import DECLARED, POLICY, UNDECLARED, owners
from tests.harness.replicas import Replicas
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands"]

CONTROL_PLANE = {"controllers": "garbagecollector"}
EXEMPTING_LABEL = "openshift.io/run-level"


@pytest.fixture(scope="module", autouse=True)
def installed(control_plane, tmp_path_factory):
    release = Release(control_plane)
    release.install(released.values("rich"))
    with Replicas(release, tmp_path_factory.mktemp("replicas")) as replicas:
        replicas.start()
        replicas.wait_until_trusted()
        yield


@pytest.fixture
def restore(api):
    """restore(history) returns its Secret, stored while the chart's registration exempts the namespace."""
    def store(history):
        exempt = api.create(manifest("v1", "Namespace", None, None, generateName="released-here-",
                                     labels={EXEMPTING_LABEL: "0"}))
        namespace = exempt["metadata"]["name"]
        stored = released.restore(api, history, namespace)
        api.patch(exempt, labelled(**{EXEMPTING_LABEL: None}))
        unsound = secret(namespace, "unsound", [dangling()])
        wait_until(lambda: api.create(unsound, dryRun="All", check=False).code == 403, "writes to be judged")
        return released.subject(stored)
    return store


@pytest.fixture
def assert_survives(control_plane, api):
    """Deletes both of the history's owners, and gives the collector its chance at the Secret."""
    def check(dependent):
        for name in ("blue", "green"):
            api.delete(beside(dependent, name))
        control_plane.wait_for_collector()
        assert owners(api.get(dependent)) == {}
    return check


def namespace_of(obj):
    return obj["metadata"]["namespace"]


def beside(obj, name):
    return config_map(namespace_of(obj), name)


def annotated(annotations):
    return {"metadata": {"annotations": annotations}}


def record(obj):
    return obj["metadata"].get("annotations", {}).get(FILLED)


@pytest.mark.parametrize("history, owner", DECLARED.items())
def test_a_declared_controller_stays_with_its_record_and_collects_the_object(api, restore, history, owner):
    dependent = restore(history)
    edited = api.patch(dependent, labelled(edited="yes"))
    assert references(edited) == references(dependent)
    if history == "generate-name":
        assert f'"name":"{dependent["metadata"]["name"]}"' in record(edited)
    else:
        assert record(edited) == record(dependent)
    api.delete(beside(dependent, owner))
    api.wait_gone(dependent)


@pytest.mark.parametrize("history, withdrawal", [
    ("by-annotation", annotated({CONTROLLER: None})),
    ("by-annotation", annotated(None)),
    ("by-annotation", annotated({CONTROLLER: "none"})),
    ("by-annotation", annotated({CONTROLLER: "ConfigMap/not-yet"})),
    ("by-annotation", annotated({"helm.sh/resource-policy": "keep"})),
    ("by-rule", labelled(parent=None)),
    ("by-rule", labelled(parent="not-yet")),
    ("moved", annotated({CONTROLLER: None})),
    ("replaced", annotated({"example.com/taken-by": None})),
    ("generate-name", annotated({CONTROLLER: None})),
    ("copied-from", annotated({COPIED_FROM: None})),
    ("copied-by-reflector", annotated({"reflector.v1.k8s.emberstack.com/reflects": None})),
], ids=lambda value: value if isinstance(value, str) else json.dumps(value["metadata"]))
def test_withdrawing_the_declaration_releases_the_object(api, restore, assert_survives, history, withdrawal):
    dependent = api.patch(restore(history), withdrawal)
    assert owners(dependent) == {}
    assert_survives(dependent)


def test_the_writer_that_a_rule_names_can_withdraw_its_declaration(api, restore, assert_survives):
    dependent = restore("by-rule-with-users")
    api.grant("operator", ["*"], ["secrets", "configmaps"], namespace_of(dependent))
    assert owners(api.as_user("operator").patch(dependent, labelled(**{"operated-by": None}))) == {}
    assert_survives(dependent)


def test_withdrawing_takes_only_the_flag_from_an_owner_that_the_writer_wrote(api, restore):
    dependent = api.patch(restore("flag-only"), annotated({CONTROLLER: None}))
    assert (owners(dependent), record(dependent)) == ({"blue": False}, None)
    api.delete(beside(dependent, "blue"))
    api.wait_gone(dependent)


@pytest.mark.parametrize("history, move, origin", [
    ("by-annotation", annotated({CONTROLLER: "ConfigMap/green"}), "annotation"),
    ("by-rule", labelled(parent="green"), "rule")])
def test_moving_the_declaration_moves_the_controller_and_names_its_origin(api, restore, history, move,
                                                                          origin):
    moved = api.patch(restore(history), move)
    assert_clean(moved)
    assert owners(moved) == {"green": True}
    assert origin in json.loads(record(moved))


def test_a_pending_hand_over_completes_once_the_owner_exists(api, restore):
    dependent = restore("hand-over-pending")
    red = api.create(beside(dependent, "red"))
    assert references(api.patch(dependent, labelled(edited="yes"))) == [reference(red, controller=True)]


def test_a_new_copy_does_not_keep_the_reference(api, restore, assert_survives):
    original = restore("by-annotation")
    backup = api.create(secret(namespace_of(original), "backup", references(original),
                               annotations=original["metadata"]["annotations"]))
    assert owners(backup) == {} and backup.warnings
    assert_survives(backup)
    api.wait_gone(original)


def test_the_webhook_leaves_a_reference_whose_declaration_was_already_gone(api, restore):
    dependent = restore("annotation-removed")
    edited = api.patch(dependent, labelled(edited="yes"))
    assert (references(edited), record(edited)) == (references(dependent), record(dependent))


@pytest.mark.parametrize("history", UNDECLARED)
def test_repair_releases_an_undeclared_controller(restore, commands, assert_survives, history):
    dependent = restore(history)
    name, scope = dependent["metadata"]["name"], ["-n", namespace_of(dependent), "--resources=secrets"]
    assert commands.audit(*scope, policy=POLICY).findings == [(name, "wrong-controller")]
    assert commands.repair(*scope, "--apply", policy=POLICY).states == {name: "applied"}
    assert_survives(dependent)


@pytest.mark.parametrize("history", ["by-annotation", "by-rule", "moved", "replaced", "hand-over-pending"])
def test_undo_leaves_no_owner(api, restore, commands, assert_survives, history):
    dependent = restore(history)
    report = commands.repair("-n", namespace_of(dependent), "--resources=secrets", "--undo", "--apply")
    assert report.states == {"dependent": "applied"}
    undone = api.get(dependent)
    assert (owners(undone), record(undone)) == ({}, None)
    assert_survives(dependent)


def test_undo_takes_only_the_flag_from_an_owner_that_the_writer_wrote(api, restore, commands):
    dependent = restore("flag-only")
    commands.repair("-n", namespace_of(dependent), "--resources=secrets", "--undo", "--apply")
    undone = api.get(dependent)
    assert (owners(undone), record(undone)) == ({"blue": False}, None)
