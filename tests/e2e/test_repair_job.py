"""The chart's CronJob, run with its own arguments, policy and account."""

import json

import pytest

from tests.harness.chart import NAME
from tests.harness.commands import Report
from tests.harness.objects import (FILLED, config_map, controlled_by, controller, reference, secret, uid,
                                   workload)
from tests.harness.process import ownerguard
from tests.harness.replicas import Pod
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.chart_fixtures"]

CONTROL_PLANE = {"controllers": None}
POLICY = {"controllers": [{"name": "by-label", "owner": "ConfigMap/{label:parent}",
                           "match": {"resources": ["secrets", "deployments.apps"]}}]}
RULED = {"labels": {"parent": "owner"}}


@pytest.fixture
def store(api, namespace, cleanup):
    """store(obj) creates an object for this test alone, since the job looks at every namespace."""
    def create(obj):
        cleanup.callback(api.delete, obj)
        return api.create(obj)
    return create


@pytest.fixture
def owner(store, namespace):
    return store(config_map(namespace, "owner"))


@pytest.fixture
def run_job(api, release, deploy, tmp_path):
    def run(mode="enforce", **repair):
        deploy(mode=mode, policy=POLICY, repair={"enabled": True, **repair})
        account = f"system:serviceaccount:{NAME}:{NAME}-repair"
        wait_until(lambda: api.allows(account, "patch", "secrets"), "the rights of the job")
        job = release.get("batch/v1", "CronJob", f"{NAME}-repair")["spec"]["jobTemplate"]["spec"]
        pod = Pod(release, job["template"]["spec"], tmp_path / "job")
        return Report(ownerguard(*pod.arguments, "--output=json", env=pod.env))
    return run


@pytest.mark.parametrize("values, states", [
    ({}, {"ruled": "applied"}),
    ({"rulesOnly": False}, {"ruled": "applied", "annotated": "applied"}),
    ({"mode": "warn"}, {"ruled": "planned"}),
], ids=["default", "with annotations", "warn mode"])
def test_the_values_decide_what_it_mends(api, store, run_job, namespace, owner, values, states):
    objects = [store(secret(namespace, "ruled", **RULED)),
               store(config_map(namespace, "annotated", annotations=controlled_by(owner)))]
    report = run_job(**values)
    assert (report.status, report.states, report["unread"]) == (0, states, [])
    for obj in objects:
        assert bool(controller(api.get(obj))) == (states.get(obj["metadata"]["name"]) == "applied")


def test_it_keeps_a_controller_that_an_annotation_declares(api, store, run_job, namespace, owner):
    filled = store(secret(namespace, "filled", [reference(owner, controller=True)], annotations={
        **controlled_by(owner),
        FILLED: json.dumps({"namespace": namespace, "name": "filled", "uid": uid(owner)})}))
    report = run_job()
    assert (report.status, report.states) == (0, {})
    assert api.get(filled) == filled


def test_a_kind_that_it_may_not_write_is_passed_over(api, store, run_job, namespace, owner):
    store(secret(namespace, "ruled", **RULED))
    store(workload("Deployment", namespace, "web", **RULED))
    report = run_job()
    assert (report.status, report.states) == (0, {"ruled": "applied"})


@pytest.mark.parametrize("groups, resources, mended", [
    (["", "apps"], ["secrets", "deployments"], ["ruled", "web"]), ([""], ["*"], ["ruled"]),
], ids=["pairs that are not served", "the core group alone"])
def test_it_looks_at_what_its_rule_covers(store, run_job, namespace, owner, groups, resources, mended):
    store(secret(namespace, "ruled", **RULED))
    store(workload("Deployment", namespace, "web", **RULED))
    report = run_job(writes=[{"apiGroups": groups, "resources": resources, "verbs": ["patch"]}])
    assert (report.status, report.states) == (0, dict.fromkeys(mended, "applied"))
