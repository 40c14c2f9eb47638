"""The cluster changes or fails under steady reviews. No verdict is wrong, and the server recovers unaided."""

import pytest

from tests.harness.objects import cluster_role, crd, dangling, manifest, reference
from tests.harness.outcomes import (ALLOWED, MISSING, UNAVAILABLE, UNCHECKED, UNRESOLVABLE, fill, filled_with,
                                    judge, outcome, wait_for_outcome, wait_until_forgotten,
                                    wait_until_indexed)
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}


def test_the_api_server_is_killed_and_restarted(control_plane, api, steady):
    """With a custom kind, because a starting API server answers before it knows those."""
    api.install_crd(crd("Survivor"))
    strict = {"actions": {"unresolvable-owner": "deny"}}
    with steady(owners=("example.com/v1", "Survivor"), policy=strict) as traffic:
        with traffic.disturbed(UNAVAILABLE):
            control_plane.kill_api_server()
            try:
                traffic.wait_for_rounds(3)
                assert judge(traffic.server, traffic.namespace, dangling(), timeout=3) == UNAVAILABLE
                wait_until(lambda: traffic.server.metric("ownerguard_watches", state="failing"),
                           "the watch to be reported as failing")
            finally:
                control_plane.start_api_server()


def test_rights_are_withdrawn_and_given_back(control_plane, api, namespace, proxy, steady):
    user = f"system:serviceaccount:{namespace}:guard"
    token = control_plane.service_account_token(namespace, "guard")
    api.grant(user, ["create"], ["subjectaccessreviews", "events"])
    binding = api.grant(user, ["list", "watch"], ["configmaps"])
    with steady(proxy.kubeconfig(token)) as traffic:
        server, doomed = traffic.server, traffic.indexed_owner()
        with traffic.disturbed(UNCHECKED, "warned: controller", UNAVAILABLE):
            api.delete(binding)
            wait_until(lambda: not api.allows(user, "list", "configmaps"), "the rights to be gone")
            proxy.end_watches()  # Rights are checked only when a watch begins.
            wait_until(lambda: server.metric("ownerguard_watches", state="forbidden"), "the watch to fail")
            api.delete(doomed)
            successor = traffic.new_owner(doomed["metadata"]["name"])
            for owner in (doomed, successor):
                assert judge(server, traffic.namespace, reference(owner)) == UNCHECKED
            assert fill(server, traffic.namespace, successor).startswith("warned: ")
            traffic.wait_for_rounds(5)
            api.grant(user, ["list", "watch"], ["configmaps"])
        assert judge(server, traffic.namespace, reference(doomed)) == MISSING
        assert fill(server, traffic.namespace, successor) == filled_with(successor)


class TestRecreatedDefinition:
    @pytest.fixture
    def install(self, api, namespace):
        """install(...) replaces the definition of Widget, in a group of this test's own, and returns one."""
        group = f"{namespace}.example.com"
        installed = []

        def replace(scope="Namespaced", plural="widgets", while_absent=lambda: None):
            for old in installed[-1:]:
                api.delete(old)
                api.wait_gone(old)
                while_absent()
            definition = crd("Widget", group, scope)
            definition["metadata"]["name"] = f"{plural}.{group}"
            definition["spec"]["names"]["plural"] = plural
            installed.append(api.install_crd(definition))
            place = namespace if scope == "Namespaced" else None
            path = f"/apis/{group}/v1/{f'namespaces/{place}/' if place else ''}{plural}"
            widget = manifest(f"{group}/v1", "Widget", place, "same-name")
            return wait_until(lambda: (reply := api.request("POST", path, widget, check=False)).ok and reply,
                              "a Widget to be accepted")
        return replace

    @pytest.mark.parametrize("noticed", [True, False], ids=["reviewed meanwhile", "not reviewed meanwhile"])
    def test_owners_of_the_old_one_give_way(self, namespace, steady, install, noticed):
        with steady() as traffic:
            server, old = traffic.server, install()
            wait_until_indexed(server, old)
            new = install(
                while_absent=lambda: noticed and wait_for_outcome(server, namespace, old, UNRESOLVABLE))
            assert judge(server, namespace, reference(new)) == ALLOWED
            assert fill(server, namespace, new) == filled_with(new)
            wait_until_forgotten(server, old)
            wait_until_indexed(server, new)

    def test_with_another_plural(self, namespace, steady, install):
        with steady() as traffic:
            wait_until_indexed(traffic.server, install())
            new = install(plural="thingies")
            assert judge(traffic.server, namespace, reference(new)) == ALLOWED
            assert fill(traffic.server, namespace, new) == filled_with(new)
            wait_until_indexed(traffic.server, new)

    def test_at_cluster_scope(self, namespace, steady, install):
        with steady() as traffic:
            wait_until_indexed(traffic.server, install())
            new = install("Cluster")
            assert outcome(traffic.server, cluster_role("dependent", [reference(new)])) == ALLOWED
            assert judge(traffic.server, namespace, reference(new)) == ALLOWED
            assert fill(traffic.server, namespace, new) == filled_with(new)

    @pytest.mark.parametrize("fill_first", [True, False])
    def test_no_longer_at_cluster_scope(self, namespace, other_namespace, steady, install, fill_first):
        with steady() as traffic:
            assert judge(traffic.server, namespace, reference(install("Cluster"))) == ALLOWED
            new = install()
            if fill_first:
                assert fill(traffic.server, other_namespace, new).startswith("warned: ")
            assert judge(traffic.server, other_namespace, reference(new)).startswith("denied: ")
            assert judge(traffic.server, namespace, reference(new)) == ALLOWED
