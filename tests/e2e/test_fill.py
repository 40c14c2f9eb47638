"""Filling in the controller, and its safeguards.

Every test runs as the administrator and as a namespaced user, with OwnerReferencesPermissionEnforcement on.
No collector runs, so objects stay in the state that a test puts them in.
"""

import json

import pytest

from tests.harness.assertions import assert_clean, assert_denied, assert_warned
from tests.harness.control_plane import ENFORCE_OWNER_RIGHTS
from tests.harness.objects import (CONTROLLER, COPIED_FROM, FILLED, cluster_role, config_map, controlled_by,
                                   controller, crd, dangling, labelled, manifest, owned_by, reference,
                                   references, rule, secret, uid, workload)

CONTROL_PLANE = {"api_server_flags": [ENFORCE_OWNER_RIGHTS], "controllers": None}
REFLECTS = "reflector.v1.k8s.emberstack.com/reflects"


@pytest.fixture(scope="module")
def developer(control_plane):
    control_plane.api.grant("developer", ["get"], ["*"])
    return "developer"


@pytest.fixture(params=["administrator", "developer"])
def writer(request, api, developer, namespace):
    if request.param == "administrator":
        return api
    api.grant(developer, ["create", "update", "patch", "delete"],
              ["secrets", "configmaps", "deployments", "widgets"], namespace)
    return api.as_user(developer)


@pytest.fixture
def rival(api, namespace):
    return api.create(config_map(namespace, "rival"))


@pytest.fixture
def declared(namespace, owner):
    """declared(*references) is a Secret whose annotation names `owner`."""
    return lambda *owners, **metadata: secret(
        namespace, "copy", owners, annotations=controlled_by(owner), **metadata)


def annotated(**annotations):
    return {"metadata": {"annotations": annotations}}


def assert_controlled(obj, owner, beside=()):
    assert controller(obj) == reference(owner, controller=True), obj.warnings
    assert [entry for entry in references(obj) if entry != controller(obj)] == list(beside)


class TestDeclarations:
    def test_the_annotation_fills_and_is_recorded(self, guard, writer, declared, owner, namespace):
        guard()
        stored = writer.create(declared())
        assert_clean(stored)
        assert_controlled(stored, owner)
        record = json.loads(stored["metadata"]["annotations"][FILLED])
        assert (record["uid"], record["namespace"], record["name"]) == (uid(owner), namespace, "copy")

    def test_spellings_of_a_kind(self, api, guard, writer, namespace):
        api.install_crd(crd("Deployment"))
        api.create(manifest("example.com/v1", "Deployment", namespace, "web"))
        built_in = api.create(workload("Deployment", namespace, "web"))
        guard()
        for kind in ("Deployment.apps", "Deployment", "deployment", "deployments", "deployments.apps"):
            copy = config_map(namespace, "copy", annotations={CONTROLLER: f"{kind}/web"})
            assert_controlled(writer.create(copy, dryRun="All"), built_in)

    def test_an_ambiguous_kind_gets_the_candidates(self, api, guard, writer, namespace):
        groups = ("east.example.com", "west.example.com")
        for group in groups:
            api.install_crd(crd("Gadget", group))
            api.create(manifest(f"{group}/v1", "Gadget", namespace, "main"))
        guard()
        stored = writer.create(secret(namespace, "copy", annotations={CONTROLLER: "Gadget/main"}))
        assert_warned(stored, "controller", *groups)
        assert references(stored) == []

    @pytest.mark.parametrize("value", ["owner", "ConfigMap/", "Nonsense/owner", "ConfigMap/a/b"])
    def test_a_malformed_annotation_is_a_warning(self, guard, writer, namespace, owner, value):
        guard()
        stored = writer.create(secret(namespace, "copy", annotations={CONTROLLER: value}))
        assert_warned(stored, "controller")
        assert references(stored) == []

    def test_annotations_count_on_secrets_and_config_maps_only(self, guard, writer, namespace, owner):
        guard()
        web = workload("Deployment", namespace, "web", annotations=controlled_by(owner))
        assert references(writer.create(web)) == []

    def test_a_rule_can_name_a_custom_resource(self, api, guard, writer, namespace, owner):
        api.install_crd(crd("Widget"))
        guard(policy=rule(["widgets.example.com"], owner="ConfigMap/{annotation:parent}"))
        widget = manifest("example.com/v1", "Widget", namespace, "w", annotations={"parent": "owner"})
        assert_controlled(writer.create(widget), owner)

    def test_none_beats_a_rule_which_beats_the_annotation(self, guard, writer, namespace, declared, rival):
        guard(policy=rule(owner="ConfigMap/rival"))
        assert_controlled(writer.create(declared()), rival)
        left_alone = writer.create(secret(namespace, "left-alone", annotations={CONTROLLER: "none"}))
        assert_clean(left_alone)
        assert references(left_alone) == []

    def test_a_rule_whose_label_is_absent_does_not_apply(self, guard, writer, declared, owner):
        guard(policy=rule(owner="ConfigMap/{label:parent}"))
        stored = writer.create(declared())
        assert_clean(stored)
        assert_controlled(stored, owner)

    def test_an_impossible_name_is_a_warning_and_no_lookup(self, guard, writer, namespace):
        server = guard(policy=rule(owner="ConfigMap/{annotation:parent}"))
        assert_warned(writer.create(secret(namespace, "copy", annotations={"parent": "a/b"})), "controller")
        assert server.metric("ownerguard_lookups_total") == 0

    def test_a_generated_name_is_filled_and_stays_managed(self, guard, writer, namespace, owner, rival):
        guard()
        stored = writer.create(secret(namespace, None, generateName="x-", annotations=controlled_by(owner)))
        assert_controlled(stored, owner)
        assert_clean(writer.patch(stored, labelled(edited="later")))
        assert_controlled(writer.patch(stored, annotated(**controlled_by(rival))), rival)


