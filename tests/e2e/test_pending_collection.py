"""While the garbage collector is behind, nothing joins a cascade, and nothing is taken out of one unasked."""

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.collector import paused_collector, survived
from tests.harness.objects import (config_map, controlled_by, controller, reference, references, secret,
                                   workload)
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller,deployment-controller,replicaset-controller",
                 "api_server_flags": ["--disable-admission-plugins=ServiceAccount"]}


class TestAnOwnerWhoseOwnOwnerIsDeleted:
    @pytest.fixture
    def grandparent(self, api, namespace):
        return api.create(config_map(namespace, "grandparent"))

    @pytest.mark.parametrize("propagation", ["Background", "Foreground"])
    def test_is_not_attached(self, control_plane, api, guard, namespace, owner, grandparent, propagation):
        parent = api.create(config_map(namespace, "parent", [reference(grandparent)]))
        guard()
        safe = api.create(secret(namespace, "database", annotations=controlled_by(owner)))
        with paused_collector(control_plane):
            api.delete(grandparent, propagation)
            moved = api.patch(safe, {"metadata": {"annotations": controlled_by(parent)}})
        assert survived(api, moved, parent)
        assert_warned(moved, "controller", "is being deleted")

    @pytest.mark.parametrize("reprieve", ["it is being orphaned", "it has another owner"])
    def test_is_attached_if_it_will_stay(self, control_plane, api, guard, namespace, owner, grandparent,
                                         reprieve):
        orphaned = reprieve == "it is being orphaned"
        owners = [grandparent] if orphaned else [grandparent, owner]
        parent = api.create(config_map(namespace, "parent", map(reference, owners)))
        guard()
        control_plane.wait_for_collector()
        with paused_collector(control_plane):
            api.delete(grandparent, "Orphan" if orphaned else "Background")
            stored = api.create(secret(namespace, "database", annotations=controlled_by(parent)))
        assert_clean(stored)
        assert references(stored) == [reference(parent, controller=True)]
        assert survived(api, parent, grandparent)


class TestRepair:
    def test_leaves_the_replica_set_of_a_deleted_deployment(self, control_plane, api, commands, namespace):
        web = api.create(workload("Deployment", namespace, "web", replicas=2))
        wait_until(lambda: len(api.list("v1", "Pod", namespace)) == 2, "the Pods")
        with paused_collector(control_plane):
            api.delete(web)
            [repair] = commands.repair("-n", namespace, "--apply")["repairs"]
        assert (repair["object"]["kind"], repair["state"]) == ("ReplicaSet", "left")
        assert "--rescue" in repair["reason"]
        wait_until(lambda: not api.list("v1", "Pod", namespace), "the Pods to be collected")

    @pytest.mark.parametrize("flags", [[], ["--undo"]], ids=["repair", "undo"])
    def test_keeps_an_object_only_when_told_to_rescue(self, control_plane, api, commands, namespace, owner,
                                                      flags):
        stored = api.create(secret(namespace, "database", annotations=controlled_by(owner)))
        commands.repair("-n", namespace, "--apply")
        with paused_collector(control_plane):
            api.delete(owner)
            [repair] = commands.repair("-n", namespace, "--apply", *flags)["repairs"]
            assert repair["state"] == "left" and "--rescue" in repair["reason"]
            assert controller(api.get(stored))
            rescue = commands.repair("-n", namespace, "--apply", "--rescue", *flags, settle="1h")
        assert rescue.states == {"database": "applied"}
        assert survived(api, stored, owner)
