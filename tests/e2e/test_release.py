"""A reference that ownerguard added stays only while it is declared. The garbage collector is running."""

import json

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.collector import outlives
from tests.harness.commands import write_yaml
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import (CONTROLLER, COPIED_FROM, FILLED, config_map, controlled_by, controller,
                                   labelled, owned_by, reference, references, rule, secret, uid)
from tests.harness.waiting import wait_until
from tests.harness.webhooks import registered

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller"}

BY_LABEL = rule(owner="ConfigMap/{label:parent}")
REPLACE = rule(owner="ConfigMap/{label:parent}", replace=True)


@pytest.fixture
def heir(api, namespace):
    return api.create(config_map(namespace, "heir"))


@pytest.fixture
def declared(namespace, owner):
    """declared(*references) is a Secret whose annotation names `owner`."""
    return lambda *owners: secret(namespace, "database", owners, annotations=controlled_by(owner))


def declaring(value):
    return {"metadata": {"annotations": {CONTROLLER: value}}}


def record(obj):
    return json.loads(obj["metadata"].get("annotations", {}).get(FILLED, "null"))


def test_the_record_names_the_annotation_or_the_rule(api, guard, namespace, declared):
    guard(policy=BY_LABEL)
    records = [record(api.create(obj)) for obj in (
        declared(),
        secret(namespace, "copy", annotations={COPIED_FROM: f"{namespace}/database"}),
        secret(namespace, "ruled", labels={"parent": "owner"}))]
    assert [(entry.get("annotation"), entry.get("rule")) for entry in records] == [
        (CONTROLLER, None), (COPIED_FROM, None), (None, "under-test")]


class TestAMove:
    @pytest.mark.parametrize("written", [False, True], ids=["that we added", "that the writer wrote"])
    def test_to_a_missing_owner_releases_the_controller(self, api, guard, namespace, declared, owner,
                                                        written):
        guard()
        stored = api.create(declared(*[reference(owner, controller=True)] * written))
        waiting = api.patch(stored, declaring("ConfigMap/late"))
        assert outlives(api, waiting, owner)
        assert_warned(waiting, "controller", "does not exist yet")

        late = api.create(config_map(namespace, "late"))
        assert references(api.patch(stored, {})) == [reference(late, controller=True)]

    def test_to_a_terminating_owner_releases(self, api, guard, namespace, declared, owner):
        api.delete(api.create(config_map(namespace, "leaving", finalizers=["example.com/hold"])))
        guard()
        moved = api.patch(api.create(declared()), declaring("ConfigMap/leaving"))
        assert references(moved) == []
        assert_warned(moved, "controller", "is being deleted")

    def test_of_a_label_releases(self, api, guard, namespace, owner):
        guard(policy=BY_LABEL)
        stored = api.create(secret(namespace, "database", labels={"parent": "owner"}))
        assert controller(stored)
        assert outlives(api, api.patch(stored, labelled(parent="late")), owner)

    def test_releases_even_if_the_new_owner_cannot_be_looked_up(self, api, serve, proxy, declared, heir):
        server = serve("--kubeconfig", proxy.kubeconfig())
        # As in the chart, a mutating hook that gives up lets the write through unchanged.
        with registered(api, server, ["/mutate"], failurePolicy="Ignore", timeoutSeconds=5):
            stored = api.create(declared())
            assert controller(stored)
            proxy.refuse = lambda request: Refusal(500, "InternalError") if "heir" in request.path else None
            moved = api.patch(stored, declaring("ConfigMap/heir"))
        assert references(moved) == []
        assert moved.warnings


@pytest.mark.parametrize("value", [None, "none"], ids=["removed", "none"])
class TestAWithdrawal:
    def test_takes_our_entry_and_the_record_and_nothing_else(self, api, guard, declared, heir, value):
        guard()
        released = api.patch(api.create(declared(reference(heir))), declaring(value))
        assert (references(released), record(released)) == ([reference(heir)], None)

    def test_takes_only_the_flag_if_we_set_only_that(self, api, guard, declared, owner, value):
        guard()
        stored = api.create(declared(reference(owner, blockOwnerDeletion=True)))
        assert controller(stored)
        released = api.patch(stored, declaring(value))
        assert (controller(released), record(released)) == (None, None)
        [entry] = references(released)
        assert (entry["uid"], entry["blockOwnerDeletion"]) == (uid(owner), True)

    def test_leaves_a_controller_that_the_writer_wrote(self, api, guard, declared, owner, value):
        guard()
        written = reference(owner, controller=True)
        assert references(api.patch(api.create(declared(written)), declaring(value))) == [written]

    def test_takes_a_controller_that_we_put_back(self, api, guard, declared, owner, value):
        guard()
        stored = api.create(declared(reference(owner, controller=True)))
        assert controller(api.patch(stored, owned_by()))
        assert outlives(api, api.patch(stored, declaring(value)), owner)