class TestInheriting:
    def test_a_cluster_scoped_controller(self, api, guard, writer, namespace, other_namespace):
        tenant = api.create(cluster_role(namespace))
        api.create(secret(other_namespace, "source", [reference(tenant, controller=True)]))
        guard()
        copy = secret(namespace, "copy", annotations={COPIED_FROM: f"{other_namespace}/source"})
        assert_controlled(writer.create(copy), tenant)

    def test_a_controller_in_the_same_namespace(self, api, guard, writer, namespace, owner, rival):
        api.create(secret(namespace, "source", [reference(rival), reference(owner, controller=True)]))
        guard()
        copy = secret(namespace, "copy", annotations={COPIED_FROM: f"{namespace}/source"})
        assert_controlled(writer.create(copy), owner)

    @pytest.mark.parametrize("source", ["unowned", "owned-over-there", "absent"])
    def test_with_nothing_to_inherit_only_our_annotation_warns(
            self, api, guard, writer, namespace, other_namespace, owner, source):
        namesake = api.create(config_map(other_namespace, owner["metadata"]["name"]))
        api.create(secret(other_namespace, "unowned"))
        api.create(secret(other_namespace, "owned-over-there", [reference(namesake, controller=True)]))
        guard(policy=rule(inherit=True))
        place = f"{other_namespace}/{source}"
        ours = writer.create(secret(namespace, "ours", annotations={COPIED_FROM: place}))
        marked = writer.create(secret(namespace, "marked", annotations={REFLECTS: place}))
        assert_warned(ours, "controller")
        assert_clean(marked)
        assert references(ours) == references(marked) == []

    def test_a_mark_needs_an_inherit_rule(self, api, guard, writer, namespace, owner):
        api.create(secret(namespace, "source", [reference(owner, controller=True)]))
        guard()
        marked = secret(namespace, "copy", annotations={REFLECTS: f"{namespace}/source"})
        assert references(writer.create(marked)) == []


class TestOtherReferences:
    def test_an_entry_with_the_uid_is_flagged_in_place(self, api, guard, writer, declared, owner, rival):
        stored = api.create(declared(reference(owner, blockOwnerDeletion=True), reference(rival)))
        guard()
        assert references(writer.patch(stored, {})) == [
            reference(owner, blockOwnerDeletion=True, controller=True), reference(rival)]

    def test_the_wanted_controller_needs_no_patch_anywhere(self, guard, writer, declared, owner, rival):
        server = guard()
        assert_clean(writer.create(declared(reference(rival), reference(owner, controller=True))))
        assert server.metric("ownerguard_patches_total") == 0

    def test_attaching_drops_carried_references_and_a_dead_controller(
            self, api, guard, writer, declared, owner, rival, other_namespace):
        carried = reference(api.create(config_map(other_namespace, "far")))
        guard()
        stored = writer.create(declared(carried, reference(rival), dangling(controller=True)))
        assert_controlled(stored, owner, beside=[reference(rival)])

    def test_attaching_nothing_drops_nothing(self, api, guard, writer, declared, owner, other_namespace):
        carried = reference(api.create(config_map(other_namespace, "far")))
        api.delete(owner)
        guard()
        assert_denied(writer.create(declared(carried), check=False), "cross-namespace-owner")

    def test_promote_needs_a_sole_owner_of_its_kind(self, api, guard, writer, namespace, owner, rival):
        guard(policy=rule(promote="ConfigMap"))
        promoted = writer.create(secret(namespace, "sole", [reference(owner)]))
        assert_controlled(promoted, owner)
        assert "annotations" not in promoted["metadata"]
        for owners in ([reference(owner), reference(rival)], [reference(promoted)]):
            assert references(writer.create(secret(namespace, "other", owners), dryRun="All")) == owners


