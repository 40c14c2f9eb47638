"""etcd, kube-apiserver and kube-controller-manager on loopback. With no nodes, Pods are stored, not run."""

import json
import secrets
import subprocess
import uuid
from pathlib import Path

from .api import Api
from .certificates import Authority
from .endpoint import Endpoint
from .etcd import Etcd
from .objects import config_map, kubeconfig, reference
from .paths import program
from .process import Process, free_port
from .waiting import wait_until

# On by default in OpenShift.
ENFORCE_OWNER_RIGHTS = "--enable-admission-plugins=OwnerReferencesPermissionEnforcement"


def _service_range(port):
    """Whatever listens on a clusterIP on loopback is reached through that Service, with no kube-proxy.

    The range is made from the API server's port, so no two control planes hand out the same address.
    """
    return f"127.{port // 256}.{port % 256}.0/24"


class ControlPlane:
    """A context manager. `controllers` is the value of --controllers, or None for no controller manager.

    `api` and `kubeconfig` are the administrator's. Client certificates issued by `authority` are accepted.
    With an `audit_policy`, the API server writes `audit_log`.
    """

    def __init__(self, directory, api_server_flags=(), controllers="*", audit_policy=None, durable=False):
        self.directory = Path(directory)
        self.authority = Authority(self.directory / "pki")
        self.port = free_port()
        self.api = Api(Endpoint(self.port, self.authority.client_context()), secrets.token_hex(16))
        self.url = self.api.endpoint.url
        self.kubeconfig = self.write_kubeconfig("admin", {"token": self.api.token})
        self.etcd = Etcd(self.directory, durable)
        self.api_server = self.controller_manager = None
        self._api_server_flags = list(api_server_flags)
        self.audit_log = self.directory / "audit.log"
        if audit_policy:
            policy_file = self.directory / "audit-policy.json"
            policy_file.write_text(json.dumps(audit_policy))
            self._api_server_flags += [f"--audit-policy-file={policy_file}",
                                       f"--audit-log-path={self.audit_log}"]
        self._controllers = controllers
        self._serving = self.authority.issue(self.directory / "pki/api-server")
        self._signing = self.authority.issue(self.directory / "pki/service-accounts")

    def __enter__(self):
        try:
            self.etcd.start()
            self.start_api_server()
            if self._controllers:
                self.start_controller_manager()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in (self.controller_manager, self.api_server):
            if process:
                process.stop()
        self.etcd.discard()

    def back_up_etcd(self):
        """Returns what restore_etcd takes. No connection is broken."""
        return self.etcd.back_up()

    def restore_etcd(self, backup):
        """Restarts etcd and the API server on the earlier data, so that resourceVersions go backwards.

        A running controller manager is restarted too, because its watches would stay silent.
        """
        had_controllers = self.controller_manager is not None and self.controller_manager.running
        if had_controllers:
            self.stop_controller_manager()
        self.kill_api_server()
        self.etcd.restore(backup)
        self.start_api_server()
        if had_controllers:
            self.start_controller_manager()

    def start_api_server(self):
        tokens = self.directory / "tokens.csv"
        tokens.write_text(f"{self.api.token},admin,admin,system:masters\n")
        self.api_server = self._launch(
            "kube-apiserver", f"--etcd-servers={self.etcd.url}", f"--secure-port={self.port}",
            "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
            f"--service-cluster-ip-range={_service_range(self.port)}",
            f"--tls-cert-file={self._serving}/tls.crt", f"--tls-private-key-file={self._serving}/tls.key",
            f"--client-ca-file={self.authority.certificate}", f"--token-auth-file={tokens}",
            "--authorization-mode=RBAC", f"--service-account-issuer={self.url}",
            f"--service-account-key-file={self._signing}/tls.crt",
            f"--service-account-signing-key-file={self._signing}/tls.key", *self._api_server_flags)
        self.api_server.wait_for(
            lambda: all(self.api.request("GET", path, check=False).ok
                        for path in ("/readyz", "/api/v1/namespaces/default")), "kube-apiserver to be ready")

    def kill_api_server(self):
        self.api_server.stop()

    def start_controller_manager(self, controllers=None):
        """Returns once the garbage collector is at work, so `controllers` must include it."""
        self.controller_manager = self._launch(
            "kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--secure-port=0",
            "--leader-elect=false", f"--controllers={controllers or self._controllers or '*'}",
            "--kube-api-qps=1000", "--kube-api-burst=2000", "--use-service-account-credentials",
            f"--service-account-private-key-file={self._signing}/tls.key",
            f"--root-ca-file={self.authority.certificate}",
            f"--flex-volume-plugin-dir={self.directory}/volume-plugins")
        self.wait_for_collector()

    def stop_controller_manager(self):
        self.controller_manager.stop()

    def restart_controller_manager(self):
        """The collector looks for newly installed kinds only every 30 s. This is quicker."""
        self.stop_controller_manager()
        self.start_controller_manager()

    def wait_for_collector(self):
        """Has the garbage collector delete something, to give it its chance at all that came before."""
        owner = self.api.create(config_map("default", f"canary-{uuid.uuid4()}"))
        dependent = self.api.create(config_map("default", f"canary-{uuid.uuid4()}", [reference(owner)]))
        self.api.delete(owner)
        self.controller_manager.wait_for(lambda: not self.api.exists(dependent), "the garbage collector")

    def write_kubeconfig(self, name, user):
        """`user` is the body of a kubeconfig's user entry, such as {"token": ...}."""
        cluster = {"server": self.url, "certificate-authority": str(self.authority.certificate)}
        path = self.directory / f"{name}.kubeconfig"
        path.write_text(json.dumps(kubeconfig(cluster, user)))
        return path

    def service_account_token(self, namespace, name):
        """A new token of a ServiceAccount, which is created if need be."""
        account = {"apiVersion": "v1", "kind": "ServiceAccount",
                   "metadata": {"namespace": namespace, "name": name}}
        self.api.apply(account)
        request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}}
        token = self.api.request("POST", self.api.path(account, "token"), request)["status"]["token"]
        wait_until(lambda: Api(self.api.endpoint, token).request("GET", "/api", check=False).ok,
                   f"the token of {name} to be accepted")
        return token

    def kubectl(self, *arguments, stdin="", check=True):
        result = subprocess.run(
            [program("kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.directory}/kubectl",
             *map(str, arguments)], input=stdin, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0 or not check, f"kubectl {arguments} failed: {result.stderr}"
        return result

    def _launch(self, name, *flags):
        return Process([program(name), *flags], self.directory / f"{name}.log")
