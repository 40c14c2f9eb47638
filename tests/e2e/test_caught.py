"""Writes that Kubernetes would accept and then punish."""

import uuid

import pytest

from tests.harness.assertions import assert_clean, assert_denied, assert_warned
from tests.harness.objects import (cluster_role, config_map, crd, dangling, manifest, owned_by, reference,
                                   references, secret, uid, workload)


def role_binding(namespace, name, owners):
    return {**manifest("rbac.authorization.k8s.io/v1", "RoleBinding", namespace, name, owners),
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}}


def storage_class(name, owners):
    return {**manifest("storage.k8s.io/v1", "StorageClass", None, name, owners), "provisioner": "example.com"}


def csi_driver(name, owners):
    return {**manifest("storage.k8s.io/v1", "CSIDriver", None, name, owners), "spec": {}}


def deployment(namespace, name, owners=()):
    return workload("Deployment", namespace, name, owners)


@pytest.fixture
def owner(api, namespace):
    return api.create(config_map(namespace, "settings"))


def test_a_secret_piped_to_another_namespace(control_plane, api, guard, owner, namespace, other_namespace):
    guard()
    api.create(secret(namespace, "token", [reference(owner)], {"password": "example"}))
    exported = control_plane.kubectl("get", "secret", "token", "-n", namespace, "-o", "yaml").stdout
    moved = exported.replace(f"namespace: {namespace}", f"namespace: {other_namespace}")

    result = control_plane.kubectl("apply", "-f", "-", stdin=moved, check=False)
    assert result.returncode == 1
    assert ('cross-namespace-owner: metadata.ownerReferences[0] names ConfigMap "settings", which is in '
            f'namespace "{namespace}". Kubernetes would delete this Secret from "{other_namespace}" at once.'
            ) in result.stderr
    assert "ownerguard.dev/controller" in result.stderr
    assert not api.exists(secret(other_namespace, "token"))


@pytest.mark.parametrize("build", [role_binding, deployment])
def test_an_operator_stamping_its_resource_on_other_namespaces(api, guard, namespace, other_namespace, build):
    api.install_crd(crd("Platform"))
    guard()
    platform = api.create(manifest("example.com/v1", "Platform", namespace, "main"))
    stamp = [reference(platform, controller=True)]
    assert_clean(api.create(build(namespace, "part", stamp)))
    assert_denied(api.create(build(other_namespace, "part", stamp), check=False),
                  "cross-namespace-owner", 'Platform "main"', namespace)


@pytest.mark.parametrize("build", [cluster_role, storage_class, csi_driver])
def test_a_cluster_scoped_object_owned_by_a_deployment(api, guard, namespace, build):
    guard()
    operator = api.create(deployment(namespace, "operator"))
    assert_denied(api.create(build("owned", [reference(operator)]), check=False),
                  "namespaced-owner", 'Deployment "operator"')


def test_a_namespace_is_judged_as_cluster_scoped(api, guard, owner, namespace):
    guard()
    its_namespace = manifest("v1", "Namespace", None, namespace)
    assert_denied(api.patch(its_namespace, owned_by(reference(owner)), check=False), "namespaced-owner")


@pytest.mark.parametrize("wrong", [{"name": "setings"}, {"kind": "Secret"}])
def test_the_right_uid_with_the_wrong_name_or_kind(api, guard, owner, namespace, wrong):
    guard()
    assert_clean(api.create(secret(namespace, "right", [reference(owner)])))
    assert_denied(api.create(secret(namespace, "wrong", [reference(owner, **wrong)]), check=False),
                  "missing-owner", "at once")


def test_a_refusal_gives_away_no_uid_and_no_namespace(api, guard, owner, namespace, other_namespace):
    guard()
    for place in (namespace, other_namespace):
        reply = api.create(secret(place, "guess", [dangling("settings")]), check=False)
        assert_denied(reply, "missing-owner")
        assert uid(owner) not in reply["message"]
    assert namespace not in reply["message"]


class TestRestoredClaim:
    @pytest.fixture
    def claim(self, api, namespace):
        restored = api.create(workload("StatefulSet", namespace, "postgres"))
        stale = reference(restored, uid=str(uuid.uuid4()), controller=True)
        return {**manifest("v1", "PersistentVolumeClaim", namespace, "data-postgres-0", [stale]),
                "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}

    def test_is_refused(self, api, guard, claim):
        guard()
        assert_denied(api.create(claim, check=False), "missing-owner", 'StatefulSet "postgres"', "at once")

    def test_loses_only_the_stale_reference_under_strip(self, api, guard, claim, owner):
        guard(policy={"actions": {"missing-owner": "strip"}})
        references(claim).append(reference(owner))
        stored = api.create(claim)
        assert_warned(stored, "missing-owner", 'StatefulSet "postgres"')
        assert references(stored) == [reference(owner)]

    def test_is_refused_under_strip_if_nothing_stripped_it(self, api, guard, claim):
        guard(policy={"actions": {"missing-owner": "strip"}}, paths=["/validate"])
        assert_denied(api.create(claim, check=False), "missing-owner")


@pytest.mark.parametrize("subresource", [None, "status"])
def test_a_bad_reference_added_to_an_existing_object(api, guard, owner, other_namespace, subresource):
    guard()
    existing = api.create(deployment(other_namespace, "web"))
    reply = api.patch(existing, owned_by(reference(owner)), subresource=subresource, check=False)
    assert_denied(reply, "cross-namespace-owner")
    assert references(api.get(existing)) == []


@pytest.mark.parametrize("api_version", ["v1", "apps/v1beta1", "extensions/v1beta1"])
def test_an_unserved_api_version_gets_the_served_one(api, guard, namespace, api_version):
    guard()
    misspelt = reference(api.create(deployment(namespace, "web")), apiVersion=api_version)
    assert_warned(api.create(secret(namespace, "token", [misspelt])), "unresolvable-owner", "apps/v1")


def test_an_object_that_owns_itself(api, guard, owner):
    guard()
    assert_denied(api.patch(owner, owned_by(reference(owner, blockOwnerDeletion=True)), check=False),
                  "self-owner", "foreground")


def test_one_uid_listed_twice(api, guard, owner, namespace):
    guard()
    twice = [reference(owner), reference(owner, controller=True)]
    assert_warned(api.create(secret(namespace, "token", twice)), "duplicate-owner")


def test_a_wrong_name_is_not_excused_by_a_reference_with_the_same_uid(api, guard, owner, namespace):
    guard()
    twice = [reference(owner), reference(owner, name="setings")]
    assert_denied(api.create(secret(namespace, "token", twice), check=False), "missing-owner")


def test_a_missing_owner_beside_a_live_one_is_a_warning(api, guard, owner, namespace):
    guard()
    assert_warned(api.create(secret(namespace, "token", [dangling(), reference(owner)])),
                  "missing-owner", "ownerReferences[0]")


def test_a_refusal_lists_every_violation(api, guard, owner, other_namespace):
    guard()
    reply = api.create(secret(other_namespace, "token", [reference(owner), dangling()]), check=False)
    assert_denied(reply, "cross-namespace-owner", "ownerReferences[0]")
    assert_denied(reply, "missing-owner", "ownerReferences[1]")


def test_a_kind_that_we_may_not_read_is_allowed_with_a_warning(control_plane, api, guard, owner, namespace):
    token = control_plane.service_account_token(namespace, "no-rights")
    guard(kubeconfig=control_plane.write_kubeconfig("no-rights", {"token": token}))
    reply = api.create(secret(namespace, "token", [reference(owner)]))
    assert "ConfigMap" in " ".join(reply.warnings)
