"""The chart with its default values on the real API server, and an ordinary user of that cluster."""

import base64
import ssl

from tests.harness.api import Api
from tests.harness.chart import NAME, Release
from tests.harness.endpoint import Endpoint
from tests.harness.replicas import Pod
from tests.harness.server import Server
from tests.harness.waiting import wait_until


def install_chart(bench, plane):
    """Returns one replica, which has the Deployment's arguments and the token of its ServiceAccount.

    It listens on the Service's own address, because the tests' stand-in for kube-proxy would add latency.
    """
    release = Release(plane)
    release.install({"drainSeconds": 0})
    service = release.get("v1", "Service")["spec"]
    (port,) = [port["port"] for port in service["ports"] if port["name"] == "webhook"]
    template = release.get("apps/v1", "Deployment")["spec"]["template"]
    pod = Pod(release, template["spec"], bench.new_directory())
    flags = [flag for flag in pod.arguments[1:] if not flag.startswith(("--listen=", "--admin-listen="))]
    server = bench.keep(
        Server(bench.new_directory(), *flags, f"--listen={service['clusterIP']}:{port}", env=pod.env))

    wait_until(lambda: all("caBundle" in entry["clientConfig"] for entry in release.entries()),
               "caBundle to be injected")
    release.wait_for_registration()
    bundle = base64.b64decode(release.entries()[0]["clientConfig"]["caBundle"]).decode()
    tls = ssl.create_default_context(cadata=bundle)
    tls.check_hostname = False  # The certificate has the Service's name, which nothing here resolves.
    server.https = Endpoint(port, tls, service["clusterIP"])
    return server


def chart_may_get(api, group, resource):
    review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "metadata": {},
              "spec": {"user": f"system:serviceaccount:{NAME}:{NAME}",
                       "resourceAttributes": {"verb": "get", "group": group, "resource": resource}}}
    return api.create(review)["status"]["allowed"]


class Writer:
    """A ServiceAccount that may create Secrets in its namespace, and get the `owners` resources there.

    An administrator would skip RBAC and the API server's queues, and so make an access review look cheap.
    """

    def __init__(self, plane, namespace, owners, account="writer"):
        name = f"system:serviceaccount:{namespace}:{account}"
        self.user_info = {"username": name, "groups": [
            "system:serviceaccounts", f"system:serviceaccounts:{namespace}", "system:authenticated"]}
        self.api = Api(plane.api.endpoint, plane.service_account_token(namespace, account))
        plane.api.grant(name, ["create"], ["secrets"], namespace)
        plane.api.grant(name, ["get"], owners, namespace)

    def prepared(self, method, path):
        """A function that sends a body and parses nothing, so that our own work does not dilute a ratio."""
        headers = {"Authorization": f"Bearer {self.api.token}", "Accept": "application/json",
                   "Content-Type": "application/json"}
        return lambda body=None: self.api.endpoint.request(method, path, body, headers)
