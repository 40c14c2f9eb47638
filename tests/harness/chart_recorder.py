"""The installed chart, with a recorder at its Service's address. Load the fixtures with `pytest_plugins`."""

import http.server
import json
import ssl
import threading

import pytest

from .chart import NAME, Release, api_server_metrics, own_certificate


class Recorder(http.server.ThreadingHTTPServer):
    """Allows everything, and notes the paths that were called."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.calls.append(self.path.partition("?")[0])
            review["response"] = {"uid": review.pop("request")["uid"], "allowed": True}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(review).encode())

    def __init__(self, address, cert_dir):
        super().__init__(address, self.Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cert_dir / "tls.crt", cert_dir / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.calls = []


@pytest.fixture(scope="module")
def set_policy(control_plane):
    installed = []

    def install(policy):
        if installed != [policy]:
            Release(control_plane).install({**own_certificate(control_plane.authority), "policy": policy})
            installed[:] = [policy]
    install({})
    return install


@pytest.fixture(scope="module")
def recorder(control_plane, set_policy, tmp_path_factory):
    address = Release(control_plane).get("v1", "Service")["spec"]["clusterIP"], 9443
    cert_dir = control_plane.authority.issue(tmp_path_factory.mktemp("tls"), names=[f"DNS:{NAME}.{NAME}.svc"])
    with Recorder(address, cert_dir) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def calls(api, recorder, set_policy):
    """calls(verb, ...) makes a write as a dry run, and returns the paths that the API server called."""
    def write(verb, *arguments, policy=None, **options):
        set_policy(policy or {})
        recorder.calls.clear()
        verb(*arguments, dryRun="All", **options)
        return list(recorder.calls)
    yield write
    # Under `Ignore`, a condition that cannot be evaluated looks just like one that is false.
    counted = [line for line in api_server_metrics(api).splitlines() if "admission_match_condition" in line]
    assert counted
    assert not [line for line in counted if "errors_total{" in line and 'name="canary.' not in line]
