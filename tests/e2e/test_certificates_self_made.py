"""The default certificates: made by the replicas themselves, shared through a Secret, and renewed."""

import base64
import re
import socket
import ssl
import subprocess

from tests.harness.chart import NAME
from tests.harness.steady_writes import SteadyWrites, assert_guarded
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.chart_fixtures"]

CONTROL_PLANE = {"controllers": None}


def split(bundle):
    return set(re.findall(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", bundle, re.DOTALL))


def registered_bundles(release):
    return {base64.b64decode(entry["clientConfig"].get("caBundle", "")).decode()
            for entry in release.entries()}


def served(replica, bundle):
    """The replica's certificate, which has to verify against `bundle` for the Service's name."""
    with socket.create_connection(("127.0.0.1", replica.https.port), timeout=30) as plain:
        context = ssl.create_default_context(cadata=bundle)
        with context.wrap_socket(plain, server_hostname=f"{NAME}.{NAME}.svc") as connection:
            return connection.getpeercert(binary_form=True)


def test_replicas_that_start_together_agree_on_one_ecdsa_ca(api, namespace, release, deploy):
    replicas = deploy(replicas=4)
    material = release.certificates()
    assert len(split(material["ca.crt"])) == 1
    assert registered_bundles(release) == {material["ca.crt"]}
    assert {served(replica, material["ca.crt"]) for replica in replicas} == {
        ssl.PEM_cert_to_DER_cert(material["tls.crt"])}
    for name in ("ca.crt", "tls.crt"):
        text = subprocess.check_output(["openssl", "x509", "-text"], input=material[name], text=True)
        assert "id-ecPublicKey" in text
    assert not any("PRIVATE KEY" in replica.log() for replica in replicas)
    assert_guarded(api, namespace)


def test_renewing_the_certificate_and_the_ca_loses_no_write(api, namespace, release, deploy):
    replicas = deploy(certificates={"lifetime": "12s", "caLifetime": "36s"})
    (first_ca,) = split(release.certificates()["ca.crt"])
    seen = {replica: set() for replica in replicas}
    bundle_sizes = set()

    def first_ca_is_retired():
        bundles = registered_bundles(release)
        for bundle in bundles:
            bundle_sizes.add(len(split(bundle)))
            for replica in replicas:
                seen[replica].add(served(replica, bundle))
        return not any(first_ca in bundle for bundle in bundles)

    # An open connection would hide a certificate that the API server does not trust.
    with SteadyWrites(api, namespace, before_each=replicas.service.hang_up):
        wait_until(first_ca_is_retired, "the first CA to leave caBundle", timeout=120)
    assert 2 in bundle_sizes
    assert all(len(certificates) >= 3 for certificates in seen.values())


def test_a_ca_bundle_that_was_removed_is_put_back(api, namespace, release, deploy):
    replicas = deploy()
    configuration = release.get("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")
    api.patch(configuration, [{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}], "json")
    replicas.wait_until_trusted()
    assert_guarded(api, namespace)


def test_deleting_the_secret_replaces_the_ca(api, namespace, release, deploy):
    replicas = deploy()
    (old_ca,) = split(release.certificates()["ca.crt"])
    secret = release.get("v1", "Secret", f"{NAME}-ca")
    api.delete(secret)
    wait_until(lambda: api.exists(secret), "a new Secret")
    wait_until(lambda: old_ca not in "".join(registered_bundles(release)), "the old CA to go")
    new_ca = release.certificates()["ca.crt"]
    for replica in replicas:
        replica.process.wait_for(lambda: served(replica, new_ca), "the new certificate")
    release.wait_for_registration()
    assert_guarded(api, namespace)
