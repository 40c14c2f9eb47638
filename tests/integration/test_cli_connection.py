"""A kubeconfig that cannot be used, or a server that does not answer, ends a command with one line."""

import socket

import pytest

from tests.harness.commands import error_line, write_yaml
from tests.harness.objects import kubeconfig, secret
from tests.harness.process import free_port, ownerguard

TOKEN = "token-marker"


@pytest.fixture
def complaint(tmp_path):
    def run(config, *flags, command="audit"):
        path = write_yaml(tmp_path / "config", config)
        files = ["-f", write_yaml(tmp_path / "a.yaml", secret("here", "a"))] if command == "check" else []
        result = ownerguard(command, "--kubeconfig", path, *files, *flags, timeout=60)
        assert result.stdout == "" and TOKEN not in result.stderr
        return error_line(result)
    return run


@pytest.fixture
def silent():
    """The cluster entry of a server that accepts connections and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield {"server": f"https://127.0.0.1:{listener.getsockname()[1]}"}


@pytest.mark.parametrize("command", ["check", "audit", "repair"])
def test_a_server_that_refuses_connections(complaint, command):
    address = f"127.0.0.1:{free_port()}"
    line = complaint(kubeconfig({"server": f"https://{address}"}, {"token": TOKEN}), command=command)
    assert address in line and "refused" in line


@pytest.mark.parametrize("scheme", ["https", "http"])
def test_a_server_that_never_answers(complaint, silent, scheme):
    address = silent["server"].removeprefix("https://")
    config = kubeconfig({"server": f"{scheme}://{address}"}, {"token": TOKEN})
    line = complaint(config, "--request-timeout=1s")
    assert address in line and "time" in line


@pytest.mark.parametrize("cluster, user, word", [
    ({"server": "not a URL"}, {}, "not a URL"),
    ({"server": ""}, {}, "server"),
    ({"certificate-authority": "absent.crt"}, {}, "absent.crt"),
    ({"certificate-authority-data": "not base64!"}, {}, "certificate-authority-data"),
    ({"certificate-authority-data": "bm90IFBFTQ=="}, {}, "certificate"),
    ({}, {"client-certificate": "absent.crt", "client-key": "absent.key"}, "absent.crt"),
    ({}, {"tokenFile": "absent.token"}, "absent.token"),
    ({}, {"auth-provider": {"name": "gcp", "config": {"access-token": TOKEN}}}, "auth-provider"),
    ({}, {"username": "admin", "password": TOKEN}, "username"),
], ids=str)
def test_an_entry_that_cannot_be_used(complaint, silent, cluster, user, word):
    assert word in complaint(kubeconfig({**silent, **cluster}, user), "--request-timeout=5s")


@pytest.mark.parametrize("change, flags, word", [
    ({}, ["--context", "staging"], "staging"),
    ({"current-context": ""}, [], "--context"),
    ({"clusters": []}, [], "cluster"),
    ({"users": []}, [], "user"),
], ids=["unknown context", "no current context", "no cluster", "no user"])
def test_a_name_that_is_not_defined(complaint, silent, change, flags, word):
    assert word in complaint({**kubeconfig(silent, {"token": TOKEN}), **change}, *flags)


def test_a_kubeconfig_that_does_not_exist_or_parse(tmp_path):
    path = tmp_path / "config"
    assert str(path) in error_line(ownerguard("audit", "--kubeconfig", path))
    path.write_text("kind: Config\nusers: ]\n")
    assert f"{path}:2: " in error_line(ownerguard("audit", "--kubeconfig", path))


@pytest.mark.parametrize("fields, word", [
    ({"command": "absent-plugin", "installHint": "Install it\nwith apt."}, "with apt"),
    ({"args": ["-c", "exit 3"]}, "3"),
    ({"args": ["-c", f"echo {TOKEN}"]}, "ExecCredential"),
    ({"args": ["-c", """echo '{"kind": "ExecCredential", "status": {}}'"""]}, "token"),
], ids=["not installed", "fails", "prints no JSON", "prints no credential"])
def test_an_exec_plugin_that_gives_no_credential(complaint, silent, fields, word):
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", **fields}
    line = complaint(kubeconfig(silent, {"exec": plugin}), "--request-timeout=5s")
    assert plugin["command"] in line and word in line
