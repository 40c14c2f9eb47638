"""The other servers: nginx, the Go webhook and the synthetic API server. Each is a context manager."""

import json
import os
import string
import subprocess
from pathlib import Path

from tests.harness.api import Api
from tests.harness.certificates import Authority
from tests.harness.commands import write_yaml
from tests.harness.endpoint import Endpoint
from tests.harness.objects import kubeconfig
from tests.harness.paths import ROOT, program
from tests.harness.process import Process, free_port

HERE = Path(__file__).parent


class Peer:
    """Has `https`, `authority` and `process`, as the harness's Server does."""

    def __init__(self, directory):
        self.directory = directory
        self.authority = Authority(directory)
        self.authority.issue(directory)
        self.https = Endpoint(free_port(), self.authority.client_context())
        self.address = f"{self.https.host}:{self.https.port}"
        self.command = self.process = None

    def __enter__(self):
        self.process = Process(self.command, self.directory / "log")
        try:
            self.process.wait_for(lambda: self.https.get("/"), f"{type(self).__name__} to listen")
        except BaseException:
            self.process.stop()
            raise
        return self

    def __exit__(self, *_):
        self.process.stop()

    def _go_command(self, name, objects):
        executable = ROOT / "build/bench" / name
        subprocess.run([program("go"), "build", "-buildvcs=false", "-o", executable, f"./{name}"], check=True,
                       cwd=HERE / "go", env={**os.environ, "CGO_ENABLED": "0"}, timeout=600)
        objects_file = self.directory / "objects.json"
        objects_file.write_text(json.dumps(list(objects)))
        return [executable, "-listen", self.address, "-cert-dir", self.directory, "-objects", objects_file]


class Nginx(Peer):
    def __init__(self, directory, wrapper):
        super().__init__(directory)
        template = string.Template((HERE / "nginx.conf").read_text())
        (directory / "nginx.conf").write_text(template.substitute(address=self.address))
        self.command = [*wrapper, program("nginx"), "-p", directory, "-c", "nginx.conf"]


class GoWebhook(Peer):
    def __init__(self, directory, owners, wrapper=()):
        super().__init__(directory)
        self.command = [*wrapper, *self._go_command("webhook", owners)]


class SyntheticApiServer(Peer):
    """Serves `objects`, and that many generated ReplicaSets. See go/apiserver/main.go."""

    def __init__(self, directory, objects, generated, wrapper):
        super().__init__(directory)
        self.command = [*wrapper, *self._go_command("apiserver", objects), "-generate", generated]
        self.generated = generated
        self._api = Api(self.https, "unchecked")
        cluster = {"server": self.https.url, "certificate-authority": str(self.authority.certificate)}
        self.kubeconfig = write_yaml(directory / "config", kubeconfig(cluster, {"token": self._api.token}))

    def first_generated(self, count):
        items = self._api.request("GET", "/apis/apps/v1/replicasets", limit=count)["items"]
        return [{**item, "apiVersion": "apps/v1", "kind": "ReplicaSet"} for item in items]

    def requests(self):
        return self._api.request("GET", "/control/requests")["count"]

    def relist(self):
        """Makes its one client list the ReplicaSets again. Returns when that was, in epoch microseconds."""
        span = self._api.request("POST", "/control/relist")
        return range(span["began"], span["ended"])
