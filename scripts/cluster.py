"""A local control plane with both webhooks registered, until interrupted. Start it with ./dev cluster."""

import contextlib
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.harness.control_plane import ControlPlane
from tests.harness.paths import program
from tests.harness.server import Server
from tests.harness.webhooks import registered

GUIDE = """
The control plane is up, with both webhooks registered. It has no nodes, so Pods are stored and never run.
In another terminal, from this folder:

  export KUBECONFIG={kubeconfig} PATH={kubectl_folder}:$PATH

  # A Secret gets its controller from an annotation.
  kubectl create namespace team-a
  kubectl -n team-a create configmap settings
  kubectl -n team-a create secret generic token
  kubectl -n team-a annotate secret token ownerguard.dev/controller=ConfigMap/settings
  kubectl -n team-a get secret token -o yaml

  # A copy that takes that owner to another namespace is refused.
  kubectl -n team-a get secret token -o yaml |
    sed 's/namespace: team-a/namespace: default/' | kubectl create -f -

examples/ has more. Ctrl-C stops everything and deletes the cluster. The server's log follows.
"""


def follow_log(server: Server) -> None:
    with open(server.process.log_file) as log:
        while server.process.running:
            print(log.read(), end="", flush=True)
            time.sleep(0.2)


def main(serve_flags: list[str]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ownerguard-")))
        plane = stack.enter_context(ControlPlane(directory))
        server = stack.enter_context(
            Server(directory / "server", "--kubeconfig", plane.kubeconfig, *serve_flags))
        stack.enter_context(registered(plane.api, server))
        print(GUIDE.format(kubeconfig=plane.kubeconfig, kubectl_folder=Path(program("kubectl")).parent))
        follow_log(server)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except AssertionError as failure:
        sys.exit(f"dev: {failure}")
