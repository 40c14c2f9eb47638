"""One etcd member on loopback, with backups of its data."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .endpoint import Endpoint
from .paths import program
from .process import Process, free_port

# From this version on, kube-apiserver answers consistent lists from its watch cache, as in every current
# cluster. On an older one a list by name is as quick as a GET, and the tests would pass for the wrong reason.
OLDEST_VERSION = "3.5.13"


def etcd_version():
    """The version of the etcd that the harness runs. It raises an error if that one is too old."""
    path = program("etcd")
    output = subprocess.check_output([path, "--version"], text=True, timeout=60)
    found = re.search(r"^etcd Version: (\d+\.\d+\.\d+)", output, re.MULTILINE)
    if not found or _numbers(found[1]) < _numbers(OLDEST_VERSION):
        raise RuntimeError(f"{path} is etcd {found[1] if found else 'of an unknown version'}, but the tests "
                           f"need {OLDEST_VERSION} or later: ./dev test installs it")
    return found[1]


def _numbers(version):
    return tuple(map(int, version.split(".")))


class Etcd:
    """Its log, its data and its backups are kept in `directory`. A `durable` one syncs each write to disk."""

    def __init__(self, directory, durable=False):
        self._sync_flags = [] if durable else ["--unsafe-no-fsync"]
        self.version = etcd_version()
        self.process = None
        self._endpoint = Endpoint(free_port())
        self.url = self._endpoint.url
        self._peer_url = f"http://127.0.0.1:{free_port()}"
        self._log_file = Path(directory) / "etcd.log"
        self._storage = Path(directory) / "etcd"
        self._data = self._storage / "data"

    def start(self):
        # Without fsync the data stays in the page cache, which outlives a killed etcd. A lone member has
        # nobody to lose an election to, so the short timeout only makes it start sooner.
        self.process = Process(
            [program("etcd"), f"--data-dir={self._data}", *self._sync_flags,
             "--quota-backend-bytes=4000000000", "--heartbeat-interval=20", "--election-timeout=100",
             f"--listen-client-urls={self.url}", f"--advertise-client-urls={self.url}",
             f"--listen-peer-urls={self._peer_url}", f"--initial-advertise-peer-urls={self._peer_url}",
             f"--initial-cluster=default={self._peer_url}"], self._log_file)
        self.process.wait_for(lambda: self._endpoint.get("/health").status == 200, "etcd to be healthy")

    def back_up(self):
        """The files of a frozen etcd are what a crash would leave, and hold every acknowledged write."""
        backup = Path(tempfile.mkdtemp(prefix="backup-", dir=self._storage)) / "data"
        with self.process.frozen():
            shutil.copytree(self._data, backup, ignore=shutil.ignore_patterns("*.tmp"))
        return backup

    def restore(self, backup):
        self.process.stop()
        shutil.rmtree(self._data)
        shutil.copytree(backup, self._data)
        self.start()

    def discard(self):
        """Stops it and removes the data, of which even an empty etcd has over 100 MB."""
        if self.process:
            self.process.stop()
        if self._storage.exists():
            shutil.rmtree(self._storage)
