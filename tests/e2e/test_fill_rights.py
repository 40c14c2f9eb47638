"""Filling never lends a writer rights, and never gets a write refused that would have worked without us."""

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.control_plane import ENFORCE_OWNER_RIGHTS
from tests.harness.objects import (COPIED_FROM, cluster_role, config_map, controlled_by, labelled, manifest,
                                   owned_by, reference, references, rule, secret)
from tests.harness.waiting import wait_until

CONTROL_PLANE = {"api_server_flags": [ENFORCE_OWNER_RIGHTS], "controllers": None}


@pytest.fixture
def user(api, namespace):
    """user(**verbs_by_resource) may write Secrets here, but not delete them, and do what else is given."""
    def with_rights(**verbs_by_resource):
        name = f"user-of-{namespace}"
        api.grant(name, ["get", "create", "update", "patch"], ["secrets"], namespace)
        for resource, verbs in verbs_by_resource.items():
            api.grant(name, verbs, [resource], namespace)
        return api.as_user(name)
    return with_rights


def test_the_api_server_really_enforces_owner_rights(api, user, namespace, owner):
    stored = api.create(secret(namespace, "copy"))
    assert user().patch(stored, owned_by(reference(owner)), check=False).code == 403


def test_a_writer_who_may_not_get_an_owner_cannot_tell_if_it_exists(api, guard, user, namespace, owner):
    guard()
    copy = secret(namespace, "copy", annotations=controlled_by(owner))
    forbidden = user().create(copy, dryRun="All")
    assert_warned(forbidden, "controller", "you may not get")
    assert references(forbidden) == []

    api.delete(owner)
    assert user().create(copy, dryRun="All").warnings == forbidden.warnings
    assert_warned(user(configmaps=["get"]).create(copy, dryRun="All"), "controller", "does not exist yet")


def test_a_writer_who_may_not_get_a_source_cannot_tell_if_it_exists(api, guard, user, namespace,
                                                                    other_namespace):
    tenant = reference(api.create(cluster_role(namespace)), controller=True)
    source = api.create(secret(other_namespace, "source", [tenant]))
    guard()
    copy = secret(namespace, "copy", annotations={COPIED_FROM: f"{other_namespace}/source"})
    forbidden = user().create(copy, dryRun="All")
    assert_warned(forbidden, "controller", "you may not get")
    assert references(forbidden) == []

    api.delete(source)
    assert user().create(copy, dryRun="All").warnings == forbidden.warnings


def test_a_rule_needs_no_right_to_read_the_owner(guard, user, namespace, owner):
    guard(policy=rule(owner="ConfigMap/owner"))
    assert references(user().create(secret(namespace, "copy"))) == [reference(owner, controller=True)]


@pytest.mark.parametrize("declaration", ["owner", "promote"])
def test_an_update_is_filled_only_for_one_who_may_delete(api, guard, user, namespace, owner, declaration):
    before = [reference(owner)] if declaration == "promote" else []
    stored = api.create(secret(namespace, "copy", before))
    guard(policy=rule(promote="ConfigMap") if declaration == "promote" else rule(owner="ConfigMap/owner"))
    assert references(user().patch(stored, labelled(by="editor"))) == before
    filled = user(secrets=["delete"]).patch(stored, labelled(by="deleter"))
    assert references(filled) == [reference(owner, controller=True)]


def test_a_hand_over_waits_for_one_who_may_delete(api, guard, user, namespace, owner):
    heir = api.create(config_map(namespace, "heir"))
    guard(policy=rule(owner="ConfigMap/{label:parent}"))
    stored = api.create(secret(namespace, "copy", labels={"parent": "owner"}))
    assert references(user().patch(stored, labelled(parent="heir"))) == [reference(owner, controller=True)]
    assert references(api.patch(stored, {})) == [reference(heir, controller=True)]


@pytest.mark.parametrize("declaration", ["annotation", "rule", "promote"])
def test_a_copier_with_few_rights_can_still_replace_what_we_changed(api, guard, user, namespace, owner,
                                                                    declaration):
    policy, copy = {
        "annotation": (None, secret(namespace, "copy", annotations=controlled_by(owner))),
        "rule": (rule(owner="ConfigMap/owner"), secret(namespace, "copy")),
        "promote": (rule(promote="ConfigMap"), secret(namespace, "copy", [reference(owner)])),
    }[declaration]
    guard(policy=policy)
    api.create(copy)
    assert references(user().replace(copy)) == [reference(owner, controller=True)]


@pytest.mark.parametrize("ours", ["the entry", "only its flag"])
def test_a_copier_with_few_rights_is_not_locked_out_by_a_later_change(api, guard, user, namespace, owner,
                                                                      ours):
    api.create(config_map(namespace, "heir"))
    guard(policy=rule(owner="ConfigMap/{label:parent}"))
    copier, written = user(), [] if ours == "the entry" else [reference(owner)]
    copier.create(secret(namespace, "copy", written, labels={"parent": "owner"}))
    replaced = copier.replace(secret(namespace, "copy", written, labels={"parent": "heir"}))
    assert references(replaced) == [reference(owner, controller=True)]


@pytest.mark.parametrize("collector", ["system:serviceaccount:kube-system:generic-garbage-collector",
                                       "system:kube-controller-manager"])
def test_a_write_by_the_collector_is_left_alone(api, guard, namespace, owner, collector):
    api.grant(collector, ["get", "patch", "delete"], ["secrets", "configmaps"], namespace)
    guard()
    stored = api.create(secret(namespace, "copy", annotations=controlled_by(owner)))
    orphaned = api.as_user(collector).patch(stored, owned_by())
    assert_clean(orphaned)
    assert references(orphaned) == []


def test_a_right_to_one_name_is_no_right_to_another(api, guard, user, namespace, owner):
    other, writer = api.create(config_map(namespace, "other")), user()
    binding = api.grant(f"user-of-{namespace}", ["get"], ["configmaps"], namespace)
    role = manifest(binding["apiVersion"], "Role", namespace, binding["roleRef"]["name"])
    api.patch(role, [{"op": "add", "path": "/rules/0/resourceNames", "value": ["owner"]}], "json")
    wait_until(lambda: not api.allows(f"user-of-{namespace}", "get", "configmaps", namespace), "the role")
    guard()
    for declared, filled in [(owner, [reference(owner, controller=True)]), (other, [])]:
        copy = secret(namespace, "copy", annotations=controlled_by(declared))
        assert references(writer.create(copy, dryRun="All")) == filled


def test_a_right_is_lent_to_no_other_writer_and_ends_when_it_is_withdrawn(api, guard, user, namespace, owner):
    stranger, writer = f"stranger-of-{namespace}", user()
    api.grant(stranger, ["create"], ["secrets"], namespace)
    binding = api.grant(f"user-of-{namespace}", ["get"], ["configmaps"], namespace)
    guard()
    copy = secret(namespace, "copy", annotations=controlled_by(owner))
    assert references(writer.create(copy, dryRun="All")) == [reference(owner, controller=True)]
    assert references(api.as_user(stranger).create(copy, dryRun="All")) == []
    api.delete(binding)
    wait_until(lambda: references(writer.create(copy, dryRun="All")) == [], "the right to end")
