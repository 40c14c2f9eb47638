"""Everyday helm and kubectl commands lose no Secret, under the chart's own registration and account."""

import json

import pytest
import yaml

from tests.harness.chart import Release, helm
from tests.harness.collector import outlives, survived
from tests.harness.commands import write_yaml
from tests.harness.objects import (CONTROLLER, FILLED, cluster_role, config_map, controlled_by, reference,
                                   references, secret, workload)
from tests.harness.replicas import Replicas

pytest_plugins = ["tests.harness.commands"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller"}

POLICY = {"controllers": [{"name": "every-secret", "owner": "ConfigMap/owner",
                           "match": {"resources": ["secrets"], "namespaces": ["ruled-*"]}}]}
KEEP = {"helm.sh/resource-policy": "keep"}


@pytest.fixture(scope="module", autouse=True)
def installed(control_plane, tmp_path_factory):
    """One installation serves the whole file, and goes with its control plane."""
    release = Release(control_plane)
    release.install({"drainSeconds": 0, "replicas": 1, "policy": POLICY})
    with Replicas(release, tmp_path_factory.mktemp("replicas")) as replicas:
        replicas.start()
        replicas.wait_until_trusted()
        yield


class Application:
    """A user's Helm release."""

    def __init__(self, plane, namespace, directory):
        self._flags = [f"--kubeconfig={plane.kubeconfig}", f"--namespace={namespace}"]
        self._chart = directory / "application"
        write_yaml(self._chart / "Chart.yaml", {"apiVersion": "v2", "name": "app", "version": "1.0.0"})

    def helm(self, *arguments):
        return helm(*self._flags, *arguments)

    def upgrade(self, *objects):
        write_yaml(self._chart / "templates/objects.yaml", *objects)
        self.helm("upgrade", "app", self._chart, "--install")


@pytest.fixture
def application(control_plane, namespace, tmp_path):
    return Application(control_plane, namespace, tmp_path)


def test_an_upgrade_that_renames_the_owner_keeps_the_secret(api, application, commands, namespace):
    def objects(name, version):
        return [workload("Deployment", namespace, name),
                secret(namespace, "database", data={"version": version},
                       annotations={CONTROLLER: f"Deployment.apps/{name}"})]

    # Helm writes the Secret before the Deployment, so only the second revision fills it.
    for version in "12":
        application.upgrade(*objects("web", version))
    web, database = map(api.get, objects("web", "2"))
    assert references(database) == [reference(web, controller=True)]

    assert commands.check(*objects("site", "2")).status == 0
    application.upgrade(*objects("site", "2"))
    assert survived(api, database, web)


@pytest.mark.parametrize("withdrawn", [None, {CONTROLLER: "none"}], ids=["removed", "none"])
@pytest.mark.parametrize("side", ["--server-side=false", "--server-side=true"], ids=["client", "server"])
def test_an_apply_that_withdraws_the_annotation_releases(control_plane, api, namespace, owner, side,
                                                         withdrawn):
    def apply(annotations):
        manifest = secret(namespace, "database", annotations=annotations)
        control_plane.kubectl("apply", side, "-f", "-", stdin=json.dumps(manifest))
        return api.get(manifest)

    assert references(apply(controlled_by(owner))) == [reference(owner, controller=True)]
    released = apply(withdrawn)
    assert outlives(api, released, owner)
    assert FILLED not in released["metadata"].get("annotations", {})


class TestABackupMadeWithKubectl:
    @pytest.fixture
    def back_up(self, control_plane, api, namespace):
        """back_up(owner, **metadata) fills a Secret, and returns it, its copy and what kubectl was told."""
        def copy(owner, **metadata):
            original = api.create(secret(namespace, "database", annotations=controlled_by(owner)))
            assert references(original) == [reference(owner, controller=True)]
            backup = yaml.safe_load(
                control_plane.kubectl("get", "secret", "database", "-n", namespace, "-o", "yaml").stdout)
            backup["metadata"].update(metadata)
            created = control_plane.kubectl("create", "-f", "-", stdin=yaml.safe_dump(backup), check=False)
            return original, backup, created
        return copy

    @pytest.mark.parametrize("place", ["beside the original", "in another namespace"])
    def test_outlives_the_owner(self, api, back_up, namespace, other_namespace, owner, place):
        if place == "beside the original":
            original, backup, created = back_up(owner, name="backup")
        else:
            owner = api.create(cluster_role(namespace))
            original, backup, created = back_up(owner, namespace=other_namespace)
        assert created.returncode == 0, created.stderr
        api.patch(backup, {"metadata": {"labels": {"written": "again"}}})
        assert outlives(api, backup, owner)
        assert not survived(api, original, owner)
        assert "controller: " in created.stderr and "copy" in created.stderr

    def test_is_denied_if_its_reference_crosses_namespaces(self, api, back_up, other_namespace, owner):
        api.create(config_map(other_namespace, "owner"))
        _, backup, created = back_up(owner, namespace=other_namespace)
        assert "cross-namespace-owner" in created.stderr
        assert not api.exists(backup)


def test_what_helm_says_it_kept_is_kept(api, application, namespace):
    owner = config_map(namespace, "settings")
    for version in "12":
        kept = secret(namespace, "database", data={"version": version},
                      annotations={**controlled_by(owner), **KEEP})
        application.upgrade(owner, kept)
    owner = api.get(owner)
    assert "kept" in application.helm("uninstall", "app").stdout
    assert survived(api, kept, owner)


def test_a_rule_for_every_secret_spares_the_release_history(control_plane, api, tmp_path):
    namespace = api.new_namespace("ruled")
    owner = api.create(config_map(namespace, "owner"))
    application = Application(control_plane, namespace, tmp_path)
    for version in "12":
        application.upgrade(secret(namespace, "database", data={"version": version}))
    history = api.list("v1", "Secret", namespace, labelSelector="owner=helm")

    assert not outlives(api, secret(namespace, "database"), owner)
    assert [survived(api, revision, owner) for revision in history] == [True, True]
    assert len(json.loads(application.helm("history", "app", "--output=json").stdout)) == 2
