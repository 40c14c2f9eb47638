"""A writer whose declaration has no effect is told why. OwnerReferencesPermissionEnforcement is on."""

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.control_plane import ENFORCE_OWNER_RIGHTS
from tests.harness.objects import (CONTROLLER, controlled_by, labelled, reference, references, secret,
                                   workload)

CONTROL_PLANE = {"api_server_flags": [ENFORCE_OWNER_RIGHTS], "controllers": None}


def test_rights_are_judged_before_existence(api, guard, namespace, owner):
    api.grant("writer", ["create"], ["secrets"], namespace)
    guard()
    declared = secret(namespace, "database", annotations=controlled_by(owner))
    while_it_exists = api.as_user("writer").create(declared, dryRun="All")
    assert_warned(while_it_exists, "controller", "you may not get")
    assert "does not exist" not in " ".join(while_it_exists.warnings)

    api.delete(owner)
    assert api.as_user("writer").create(declared, dryRun="All").warnings == while_it_exists.warnings
    with_the_right = api.create(declared)
    assert_warned(with_the_right, "controller", "does not exist yet")
    assert "may not" not in " ".join(with_the_right.warnings)


@pytest.mark.parametrize("value", [None, "none", "ConfigMap/late"], ids=["removed", "none", "moved"])
def test_a_writer_who_may_not_delete_is_told_that_the_reference_stays(api, guard, namespace, owner, value):
    api.grant("editor", ["get", "patch"], ["secrets", "configmaps"], namespace)
    guard()
    stored = api.create(secret(namespace, "database", annotations=controlled_by(owner)))
    withdrawn = api.as_user("editor").patch(stored, {"metadata": {"annotations": {CONTROLLER: value}}})
    assert references(withdrawn) == [reference(owner, controller=True)]
    assert_warned(withdrawn, "controller", "delete")


@pytest.mark.parametrize("hook", ["/mutate", "/validate"])
@pytest.mark.parametrize("mistake", ["an unknown key", "another resource"])
def test_an_idle_annotation_is_reported_when_it_is_added_or_changed(api, guard, namespace, owner, mistake,
                                                                    hook):
    guard(paths=[hook])
    if mistake == "an unknown key":
        key = "ownerguard.dev/controler"
        stored = api.create(secret(namespace, "database", annotations={key: "ConfigMap/owner"}))
    else:
        key = CONTROLLER
        stored = api.create(workload("Deployment", namespace, "web", annotations=controlled_by(owner)))
    assert_warned(stored, "annotation", key)
    assert references(stored) == []
    assert_clean(api.patch(stored, labelled(written="again")))
    assert_warned(api.patch(stored, {"metadata": {"annotations": {key: "ConfigMap/other"}}}), "annotation")
    assert_clean(api.patch(stored, {"metadata": {"annotations": {key: None}}}))


def test_annotated_resources_says_where_annotations_count(api, guard, namespace, owner):
    guard(policy={"annotatedResources": ["deployments.apps"]})
    listed = api.create(workload("Deployment", namespace, "web", annotations=controlled_by(owner)))
    assert_clean(listed)
    assert references(listed) == [reference(owner, controller=True)]

    left_out = api.create(secret(namespace, "database", annotations=controlled_by(owner)))
    assert_warned(left_out, "annotation", CONTROLLER)
    assert references(left_out) == []


def test_what_the_deployment_controller_copies_down_stays_silent(api, guard, namespace, owner):
    annotations = {**controlled_by(owner), "ownerguard.dev/controler": "none"}
    web = api.create(workload("Deployment", namespace, "web", annotations=annotations))
    guard()
    replica_set = workload("ReplicaSet", namespace, "web-abc", [reference(web, controller=True)],
                           labels={"pod-template-hash": "abc"}, annotations=annotations)
    stored = api.as_user("system:serviceaccount:kube-system:deployment-controller").create(replica_set)
    assert_clean(stored)
    assert references(stored) == references(replica_set)
