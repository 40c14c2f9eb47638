"""How findings are seen: warn mode, logs, Events and audit annotations. A dry run leaves no trace."""

import json

import pytest

from tests.harness.assertions import assert_denied, assert_warned
from tests.harness.objects import config_map, controlled_by, dangling, owned_by, reference, references, secret
from tests.harness.waiting import wait_until

CONTROL_PLANE = {"controllers": None, "audit_policy": {
    "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "verbs": ["create"], "resources": [{"resources": ["secrets"]}]}]}}


@pytest.fixture
def stray(api, namespace, other_namespace):
    """stray(name) is a Secret whose owner is in another namespace."""
    far = reference(api.create(config_map(other_namespace, "far")))
    return lambda name: secret(namespace, name, [far])


def events_about(api, namespace, name):
    return api.list("v1", "Event", namespace, fieldSelector=f"involvedObject.name={name}")


def wait_for_events(api, namespace, name):
    return wait_until(lambda: events_about(api, namespace, name), f"an Event about {name}")


def audit_annotations(control_plane, namespace, name):
    """Ours, on the entry for the creation of that Secret."""
    def entry():
        entries = map(json.loads, control_plane.audit_log.read_text().split("\n")[:-1])
        return next((e for e in entries
                     if (e["objectRef"]["namespace"], e["objectRef"].get("name")) == (namespace, name)), None)
    annotations = wait_until(entry, f"the audit entry of {name}")["annotations"]
    return {key: value for key, value in annotations.items() if ".ownerguard.dev/" in key}


class TestWarnMode:
    def test_a_denial_becomes_a_warning(self, api, guard, stray):
        guard("--mode", "warn")
        assert_warned(api.create(stray("copy")), "would be denied: cross-namespace-owner", '"far"')

    def test_a_fill_is_only_described(self, api, guard, namespace, owner):
        server = guard("--mode", "warn")
        stored = api.create(secret(namespace, "copy", annotations=controlled_by(owner)))
        assert_warned(stored, "would be patched", "owner")
        assert references(stored) == []
        assert stored["metadata"]["annotations"] == controlled_by(owner)
        assert server.metric("ownerguard_patches_total", outcome="described") == 1
        assert server.metric("ownerguard_patches_total", outcome="sent") == 0

    def test_a_strip_is_only_described(self, api, guard, stray):
        guard("--mode", "warn", policy={"actions": {"cross-namespace-owner": "strip"}})
        stored = api.create(stray("copy"))
        assert_warned(stored, "would be patched")
        assert references(stored) == references(stray("copy"))


@pytest.mark.parametrize("mode", ["enforce", "warn"])
def test_a_finding_gives_an_event(api, guard, namespace, stray, mode):
    guard("--mode", mode)
    api.create(stray("copy"), check=False)
    [event] = wait_for_events(api, namespace, "copy")
    assert (event["type"], event["reason"]) == ("Warning", "CrossNamespaceOwner")
    assert (event["source"]["component"], event["involvedObject"]["kind"]) == ("ownerguard", "Secret")
    assert '"far"' in event["message"]


def test_a_retried_write_gives_one_event(api, guard, namespace, stray):
    server = guard()
    stored = api.create(secret(namespace, "copy"))
    for _ in range(10):
        assert_denied(api.patch(stored, owned_by(*references(stray("copy"))), check=False),
                      "cross-namespace-owner")
        assert_denied(api.create(stray("new"), check=False), "cross-namespace-owner")
    api.create(stray("last"), check=False)
    wait_for_events(api, namespace, "last")
    for name in ("copy", "new"):
        assert [event.get("count", 1) for event in wait_for_events(api, namespace, name)] == [1]
    assert server.metric("ownerguard_findings_total", rule="cross-namespace-owner", action="deny") == 21


def test_findings_and_patches_reach_the_audit_log(control_plane, api, guard, namespace, owner, stray):
    guard()
    api.create(stray("denied"), check=False)
    api.create(secret(namespace, "warned", [reference(owner), dangling()]))
    api.create(secret(namespace, "filled", annotations=controlled_by(owner)))
    api.create(secret(namespace, "sound", [reference(owner)]))

    def annotations(name):
        return audit_annotations(control_plane, namespace, name)
    assert annotations("denied") == {"validate.ownerguard.dev/cross-namespace-owner": "deny"}
    assert annotations("warned") == {"validate.ownerguard.dev/missing-owner": "warn"}
    assert list(annotations("filled")) == ["mutate.ownerguard.dev/patch"]
    assert annotations("sound") == {}


def test_a_dry_run_is_judged_alike_and_leaves_no_trace(control_plane, api, guard, namespace, owner, stray):
    guard()
    dry = api.create(stray("dry"), dryRun="All", check=False)
    filled = api.create(secret(namespace, "dry-fill", annotations=controlled_by(owner)), dryRun="All")
    real = api.create(stray("real"), check=False)
    assert_denied(dry, "cross-namespace-owner")
    assert dry["message"] == real["message"]
    assert references(filled) == [reference(owner, controller=True)]

    wait_for_events(api, namespace, "real")
    for name in ("dry", "dry-fill"):
        assert events_about(api, namespace, name) == []
        assert audit_annotations(control_plane, namespace, name) == {}


def test_each_finding_and_each_patch_is_one_line_of_the_log(api, guard, namespace, owner, stray):
    server = guard("--log-format", "json")
    api.create(stray("the-stray"), check=False)
    api.create(secret(namespace, "the-filled", annotations=controlled_by(owner)))
    api.create(secret(namespace, "the-sound", [reference(owner)]))

    lines = server.log().splitlines()
    assert all(isinstance(json.loads(line), dict) for line in lines)
    [finding] = [line for line in lines if "the-stray" in line]
    assert "cross-namespace-owner" in finding
    assert [sum(name in line for line in lines) for name in ("the-filled", "the-sound")] == [1, 0]
