"""The tools around the tests. A fault in one of them would otherwise go unseen, or look like a flaky test."""

import importlib
import os
import subprocess
import sys

import pytest

from tests.harness import paths
from tests.harness.control_plane import ControlPlane

SLOW_TEST = "import pytest\n\n@pytest.mark.slow\ndef test_it():\n    pass\n"


@pytest.mark.parametrize("module", ["tests.bench.__main__", "tests.soak", "scripts.cluster"])
def test_it_loads(module):
    """CI does not run these, and they share the tests' harness."""
    assert callable(importlib.import_module(module).main)


@pytest.mark.parametrize("version, is_current", [
    ("3.4.23", False), ("3.5.9", False), ("3.5.12", False), ("", False), ("3.5.13", True), ("3.10.0", True)])
def test_dev_and_the_harness_accept_only_a_current_etcd(tmp_path, monkeypatch, version, is_current):
    cached = tmp_path / "ownerguard/debian/bin/etcd"
    cached.parent.mkdir(parents=True)
    cached.write_text(f"#!/bin/sh\necho 'etcd Version: {version}'\n")
    cached.chmod(0o755)

    judged = subprocess.run(["bash", "-c", "source scripts/install.sh && have_current_etcd"], cwd=paths.ROOT,
                            env={**os.environ, "XDG_CACHE_HOME": str(tmp_path)}, timeout=60)
    assert judged.returncode == (0 if is_current else 1)

    monkeypatch.setattr(paths, "CACHE", tmp_path / "ownerguard")
    if is_current:
        assert ControlPlane(tmp_path).etcd.version == version
    else:
        with pytest.raises(RuntimeError, match=f"{cached} is etcd .* need 3.5.13 or later"):
            ControlPlane(tmp_path)


def test_processes_that_run_together_never_choose_the_same_port(cleanup):
    script = ("from tests.harness.process import free_port\n"
              "print(*(free_port() for _ in range(1500)), flush=True)\n"
              "input()")
    children = [cleanup.enter_context(subprocess.Popen(
        [sys.executable, "-c", script], cwd=paths.ROOT, text=True, stdin=subprocess.PIPE,
        stdout=subprocess.PIPE)) for _ in range(4)]
    ports = [port for child in children for port in child.stdout.readline().split()]
    for child in children:
        child.communicate("\n", timeout=60)
    assert len(set(ports)) == 4 * 1500


@pytest.mark.parametrize("source, selection, status", [
    (SLOW_TEST, "", 0), (SLOW_TEST, "not slow", 77), ("", "not slow", 5)],
    ids=["with --all it passes", "without it is skipped", "an empty file fails"])
def test_the_status_of_a_file_with_only_slow_tests(tmp_path, source, selection, status):
    (tmp_path / "test_sample.py").write_text(source)
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-c", "setup.cfg", "-p", "tests.conftest", "-m", selection,
         tmp_path / "test_sample.py"], cwd=paths.ROOT, capture_output=True, text=True, timeout=120)
    assert result.returncode == status, result.stdout + result.stderr
