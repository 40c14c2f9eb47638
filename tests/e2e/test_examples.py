"""The folders under examples/, with their own policies and step files."""

import pytest

from tests.harness import examples
from tests.harness.assertions import assert_clean, assert_denied, assert_warned
from tests.harness.objects import controller, manifest, owned_by, reference, references
from tests.harness.paths import EXAMPLES

CLUSTER_LABEL = "elasticsearch.k8s.elastic.co/cluster-name"


@pytest.fixture(scope="module", autouse=True)
def installed(control_plane):
    examples.set_up(control_plane, *examples.NAMES)


@pytest.fixture
def start(control_plane, guard, cleanup):
    """start(name) serves an example's policy, or with own_policy=False the defaults."""
    def start_example(name, own_policy=True):
        example = cleanup.enter_context(examples.Example(control_plane, name))
        guard(policy=example.policy if own_policy else None)
        return example
    return start_example


@pytest.mark.parametrize("name", examples.NAMES)
def test_the_apply_script_refuses_only_the_steps_that_say_so(control_plane, start, name):
    start(name)
    for step in sorted((EXAMPLES / name).glob("[0-9]-*.yaml")):
        result = examples.run_script(control_plane, step)
        refused = "refused" in step.read_text()
        assert (result.returncode != 0, "denied the request" in result.stderr) == (refused, refused), result


def test_the_apply_script_leaves_a_cluster_with_nodes_alone(control_plane, api, cleanup):
    cleanup.callback(api.delete, api.create(manifest("v1", "Node", None, "worker")))
    result = examples.run_script(control_plane, EXAMPLES / "reflector/1-owner.yaml")
    assert result.returncode == 2
    assert api.list("example.com/v1", "Tenant") == []


class TestCopiedCertificate:
    @pytest.mark.parametrize("step", ["3-copy", "4-copy-with-source-owner", "5-annotated-copy"])
    def test_the_copy_lives_and_dies_with_the_tracker(self, control_plane, api, start, step):
        example = start("copied-certificate")
        tracker, _ = example.apply("1-owners")
        source = example.apply("2-source")
        copy = example.apply(step)
        control_plane.wait_for_collector()
        assert references(api.get(copy)) == [reference(tracker, controller=True)]

        api.delete(tracker)
        api.wait_gone(copy)
        assert api.exists(source)

    def test_a_copy_that_declares_nothing_is_refused(self, start):
        example = start("copied-certificate")
        example.apply("1-owners")
        assert_denied(example.apply("6-undeclared-copy", check=False), "cross-namespace-owner",
                      '"router"', '"openshift-ingress"', "at once")


class TestOwnerHandOver:
    def test_the_controller_follows_the_label(self, control_plane, api, start):
        example = start("owner-hand-over")
        blue, green, kibana = example.apply("1-owners")
        assert controller(example.apply("2-association")) == reference(blue, controller=True)
        moved = example.apply("3-repoint")
        assert references(moved) == [reference(kibana), reference(green, controller=True)]

        # Without the Kibana, only the new controller can be what spares the Secret.
        api.delete(kibana)
        api.delete(blue)
        control_plane.wait_for_collector()
        assert controller(api.get(moved)) == reference(green, controller=True)
        api.delete(green)
        api.wait_gone(moved)

    def test_a_controller_that_the_operator_set_moves_too(self, api, start):
        example = start("owner-hand-over")
        blue, green, kibana = example.apply("1-owners")
        [association] = example.step("2-association").objects
        references(association).insert(0, reference(blue, controller=True, blockOwnerDeletion=True))
        stored = api.create(association)

        stored["metadata"]["labels"][CLUSTER_LABEL] = "green"
        moved = api.replace(stored)
        assert controller(moved) == reference(green, controller=True)
        assert [entry for entry in references(moved) if entry != controller(moved)] == [reference(kibana)]

    @pytest.mark.parametrize("set_by_operator", [False, True])
    def test_a_later_write_completes_a_move_to_a_late_owner(self, api, start, set_by_operator):
        example = start("owner-hand-over")
        blue, green, _ = example.apply("1-owners")
        api.delete(green)
        [association] = example.step("2-association").objects
        if set_by_operator:
            references(association).append(reference(blue, controller=True))
        api.create(association)

        early = api.patch(association, {"metadata": {"labels": {CLUSTER_LABEL: "green"}}})
        assert_warned(early, "controller", "green")
        assert controller(early) is None

        _, green, kibana = example.apply("1-owners")
        moved = api.patch(association, {})
        assert references(moved) == [reference(kibana), reference(green, controller=True)]