class TestALiveController:
    def test_is_kept_with_a_warning(self, guard, writer, declared, rival):
        guard()
        stored = writer.create(declared(reference(rival, controller=True)))
        assert_warned(stored, "controller", '"rival"')
        assert_controlled(stored, rival)

    def test_gives_way_if_we_filled_it(self, guard, writer, declared, rival):
        guard()
        moved = writer.patch(writer.create(declared()), annotated(**controlled_by(rival)))
        assert_controlled(moved, rival)
        assert json.loads(moved["metadata"]["annotations"][FILLED])["uid"] == uid(rival)

    def test_gives_way_if_the_old_declaration_named_it(self, guard, writer, declared, owner, rival):
        guard()
        stored = writer.create(declared(reference(owner, controller=True)))
        assert FILLED not in stored["metadata"]["annotations"]
        assert_controlled(writer.patch(stored, annotated(**controlled_by(rival))), rival)

    def test_gives_way_only_to_a_rule_that_says_replace(self, guard, writer, namespace, owner, rival):
        guard(policy={"controllers": [
            {"name": "firm", "match": {"resources": ["secrets"], "names": ["firm"]},
             "owner": "ConfigMap/owner", "replace": True},
            {"name": "gentle", "match": {"resources": ["secrets"]}, "owner": "ConfigMap/owner"}]})
        taken = [reference(rival, controller=True)]
        assert_controlled(writer.create(secret(namespace, "firm", taken)), owner)
        assert_controlled(writer.create(secret(namespace, "gentle", taken)), rival)


class TestNeverAttached:
    def test_an_absent_owner_until_it_exists(self, api, guard, writer, namespace):
        guard()
        late = config_map(namespace, "late")
        early = writer.create(secret(namespace, "copy", annotations=controlled_by(late)))
        assert_warned(early, "controller", "late")
        assert references(early) == []
        late = api.create(late)
        assert_controlled(writer.patch(early, {}), late)

    def test_a_terminating_owner(self, api, guard, writer, declared, owner):
        api.patch(owner, {"metadata": {"finalizers": ["example.com/hold"]}})
        api.delete(owner)
        guard()
        stored = writer.create(declared())
        assert_warned(stored, "controller")
        assert references(stored) == []

    def test_the_object_itself(self, guard, writer, owner, namespace):
        guard()
        # A PUT without a uid hides the object's identity from the mutating hook, but for oldObject.
        stored = writer.replace(config_map(namespace, "owner", annotations=controlled_by(owner)))
        assert references(stored) == []

    def test_to_a_terminating_object(self, api, guard, writer, declared):
        held = declared(finalizers=["example.com/hold"])
        api.delete(api.create(held))
        guard()
        assert references(writer.patch(held, {})) == []
        assert references(writer.replace(held)) == []


class TestADroppedController:
    def test_is_put_back_with_a_way_out(self, guard, writer, declared, owner):
        guard()
        writer.create(declared())
        replaced = writer.replace(declared())
        assert_controlled(replaced, owner)
        assert_warned(replaced, "controller", CONTROLLER, "none")

        released = writer.patch(replaced, {"metadata": {"annotations": {CONTROLLER: "none"},
                                                        "ownerReferences": None}})
        assert references(released) == []

    @pytest.mark.parametrize("propagation", ["Orphan", "Foreground"])
    def test_stays_dropped_while_its_owner_lets_go(self, api, guard, writer, declared, owner, propagation):
        guard()
        stored = writer.create(declared())
        api.delete(owner, propagation)
        assert references(writer.patch(stored, owned_by())) == []

    def test_is_put_back_if_an_ordinary_finalizer_holds_its_owner(self, api, guard, writer, declared, owner):
        guard()
        stored = writer.create(declared())
        api.patch(owner, {"metadata": {"finalizers": ["example.com/hold"]}})
        api.delete(owner)
        assert_controlled(writer.patch(stored, owned_by()), owner)


class TestOurAnnotationsTravel:
    def test_to_another_namespace_and_are_not_acted_on(self, api, guard, writer, namespace, other_namespace):
        tenant = api.create(cluster_role(namespace))
        guard()
        original = api.create(secret(other_namespace, "token", annotations=controlled_by(tenant)))
        copy = writer.create(secret(namespace, "token", annotations=original["metadata"]["annotations"]))
        assert_warned(copy, "controller")
        assert references(copy) == []

    def test_into_a_restore_which_gets_the_new_uid(self, api, guard, writer, declared, owner, namespace):
        guard()
        backup = writer.create(declared())
        api.delete(backup)
        api.delete(owner)
        restored_owner = api.create(config_map(namespace, "owner"))
        restored = writer.create(
            secret(namespace, "copy", references(backup), annotations=backup["metadata"]["annotations"]))
        assert_controlled(restored, restored_owner)
        assert json.loads(restored["metadata"]["annotations"][FILLED])["uid"] == uid(restored_owner)
