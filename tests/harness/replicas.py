"""What a kubelet would do with the chart's Pods: their own arguments, volumes and token, on loopback."""

import base64
import contextlib
import itertools
import tempfile
from pathlib import Path

from .chart import NAME
from .server import Server
from .service_proxy import ServiceProxy
from .waiting import wait_until


def project(directory, files):
    """Writes a volume as the kubelet does: every file changes at once, by the swap of one symlink."""
    directory.mkdir(parents=True, exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix="..", dir=directory))
    for name, content in files.items():
        (version / name).write_bytes(content)
        if not (directory / name).is_symlink():
            (directory / name).symlink_to(f"..data/{name}")
    (directory / "..next").symlink_to(version.name)
    (directory / "..next").replace(directory / "..data")


class Pod:
    """The files, arguments and environment of a Pod spec's one container. `root` stands for its `/`."""

    def __init__(self, release, spec, root, token=None):
        self._release, self._spec, self._root = release, spec, root
        (self._container,) = spec["containers"]
        self.sync_volumes()
        self.token = token or release.plane.service_account_token(NAME, spec["serviceAccountName"])
        self.set_token(self.token)
        self.arguments = [word.replace("=/", f"={root}/") for word in self._container["args"]]
        self.arguments.append(f"--service-account-dir={root}/account")
        self.env = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBECONFIG": "", "HOME": str(root),
                    "KUBERNETES_SERVICE_PORT": str(release.plane.port)}

    def set_token(self, token):
        authority = self._release.plane.authority.certificate.read_bytes()
        project(self._root / "account", {"token": token.encode(), "ca.crt": authority})

    def sync_volumes(self):
        volumes = {volume["name"]: volume for volume in self._spec["volumes"]}
        for mount in self._container["volumeMounts"]:
            project(self._root / mount["mountPath"].lstrip("/"), self._files(volumes[mount["name"]]))

    def _files(self, volume):
        if "secret" in volume:
            data = self._release.get("v1", "Secret", volume["secret"]["secretName"])["data"]
            return {name: base64.b64decode(content) for name, content in data.items()}
        data = self._release.get("v1", "ConfigMap", volume["configMap"]["name"])["data"]
        return {name: content.encode() for name, content in data.items()}


class Replica(Server):
    """Replicas share one address here, so each gets free ports in place of the Deployment's."""

    def __init__(self, pod, directory):
        self.pod = pod
        command, *flags = pod.arguments
        assert command == "serve"
        flags = [flag for flag in flags if not flag.startswith(("--listen=", "--admin-listen="))]
        super().__init__(directory, *flags, env=pod.env)


class Replicas:
    """A context manager: the installed Deployment's servers, behind the address of its Service."""

    def __init__(self, release, directory):
        self._release, self._directory = release, Path(directory)
        self._numbers = itertools.count(1)
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        service = self._release.get("v1", "Service")["spec"]
        (port,) = [port["port"] for port in service["ports"] if port["name"] == "webhook"]
        self.service = self._stack.enter_context(ServiceProxy((service["clusterIP"], port)))
        return self

    def __exit__(self, *_):
        self._stack.close()

    def __iter__(self):
        return iter(list(self.service.servers))

    def start(self, count=None, token=None):
        """Starts them together, by default as many as the Deployment asks for, and waits for the Service."""
        deployment = self._release.get("apps/v1", "Deployment")["spec"]
        started = []
        for number in itertools.islice(self._numbers, count or deployment["replicas"]):
            directory = self._directory / f"replica-{number}"
            pod = Pod(self._release, deployment["template"]["spec"], directory / "root", token)
            started.append(Replica(pod, directory))
        for replica in started:
            self._stack.callback(replica.start(wait=False).stop)
            self.service.servers.append(replica)
        for replica in started:
            replica.process.wait_for(lambda: replica in self.service.ready, "a replica to be ready")
        return started

    def stop(self, replica):
        replica.stop()
        self.service.servers.remove(replica)

    def roll(self):
        """As the Deployment's strategy does: a new replica is ready before an old one goes."""
        for old in self:
            self.start(1)
            self.stop(old)

    def wait_until_trusted(self):
        """For self-made certificates, which have to get into every entry first."""
        wait_until(lambda: all("caBundle" in entry["clientConfig"] for entry in self._release.entries()),
                   "caBundle to be injected")
        self._release.wait_for_registration()

    def metric(self, name, **labels):
        return sum(replica.metric(name, **labels) for replica in self)
