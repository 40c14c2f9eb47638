"""What a section starts its servers with. All of them are stopped when the section ends."""

import tempfile
from pathlib import Path

from tests.harness.control_plane import ControlPlane
from tests.harness.server import Server

from .cores import load_core, server_core
from .other_writes import OtherWrites
from .peers import GoWebhook, Nginx, SyntheticApiServer
from .workloads import OWNERS, POD_CREATE

OURS, FLOOR, GO = "ownerguard", "nginx", "Go"


class Workbench:
    def __init__(self, stack, quick, chart):
        """`chart` is the file to draw in, or None."""
        self.keep = stack.enter_context
        self.chart = chart
        self._quick = quick
        self._root = self.keep(tempfile.TemporaryDirectory(prefix="ownerguard-bench-"))

    def scale(self, full, quick):
        return quick if self._quick else full

    def new_directory(self):
        return Path(tempfile.mkdtemp(dir=self._root))

    def control_plane(self, durable=False):
        """With other writes going on. Controllers would take CPU time and collect what a section plants."""
        flags = ["--disable-admission-plugins=ServiceAccount"]
        plane = self.keep(ControlPlane(self.new_directory(), flags, controllers=None, durable=durable))
        self.keep(OtherWrites(plane))
        return plane

    def synthetic_cluster(self, generated=1000):
        """The owners that the recorded reviews name, and that many more ReplicaSets."""
        return self.keep(SyntheticApiServer(self.new_directory(), OWNERS.values(), generated, load_core()))

    def ownerguard(self, cluster, policy=None, pinned=True):
        return self.keep(Server(self.new_directory(), "--kubeconfig", cluster.kubeconfig, policy=policy,
                                wrapper=server_core() if pinned else ()))

    def indexed_ownerguard(self, cluster):
        """On a synthetic cluster, with all of its ReplicaSets in the index."""
        server = self.ownerguard(cluster)
        fill_index(server, POD_CREATE)
        assert server.metric("ownerguard_index_objects") == cluster.generated + 1, "owners are missing"
        return server

    def go_webhook(self, owners, pinned=True):
        return self.keep(GoWebhook(self.new_directory(), owners, server_core() if pinned else ()))

    def contenders(self, cluster, more_owners=()):
        """The three servers by name. They share a core, and only one is under load at a time."""
        return {OURS: self.indexed_ownerguard(cluster),
                FLOOR: self.keep(Nginx(self.new_directory(), server_core())),
                GO: self.go_webhook([*OWNERS.values(), *more_owners])}


def fill_index(server, workload):
    """The first reference to a kind starts its list. Returns once that has ended."""
    workload.verified_answer(server)
    wait_for_index(server)


def wait_for_index(server):
    server.process.wait_for(
        lambda: not any(server.metric("ownerguard_watches", state=state) for state in ("filling", "failing")),
        "the index to fill")
