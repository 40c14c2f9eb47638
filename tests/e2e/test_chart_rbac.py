"""What the chart's two accounts may do, as the API server's own authorizer answers it."""

import uuid

import pytest

from tests.harness.chart import NAME, Release, render
from tests.harness.objects import manifest
from tests.harness.waiting import wait_until

CONTROL_PLANE = {"controllers": None}
EVERYTHING = {"apiGroups": ["*"], "resources": ["*"]}
CONNECTIONS = ["nodes/proxy", "pods/exec", "pods/attach", "pods/portforward", "pods/proxy", "pods/log",
               "services/proxy", "serviceaccounts/token"]
POLICY = {
    "annotatedResources": ["secrets", "notes.annotated.example"],
    "exceptions": [{"match": {"resources": ["things.excepted.example"]}, "actions": {"self-owner": "warn"}}],
    "controllers": [
        {"name": "a", "match": {"resources": ["*.matched.example", "things.*", "things.*.example"]},
         "owner": "Widget.Owner.example/{label:label.example/name}"},
        {"name": "b", "match": {}, "promote": "Widget.promoted.example"}]}


class Account:
    def __init__(self, api, user):
        self._api, self._user = api, user

    def may(self, verb, name, namespace="default"):
        """`name` is `plural[.group][/subresource]`."""
        qualified, _, subresource = name.partition("/")
        resource, _, group = qualified.partition(".")
        return self._review(resourceAttributes={"verb": verb, "group": group, "resource": resource,
                                                "subresource": subresource, "namespace": namespace})

    def may_get_url(self, path):
        return self._review(nonResourceAttributes={"verb": "get", "path": path})

    def gets(self, *names):
        """Those of `names` on which it has `get`."""
        return [name for name in names if self.may("get", name)]

    def _review(self, **attributes):
        review = manifest("authorization.k8s.io/v1", "SubjectAccessReview", None, None)
        return self._api.create({**review, "spec": {"user": self._user, **attributes}})["status"]["allowed"]


@pytest.fixture
def accounts(api):
    """accounts(**values) stores the chart's cluster roles under a new name, and returns the server's account
    and the repair job's."""
    def install(**values):
        name = f"release-{uuid.uuid4().hex[:8]}"
        for obj in render({"repair": {"enabled": True}, **values}, name=name):
            if obj["kind"] in ("ClusterRole", "ClusterRoleBinding"):
                api.create(obj)
        server, job = (Account(api, f"system:serviceaccount:{NAME}:{name}{end}") for end in ("", "-repair"))
        wait_until(lambda: server.may("create", "events") and job.may("patch", "secrets"), "the roles")
        return server, job
    return install


def served(api):
    """The discovery entries of every group, by the names that `Account.may` takes."""
    versions = [version["groupVersion"] for group in api.request("GET", "/apis")["groups"]
                for version in group["versions"]]
    found = {}
    for path, group in [("/api/v1", ""), *((f"/apis/{v}", "." + v.partition("/")[0]) for v in versions)]:
        for entry in api.request("GET", path)["resources"]:
            resource, slash, subresource = entry["name"].partition("/")
            found[resource + group + slash + subresource] = entry
    return found


def test_every_built_in_kind_that_can_be_an_owner_is_read_by_get_and_no_subresource_is(api, accounts):
    entries = served(api)
    owners = [name for name, entry in entries.items() if "/" not in name and "watch" in entry["verbs"]]
    assert "deployments.apps" in owners and set(CONNECTIONS) <= set(entries)
    for account in accounts():
        assert account.gets(*entries) == owners


@pytest.mark.parametrize("owners", [
    [{"apiGroups": ["", "apps"], "resources": ["*"]}],
    [{"apiGroups": ["", "*"], "resources": ["*", "*/proxy", "*/scale", *CONNECTIONS]}]],
    ids=["a wildcard in a named group", "named subresources"])
