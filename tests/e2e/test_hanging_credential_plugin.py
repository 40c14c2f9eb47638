"""An exec credential plugin that never answers holds up neither a command nor the server."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.harness.commands import error_line
from tests.harness.endpoint import Endpoint
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import dangling
from tests.harness.outcomes import MISSING, UNAVAILABLE, judge
from tests.harness.process import ownerguard
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

VERSION = "client.authentication.k8s.io/v1"


class Plugin:
    """It gives the administrator's token, except between `hang` and `recover`."""

    def __init__(self, plane, server_url, directory):
        self._switch, self._pids = directory / "hang", directory / "pids"
        self._pids.touch()
        credential = {"apiVersion": VERSION, "kind": "ExecCredential", "status": {"token": plane.api.token}}
        command = directory / "slow-login"
        command.write_text(
            f"#!/bin/sh\nif [ -e '{self._switch}' ]; then echo $$ >>'{self._pids}'; exec sleep 40 2>&-; fi\n"
            f"echo '{json.dumps(credential)}'\n")
        command.chmod(0o755)
        self.kubeconfig = plane.write_kubeconfig(
            "plugin", {"exec": {"apiVersion": VERSION, "command": str(command), "interactiveMode": "Never"}})
        self.kubeconfig.write_text(self.kubeconfig.read_text().replace(plane.url, server_url))

    def hang(self):
        self._switch.touch()

    def recover(self):
        self._switch.unlink()

    def hung_runs(self):
        return [int(pid) for pid in self._pids.read_text().split()]


def is_running(pid):
    """A killed process that nobody has waited for has no command line."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    return False


@pytest.fixture
def plugin(control_plane, proxy, tmp_path):
    return Plugin(control_plane, proxy.url, tmp_path)


def test_a_command_kills_it_after_the_request_timeout(plugin):
    plugin.hang()
    result = ownerguard("audit", "--kubeconfig", plugin.kubeconfig, "--request-timeout=2s", timeout=30)
    assert "slow-login" in error_line(result)
    assert plugin.hung_runs()
    wait_until(lambda: not any(map(is_running, plugin.hung_runs())), "the plugin to be killed", timeout=10)


def test_the_probes_answer_while_it_runs_again(plugin, proxy, serve, namespace):
    server = serve("--kubeconfig", plugin.kubeconfig, "--request-timeout=6s")
    plugin.hang()
    proxy.refuse = lambda request: Refusal(401, "Unauthorized")
    with ThreadPoolExecutor() as pool:
        review = pool.submit(judge, server, namespace, dangling(), timeout=5)
        [pid, *_] = wait_until(plugin.hung_runs, "the plugin to run again")
        probes = Endpoint(server.admin.port, timeout=10)
        assert [probes.get(path).status for path in ("/healthz", "/readyz")] == [200, 200]
        assert is_running(pid)
        assert review.result() == UNAVAILABLE

    plugin.recover()
    proxy.refuse = lambda request: None
    wait_until(lambda: judge(server, namespace, dangling()) == MISSING, "the server to recover")
