"""Running check, audit and repair, and reading what they print. Load the fixtures with `pytest_plugins`."""

import contextlib
import copy
import itertools
import json
import os
import pty
import subprocess
import termios
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from .objects import (cluster_role, config_map, controlled_by, dangling, manifest, owned_by, reference,
                      secret)
from .paths import binary
from .process import NO_CLUSTER, assert_no_sanitizer_report, ownerguard


def write_yaml(path, *documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump_all(documents, sort_keys=False))
    return path


def error_line(result):
    """The one line with which a command that could not run explains itself."""
    assert result.returncode == 2, result.stdout + result.stderr
    assert len(result.stderr.splitlines()) == 1 and result.stderr.startswith("ownerguard: "), result.stderr
    return result.stderr


def on_terminal(*arguments, env=None):
    """What a command writes to a terminal, on both of its outputs."""
    def read_screen():
        chunks = []
        with contextlib.suppress(OSError):  # How Linux reports that the other side has closed.
            while chunk := os.read(screen, 65536):
                chunks.append(chunk)
        return b"".join(chunks).decode().replace("\r\n", "\n")

    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (50, 120))
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read_screen)
        try:
            subprocess.run([binary(), *map(str, arguments)], stdin=subprocess.DEVNULL, stdout=terminal,
                           stderr=terminal, env={**inherited, **NO_CLUSTER, "TERM": "xterm", **(env or {})},
                           timeout=120)
        finally:
            os.close(terminal)
    os.close(screen)
    assert_no_sanitizer_report(reading.result())
    return reading.result()


class Report(dict):
    """The JSON that a command printed, with its exit `status` and its `stderr`."""

    def __init__(self, result):
        assert result.stdout, f"no report, and status {result.returncode}: {result.stderr}"
        super().__init__(json.loads(result.stdout))
        self.status, self.stderr = result.returncode, result.stderr

    @property
    def result(self):
        """Of a check of one object."""
        [result] = self["results"]
        return result

    @property
    def findings(self):
        """Of an audit: sorted pairs of an object's name and a rule id."""
        return sorted((finding["object"]["name"], finding["rule"]) for finding in self["findings"])

    @property
    def states(self):
        """Of a repair, by the objects' names."""
        return {repair["object"]["name"]: repair["state"] for repair in self["repairs"]}


class Commands:
    """The commands, each given `source`: the flags that name a cluster or a snapshot.

    `policy` is a file, or a dict to write to one. Other keywords are those of `ownerguard`.
    """

    def __init__(self, directory, *source):
        self.source = source
        self._paths = (directory / f"input-{number}.yaml" for number in itertools.count(1))

    def file(self, *documents):
        return write_yaml(next(self._paths), *documents)

    def run(self, command, *flags, policy=None, **options):
        if policy:
            flags = [*flags, "--policy", self.file(policy) if isinstance(policy, dict) else policy]
        return ownerguard(command, *self.source, *flags, **options)

    def report(self, command, *flags, **options):
        return Report(self.run(command, *flags, "-o", "json", **options))

    def check(self, *objects, flags=(), **options):
        return self.report("check", "-f", self.file(*objects), *flags, **options)

    def audit(self, *flags, settle="0s", **options):
        return self.report("audit", *flags, f"--settle={settle}", **options)

    def repair(self, *flags, settle="0s", **options):
        return self.report("repair", *flags, f"--settle={settle}", **options)


class Snapshot:
    """A file for --objects, which is filled as a cluster is through `Api`."""

    def __init__(self, path):
        self.path = path
        self._objects = []

    def create(self, obj):
        self._objects.append(copy.deepcopy(obj))
        return self.patch(self._objects[-1], {"metadata": {"uid": str(uuid.uuid4())}})

    def patch(self, obj, patch):
        obj["metadata"].update(patch["metadata"])
        self.save()
        return obj

    def save(self):
        write_yaml(self.path, {"apiVersion": "v1", "kind": "List", "items": self._objects})


def plant_every_fault(store, here, there):
    """Stores an object for each rule id that audit knows, and returns them by that id, which is their name.

    `store` is a Snapshot, or the Api of a cluster with no garbage collector.
    """
    owner, rival = (store.create(config_map(here, name)) for name in ("owner", "rival"))
    far = store.create(config_map(there, "far"))
    declared = controlled_by(owner)
    planted = {obj["metadata"]["name"]: store.create(obj) for obj in [
        secret(here, "cross-namespace-owner", [reference(far)]),
        cluster_role("namespaced-owner", [reference(owner)]),
        manifest("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", None, "missing-owner",
                 [dangling(kind="Namespace")]),
        secret(here, "self-owner"),
        secret(here, "unresolvable-owner", [reference(owner, apiVersion="core/v1")]),
        secret(here, "duplicate-owner", [reference(owner, controller=True), reference(owner)]),
        secret(here, "missing-controller", annotations=declared),
        secret(here, "wrong-controller", [reference(rival, controller=True)], annotations=declared)]}
    itself = planted["self-owner"]
    planted["self-owner"] = store.patch(itself, owned_by(reference(itself)))
    store.create(secret(here, "sound", [reference(rival), reference(owner, controller=True)],
                        annotations=declared))
    return planted


@pytest.fixture
def snapshot(tmp_path):
    """It starts with the namespaces "here" and "there", and the ConfigMap "bystander"."""
    snapshot = Snapshot(tmp_path / "snapshot.yaml")
    for name in ("here", "there"):
        snapshot.create(manifest("v1", "Namespace", None, name))
    snapshot.create(config_map("here", "bystander"))
    return snapshot


@pytest.fixture
def offline(snapshot, tmp_path):
    """Commands that read `snapshot`."""
    return Commands(tmp_path, "--objects", snapshot.path)


@pytest.fixture
def commands_as(control_plane, tmp_path):
    """commands_as(user) gives Commands against the control plane, with only what `grant` gave that user."""
    def connect(user):
        credentials = {"token": control_plane.api.token, "as": user}
        return Commands(tmp_path / user, "--kubeconfig", control_plane.write_kubeconfig(user, credentials))
    return connect


@pytest.fixture
def commands(control_plane, tmp_path):
    """Commands against the control plane, as its administrator."""
    return Commands(tmp_path, "--kubeconfig", control_plane.kubeconfig)


@pytest.fixture
def proxied(proxy, tmp_path):
    """Commands that reach the control plane through `proxy`, of fault_fixtures."""
    return Commands(tmp_path / "proxied", "--kubeconfig", proxy.kubeconfig())
