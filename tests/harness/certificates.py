"""Throwaway ECDSA certificates, made with the openssl command."""

import base64
import ssl
import subprocess
from pathlib import Path


def _certify(key, certificate, subject, *options):
    key.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
         "-days", "7", "-keyout", key, "-out", certificate, "-subj", subject, *options],
        check=True, capture_output=True)


class Authority:
    """A CA, kept in `directory` as ca.crt and ca.key."""

    def __init__(self, directory):
        self.certificate = Path(directory) / "ca.crt"
        self.key = Path(directory) / "ca.key"
        _certify(self.key, self.certificate, "/CN=test authority")

    def issue(self, directory, subject="/CN=localhost", names=("IP:127.0.0.1", "DNS:localhost")):
        """Writes tls.crt and tls.key, good for a server or a client, and returns `directory`."""
        directory = Path(directory)
        _certify(directory / "tls.key", directory / "tls.crt", subject,
                 "-CA", self.certificate, "-CAkey", self.key,
                 "-addext", "basicConstraints=critical,CA:FALSE",
                 "-addext", "subjectAltName=" + ",".join(names))
        return directory

    def bundle(self):
        """The value of a webhook's caBundle."""
        return base64.b64encode(self.certificate.read_bytes()).decode()

    def client_context(self):
        return ssl.create_default_context(cafile=self.certificate)