class TestSharedBinding:
    def test_the_rival_claim_is_refused_and_the_agreeing_one_is_not(self, start):
        example = start("shared-binding")
        example.apply("1-owners")
        assert_clean(example.apply("2-first-claim"))
        assert_denied(example.apply("3-rival-claim", check=False), "contested-object",
                      '"logging"', '"metrics"', "subjects")
        assert_clean(example.apply("4-agreeing-claim"))

    def test_by_default_the_claim_and_the_flipping_are_warnings(self, start):
        example = start("shared-binding", own_policy=False)
        example.apply("1-owners")
        example.apply("2-first-claim")
        rival, first = example.step("3-rival-claim"), example.step("4-agreeing-claim")
        replies = [step.apply()[0] for step in (rival, first, rival, first)]
        for flagged in (replies[0], replies[-1]):
            assert_warned(flagged, "contested-object", '"logging"', '"metrics"', "subjects")


class TestSoleOwner:
    def test_the_owner_is_promoted_through_an_upgrade(self, start):
        example = start("sole-owner")
        old, new = example.apply("1-owners")
        installed = example.apply("2-deployment")
        assert_clean(installed)
        assert references(installed) == [reference(old, controller=True)]

        upgrade = example.step("3-upgrade")
        upgraded = upgrade.api.replace(upgrade.objects[0])
        assert_clean(upgraded)
        assert references(upgraded) == [reference(new, controller=True)]

    def test_a_service_account_that_two_versions_share_is_untouched(self, start):
        example = start("sole-owner")
        versions = example.apply("1-owners")
        example.apply("4-service-account")
        shared = example.apply("5-shared-service-account")
        assert_clean(shared)
        assert references(shared) == [reference(version, controller=False) for version in versions]

    def test_the_exception_covers_only_olm(self, api, start):
        example = start("sole-owner")
        example.apply("1-owners")
        example.apply("4-service-account")
        assert_warned(api.apply(example.step("5-shared-service-account").objects[0]), "contested-object")


class TestMissingController:
    @pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
    @pytest.mark.parametrize("write", ["empty patch", "identical put", "repeated apply"])
    def test_any_write_adds_the_controller_and_keeps_the_rest(self, api, start, write, order):
        example = start("missing-controller")
        others = [reference(owner) for owner in example.apply("1-other-owners")][::order]
        early = example.apply("2-secret")
        assert_warned(early, "controller", "orders")
        early = api.patch(early, owned_by(*others))
        database = example.apply("3-owner")

        filled = {"empty patch": lambda: api.patch(early, {}),
                  "identical put": lambda: api.replace(early),
                  "repeated apply": lambda: example.apply("2-secret")}[write]()
        assert controller(filled) == reference(database, controller=True)
        if write == "repeated apply":
            assert all(other in references(filled) for other in others)
        else:
            assert references(filled) == [*others, controller(filled)]


@pytest.mark.parametrize("step", ["3-reflected-copy", "4-replicated-copy"])
def test_a_marked_copy_goes_with_the_controller_of_its_source(api, start, step):
    example = start("reflector")
    tenant = example.apply("1-owner")
    example.apply("2-source")
    copy = example.apply(step)
    assert_clean(copy)
    assert references(copy) == [reference(tenant, controller=True)]
    api.delete(tenant)
    api.wait_gone(copy)


def test_a_cluster_secret_keeps_its_copy_through_a_sync(api, start):
    example = start("cluster-secret")
    owner = example.apply("1-owner")
    example.apply("2-copy")
    synced = api.replace(example.step("2-copy").objects[0])
    assert references(synced) == [reference(owner, controller=True)]
    api.delete(owner)
    api.wait_gone(synced)


def test_a_restored_claim_is_kept_for_velero_and_refused_from_others(control_plane, api, start):
    example = start("velero-restore")
    example.apply("1-stateful-set")
    claim = example.apply("2-restored-claim")
    assert_warned(claim, "missing-owner", '"postgres"')
    control_plane.wait_for_collector()
    kept = api.get(claim)
    assert references(kept) == []
    assert "deletionTimestamp" not in kept["metadata"]
    assert_denied(example.apply("3-claim-restored-by-hand", check=False), "missing-owner", '"postgres"')