def test_a_withdrawal_puts_back_nothing_that_was_displaced(api, guard, namespace, owner, heir):
    guard(policy=REPLACE)
    stored = api.create(secret(namespace, "database", [reference(heir, controller=True)],
                               labels={"parent": "owner"}))
    assert references(stored) == [reference(owner, controller=True)]
    assert references(api.patch(stored, labelled(parent=None))) == []


def test_a_writer_who_may_not_delete_can_withdraw(api, guard, namespace, declared, owner):
    api.grant("editor", ["get", "patch"], ["secrets"], namespace)
    guard()
    stored = api.create(declared())
    assert controller(stored)
    assert outlives(api, api.as_user("editor").patch(stored, declaring(None)), owner)


def test_a_renamed_copy_under_a_rule_loses_the_reference_that_it_carries(api, guard, namespace, owner):
    guard(policy=BY_LABEL)
    original = api.create(secret(namespace, "database", labels={"parent": "owner"}))
    carried = {key: original["metadata"][key] for key in ("labels", "annotations")}
    backup = api.create(secret(namespace, "backup", references(original), **carried))
    assert outlives(api, api.patch(backup, labelled(written="again")), owner)
    assert_warned(backup, "controller", "copy")


def test_others_withdraw_nothing_from_a_rule_for_one_writer(api, guard, commands, namespace, owner):
    policy = rule(owner="ConfigMap/owner", match={"resources": ["secrets"], "users": ["operator"]})
    api.grant("operator", ["create"], ["secrets"], namespace)
    guard(policy=policy)
    stored = api.as_user("operator").create(secret(namespace, "database"))

    edited = api.patch(stored, labelled(by="someone-else"))
    assert_clean(edited)
    assert (references(edited), record(edited)) == ([reference(owner, controller=True)], record(stored))
    assert commands.audit("-n", namespace, policy=policy).findings == []
    assert commands.repair("-n", namespace, "--apply", policy=policy)["repairs"] == []


def test_what_a_removed_rule_filled_is_released_only_by_repair(api, guard, commands, namespace, owner):
    server = guard(policy=BY_LABEL)
    stored = api.create(secret(namespace, "database", labels={"parent": "owner"}))
    edited_policy = rule(name="another", owner="ConfigMap/{label:another}")
    write_yaml(server.policy_file, edited_policy)
    probe = secret(namespace, "probe", labels={"another": "owner"})
    wait_until(lambda: references(api.create(probe, dryRun="All")), "the policy to be reloaded")

    assert references(api.patch(stored, labelled(written="again"))) == [reference(owner, controller=True)]
    assert commands.audit("-n", namespace, policy=edited_policy).findings == [
        ("database", "wrong-controller")]
    assert commands.repair("-n", namespace, "--apply", policy=edited_policy).states == {"database": "applied"}
    assert outlives(api, stored, owner)


class TestUndo:
    @pytest.fixture
    def undo(self, api, commands, namespace):
        def references_after_undo(obj):
            assert commands.repair("-n", namespace, "--undo", "--apply").states == {"database": "applied"}
            return references(api.get(obj))
        return references_after_undo

    def test_attaches_no_owner_that_was_filled_in_earlier(self, api, guard, undo, declared, owner, heir):
        guard()
        moved = api.patch(api.create(declared()), declaring("ConfigMap/heir"))
        assert references(moved) == [reference(heir, controller=True)]
        left = undo(moved)
        assert outlives(api, moved, owner)
        assert left == []

    def test_nor_one_that_a_replacing_rule_filled_in(self, api, guard, undo, namespace, owner, heir):
        guard(policy=REPLACE)
        stored = api.create(secret(namespace, "database", labels={"parent": "owner"}))
        assert undo(api.patch(stored, labelled(parent="heir"))) == []

    def test_puts_back_what_a_replacing_rule_displaced(self, api, guard, undo, namespace, owner, heir):
        guard(policy=REPLACE)
        written = [reference(heir, controller=True)]
        assert undo(api.create(secret(namespace, "database", written, labels={"parent": "owner"}))) == written

    def test_puts_nothing_back_if_the_record_does_not_name_its_source(self, api, undo, namespace, owner,
                                                                      heir):
        first_format = {"uid": uid(heir), "namespace": namespace, "name": "database",
                        "replaces": [reference(owner, controller=True)]}
        stored = api.create(secret(namespace, "database", [reference(heir, controller=True)],
                                   annotations={**controlled_by(heir), FILLED: json.dumps(first_format)}))
        assert undo(stored) == []
