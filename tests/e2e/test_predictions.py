"""What a finding says agrees with what Kubernetes goes on to do, and reaches the writer whole."""

import re

import pytest

from tests.harness.assertions import assert_clean, assert_denied, assert_warned
from tests.harness.objects import (CONTROLLER, config_map, crd, dangling, manifest, owned_by, pod_spec,
                                   reference, secret)
from tests.harness.outcomes import wait_until_indexed

pytest_plugins = ["tests.harness.commands"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller,persistentvolumeclaim-protection-controller",
                 "api_server_flags": ["--disable-admission-plugins=ServiceAccount"]}


def test_installing_the_api_of_an_unserved_owner_deletes_the_object(control_plane, api, guard, commands,
                                                                    namespace):
    guard(paths=["/validate"])
    claim = api.create({
        **manifest("v1", "PersistentVolumeClaim", namespace, "data",
                   [dangling(apiVersion="example.com/v1", kind="Database")]),
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}})
    [finding] = commands.audit("-n", namespace)["findings"]
    assert api.exists(claim)

    api.install_crd(crd("Database"))
    control_plane.restart_controller_manager()
    api.wait_gone(claim)
    assert_warned(claim, "unresolvable-owner", "delete")
    assert "delete" in finding["consequence"] + finding["fix"]


def test_a_hand_over_between_controllers_is_no_contest(api, guard, namespace, owner):
    successor = reference(api.create(config_map(namespace, "successor")), controller=True)
    guard(policy={"actions": {"contested-object": "deny"}})
    stored = api.create(config_map(namespace, "shared", [reference(owner, controller=True)]))

    def rewrite(*owners):
        return api.patch(stored, {**owned_by(*owners), "data": {"colour": "new"}}, check=False)
    assert_denied(rewrite(reference(owner, controller=True), {**successor, "controller": False}),
                  "contested-object")
    assert_clean(rewrite(reference(owner, controller=False), successor))


def test_a_reference_with_the_wrong_kind_names_the_real_owner(api, guard, namespace):
    pod = api.create({**manifest("v1", "Pod", namespace, "worker"), "spec": pod_spec()})
    wait_until_indexed(guard(), pod)
    mistaken = secret(namespace, "database", [reference(pod, kind="ConfigMap")])
    assert_denied(api.create(mistaken, check=False), "missing-owner", 'Pod "worker"')


def test_check_says_that_a_reference_with_no_uid_is_rejected(api, commands, namespace, owner):
    entry = reference(owner)
    del entry["uid"]
    written = secret(namespace, "database", [entry])
    assert api.create(written, check=False).code == 422

    report = commands.check(written)
    [denial] = report.result["denials"]
    assert report.status == 1
    assert [word for word in ("no uid", "reject", CONTROLLER) if word not in denial] == [], denial


def test_audit_passes_over_events_as_the_collector_does(control_plane, api, commands, namespace, owner):
    event = api.create({**manifest("v1", "Event", namespace, "happened", [dangling()]),
                        "involvedObject": {**reference(owner), "namespace": namespace}})
    control_plane.wait_for_collector()
    report = commands.audit("-n", namespace, "--fail-on=warn")
    assert api.exists(event)
    assert (report.status, report.findings) == (0, [])


@pytest.mark.parametrize("length", [8, 200], ids=["short names", "long names"])
def test_many_findings_arrive_whole_and_counted(api, guard, namespace, length):
    def findings(count):
        """A long finding goes on in warnings that start with an ellipsis."""
        owners = [dangling(f"{number}-".ljust(length, "x")) for number in range(count)]
        warnings = api.create(secret(namespace, "database", owners), dryRun="All").warnings
        return "\n".join(warnings).replace("\n... ", " ").split("\n")

    guard(policy={"actions": {"missing-owner": "warn"}})
    [alone] = findings(1)
    *spelt_out, last = findings(120)
    last_sentence = alone.rpartition(". ")[2]
    assert spelt_out
    for finding in spelt_out:
        assert finding.startswith("missing-owner: ") and finding.endswith(last_sentence), finding
    assert (more := re.match(r"and (\d+) more", last)), last
    assert len(spelt_out) + int(more[1]) == 120
