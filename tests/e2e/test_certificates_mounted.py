"""Certificates that someone else issues, and the API server's own client certificate."""

import json

import pytest

from tests.harness.certificates import Authority
from tests.harness.chart import NAME, own_certificate
from tests.harness.control_plane import ControlPlane
from tests.harness.endpoint import Endpoint
from tests.harness.objects import manifest, secret
from tests.harness.replicas import Replicas
from tests.harness.reviews import recorded
from tests.harness.steady_writes import SteadyWrites, assert_guarded, try_sound_write
from tests.harness.waiting import wait_until
from tests.harness.webhooks import CONFIGURATIONS

pytest_plugins = ["tests.harness.chart_fixtures"]

DNS_NAME = f"{NAME}.{NAME}.svc"


@pytest.fixture(scope="module")
def client_authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("client-authority"))


@pytest.fixture(scope="module")
def control_plane(tmp_path_factory, client_authority):
    """An API server that is set up as docs/security.md says, to present a certificate to our Service."""
    directory = tmp_path_factory.mktemp("control-plane")
    client = client_authority.issue(directory / "client", "/CN=kube-apiserver")
    user = {"client-certificate": f"{client}/tls.crt", "client-key": f"{client}/tls.key"}
    (directory / "webhooks.kubeconfig").write_text(json.dumps(
        {"apiVersion": "v1", "kind": "Config", "users": [{"name": f"{DNS_NAME}:9443", "user": user}]}))
    version = {"apiVersion": "apiserver.config.k8s.io/v1"}
    plugin = {**version, "kind": "WebhookAdmissionConfiguration",
              "kubeConfigFile": f"{directory}/webhooks.kubeconfig"}
    plugins = [{"name": f"{phase}AdmissionWebhook", "configuration": plugin}
               for phase in ("Validating", "Mutating")]
    (directory / "admission.json").write_text(
        json.dumps({**version, "kind": "AdmissionConfiguration", "plugins": plugins}))
    flags = [f"--admission-control-config-file={directory}/admission.json"]
    with ControlPlane(directory, flags, controllers=None) as plane:
        plane.api.create(manifest("v1", "Namespace", None, NAME))
        yield plane


@pytest.fixture
def issue(control_plane, tmp_path):
    """Does the issuer's part: puts a new certificate into the Secret, and returns it."""
    def into(secret_name):
        files = control_plane.authority.issue(tmp_path / "issued", names=[f"DNS:{DNS_NAME}", "IP:127.0.0.1"])
        data = {name: (files / name).read_text() for name in ("tls.crt", "tls.key")}
        return control_plane.api.apply(secret(NAME, secret_name, data=data))
    return into


@pytest.mark.parametrize("source", ["secret", "openshift"])
def test_a_renewed_secret_needs_no_restart(api, namespace, release, issue, tmp_path, cleanup, source):
    authority = release.plane.authority
    values = own_certificate(authority, f"{NAME}-tls") if source == "secret" else {
        "certificates": {"source": source}}
    issue(f"{NAME}-tls")
    release.install({**values, "drainSeconds": 0})
    if source == "openshift":
        for kind in CONFIGURATIONS.values():
            configuration = release.get("admissionregistration.k8s.io/v1", kind)
            for entry in configuration["webhooks"]:
                entry["clientConfig"]["caBundle"] = authority.bundle()
            api.replace(configuration)
    replicas = cleanup.enter_context(Replicas(release, tmp_path))
    replicas.start()
    replicas.wait_until_trusted()

    def certificate(replica):
        connection = Endpoint(replica.https.port, authority.client_context()).new_connection()
        connection.connect()
        with connection.sock:
            return connection.sock.getpeercert()["serialNumber"]

    (first,) = {certificate(replica) for replica in replicas}
    with SteadyWrites(api, namespace, before_each=replicas.service.hang_up):
        issue(f"{NAME}-tls")
        for replica in replicas:
            replica.pod.sync_volumes()
            wait_until(lambda: certificate(replica) != first, "the new certificate to be served")


def test_a_client_ca_admits_only_the_api_server(api, namespace, release, deploy, issue, client_authority):
    issue("own-tls")
    authority = release.plane.authority
    replicas = deploy(**own_certificate(authority), clientCA=client_authority.certificate.read_text())
    assert_guarded(api, namespace)
    for replica in replicas:
        replica.https = Endpoint(replica.https.port, authority.client_context())
        assert replica.post("/validate", recorded("pod-create")).status in (401, 403)
        assert replica.https.get("/healthz").status == 200


def test_a_client_certificate_from_another_ca_is_refused(api, namespace, deploy, tmp_path):
    replicas = deploy(clientCA=Authority(tmp_path / "stranger").certificate.read_text())
    assert "failed calling webhook" in try_sound_write(api, namespace)["message"]
    assert replicas.metric("ownerguard_reviews_total", result="allowed") == 0