def test_no_entry_grants_get_on_a_built_in_subresource(accounts, owners):
    for account in accounts(rbac={"owners": owners}):
        assert account.gets("pods", *CONNECTIONS, "deployments.apps/scale") == ["pods"]


def test_get_is_granted_in_the_groups_that_the_policy_names(accounts):
    named = [f"any.{group}.example" for group in ("annotated", "matched", "owner", "promoted")]
    others = ["things.other.example", "things.excepted.example", "any.label.example"]
    for account in accounts(policy=POLICY):
        assert account.gets(*named, *others, *CONNECTIONS) == named
        assert account.may("list", "things.other.example")


def test_a_wildcard_in_an_owner_s_group_grants_nothing(accounts):
    for account in accounts(policy={"controllers": [{"name": "a", "match": {}, "owner": "Widget.*/a"}]}):
        assert account.gets("widgets.example.com", *CONNECTIONS) == []


def test_an_entry_beside_the_wildcard_adds_a_group(accounts):
    owners = [EVERYTHING, {"apiGroups": ["whole.example"], "resources": ["*"]},
              {"apiGroups": ["part.example"], "resources": ["widgets"]}]
    granted = ["secrets", "any.whole.example", "widgets.part.example"]
    for account in accounts(rbac={"owners": owners}):
        assert account.gets(*granted, "gadgets.part.example", "widgets.other.example") == granted


@pytest.mark.parametrize("owners, granted", [
    ([], []),
    ([{"apiGroups": [""], "resources": ["configmaps"]}], ["configmaps"]),
    ([{"apiGroups": ["apps", "owner.example"], "resources": ["*"]}],
     ["deployments.apps", "widgets.owner.example", "gadgets.owner.example"]),
    ([{"apiGroups": ["*"], "resources": ["deployments", "widgets"]}],
     ["deployments.apps", "widgets.owner.example", "widgets.promoted.example"])])
def test_a_narrowed_role_gets_only_what_it_may_list(accounts, owners, granted):
    asked = ["configmaps", "secrets", "deployments.apps", "jobs.batch", "widgets.owner.example",
             "gadgets.owner.example", "widgets.promoted.example"]
    server, job = accounts(policy=POLICY, rbac={"owners": owners})
    assert server.gets(*asked) == job.gets(*asked) == granted
    assert [name for name in asked if server.may("list", name)] == granted


@pytest.mark.parametrize("named_by", ["policy", "rbac"])
def test_aggregated_groups_with_connections_get_named_resources_only(accounts, named_by):
    groups = ["subresources.kubevirt.io", "cluster.karmada.io", "image.openshift.io"]
    values = {"policy": {"controllers": [{"name": g, "match": {}, "promote": f"Any.{g}"} for g in groups]},
              "rbac": {"owners": [{"apiGroups": groups, "resources": ["*"]}]}}
    granted = ["clusters.cluster.karmada.io", "imagestreams.image.openshift.io"]
    for account in accounts(**{named_by: values[named_by]}):
        assert account.gets(*granted, "virtualmachineinstances.subresources.kubevirt.io/console",
                            "clusters.cluster.karmada.io/proxy",
                            "imagestreams.image.openshift.io/secrets") == granted


def test_only_the_server_reads_the_api_server_s_metrics(accounts):
    server, job = accounts()
    assert server.may_get_url("/metrics") and not job.may_get_url("/metrics")
    assert not any(map(server.may_get_url, ["/metrics/slis", "/debug/pprof", "/logs"]))


def test_the_server_cannot_change_users_objects(control_plane, api):
    Release(control_plane).install({})
    server = Account(api, f"system:serviceaccount:{NAME}:{NAME}")
    wait_until(lambda: server.may("list", "secrets") and server.may("create", "secrets", NAME), "the roles")
    for verb in ("create", "update", "patch", "delete"):
        for resource in ("secrets", "configmaps", "pods", "nodes"):
            assert not server.may(verb, resource), (verb, resource)
