"""A certificate is caught half written. The last good one is served until the new one is whole."""

import ssl

import pytest

from tests.harness.raw_clients import connect
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

# From the new certificate and key, to what is on disk meanwhile. None is a missing file.
TEARS = {
    "half a certificate": lambda crt, key: {"tls.crt": crt[:len(crt) // 2], "tls.key": key},
    "half a chain": lambda crt, key: {"tls.crt": crt + crt[:len(crt) // 2], "tls.key": key},
    "an empty key": lambda crt, key: {"tls.key": "", "tls.crt": crt},
    "no key": lambda crt, key: {"tls.key": None, "tls.crt": crt},
    "the old key": lambda crt, key: {"tls.crt": crt},
}


def put(directory, files):
    for name, text in files.items():
        if text is None:
            (directory / name).unlink()
        else:
            (directory / name).write_text(text)


def served(server):
    with connect(server.https) as client:
        return ssl.DER_cert_to_PEM_cert(client.getpeercert(binary_form=True))


@pytest.mark.parametrize("tear", TEARS)
def test_a_torn_certificate(steady, tmp_path, tear):
    with steady() as traffic:
        server = traffic.server
        old, renewed = served(server), server.authority.issue(tmp_path / "renewed")
        new = {name: (renewed / name).read_text() for name in ("tls.crt", "tls.key")}

        def failing():
            return server.metric("ownerguard_reload_failing", subject="certificate")
        put(server.cert_dir, TEARS[tear](*new.values()))
        wait_until(failing, "the torn files to be noticed", timeout=20)
        traffic.wait_for_rounds(5)
        assert served(server) == old

        put(server.cert_dir, new)
        wait_until(lambda: served(server) == new["tls.crt"] and not failing(), "the new certificate")
