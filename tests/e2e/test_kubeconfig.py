"""Kubeconfigs as people have them, against the real API server."""

import base64
import json
import shutil
import subprocess

import pytest

from tests.harness.certificates import Authority
from tests.harness.commands import Commands, error_line, write_yaml
from tests.harness.control_plane import ControlPlane
from tests.harness.objects import dangling, kubeconfig, secret
from tests.harness.process import free_port

OTHER_NAME = "api.cluster.example"
ADMINISTRATOR = "/CN=alice/O=system:masters"
EXEC_VERSION = "client.authentication.k8s.io/v1"
FOUND = [("doomed", "missing-owner")]


@pytest.fixture(scope="module")
def other_authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("other-authority"))


@pytest.fixture(scope="module")
def control_plane(tmp_path_factory, other_authority):
    """It shows a certificate from `other_authority` to clients that ask for OTHER_NAME."""
    directory = tmp_path_factory.mktemp("control-plane")
    named = other_authority.issue(directory / "named", names=[f"DNS:{OTHER_NAME}"])
    with ControlPlane(directory, [f"--tls-sni-cert-key={named}/tls.crt,{named}/tls.key"], None) as plane:
        plane.api.create(secret("default", "doomed", [dangling()]))
        yield plane


@pytest.fixture
def cluster(control_plane):
    return {"server": control_plane.url, "certificate-authority": str(control_plane.authority.certificate)}


@pytest.fixture
def user(api):
    return {"token": api.token}


@pytest.fixture
def nowhere(user):
    return kubeconfig({"server": f"https://127.0.0.1:{free_port()}"}, user, "nowhere")


@pytest.fixture
def certificate(control_plane, tmp_path):
    """The folder of an administrator's client certificate."""
    return control_plane.authority.issue(tmp_path / "alice", ADMINISTRATOR)


@pytest.fixture
def using(tmp_path):
    """using(cluster, user) gives Commands with such a kubeconfig."""
    def connect(*entries, **context):
        path = write_yaml(tmp_path / "config", kubeconfig(*entries, **context))
        return Commands(tmp_path, "--kubeconfig", path)
    return connect


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def certificate_files(folder):
    return {"client-certificate": f"{folder}/tls.crt", "client-key": f"{folder}/tls.key"}


class TestFindingIt:
    @pytest.fixture
    def audit(self, tmp_path):
        return Commands(tmp_path).audit

    def test_in_the_home_folder(self, audit, tmp_path, cluster, user):
        write_yaml(tmp_path / ".kube/config", kubeconfig(cluster, user))
        assert audit(env={"KUBECONFIG": "", "HOME": str(tmp_path)}).findings == FOUND

    def test_the_flag_beats_the_environment(self, audit, control_plane, tmp_path, nowhere):
        env = {"KUBECONFIG": str(write_yaml(tmp_path / "nowhere", nowhere))}
        assert audit("--kubeconfig", control_plane.kubeconfig, env=env).findings == FOUND

    def test_a_list_is_merged_and_the_first_definition_wins(self, audit, tmp_path, cluster, user, nowhere):
        whole = kubeconfig(cluster, user)
        (tmp_path / "empty").touch()
        files = [tmp_path / "absent", "", tmp_path / "empty",
                 *(write_yaml(tmp_path / key, {key: whole[key]})
                   for key in ("current-context", "contexts", "clusters", "users")),
                 write_yaml(tmp_path / "nowhere", nowhere),
                 write_yaml(tmp_path / "shadowed", kubeconfig(nowhere["clusters"][0]["cluster"], {}))]
        assert audit(env={"KUBECONFIG": ":".join(map(str, files))}).findings == FOUND

    def test_another_context_can_be_chosen(self, audit, control_plane, tmp_path, nowhere):
        env = {"KUBECONFIG": f"{write_yaml(tmp_path / 'nowhere', nowhere)}:{control_plane.kubeconfig}"}
        assert "refused" in error_line(Commands(tmp_path).run("audit", env=env))
        assert audit("--context", "local", env=env).findings == FOUND

    def test_paths_are_relative_to_the_file_that_has_them(self, audit, control_plane, tmp_path, certificate):
        whole = kubeconfig({"server": control_plane.url, "certificate-authority": "../pki/ca.crt"},
                           certificate_files("."))
        shutil.copytree(control_plane.authority.certificate.parent, tmp_path / "pki")
        write_yaml(certificate / "user", {"users": whole.pop("users")})
        write_yaml(tmp_path / "clusters/config", whole)
        assert audit(env={"KUBECONFIG": "clusters/config:alice/user"}, cwd=tmp_path).findings == FOUND


def test_the_context_gives_the_namespace(using, cluster, user, namespace):
    commands = using(cluster, user, namespace=namespace)
    assert commands.audit().findings == []
    assert commands.audit("-n", "default").findings == FOUND
    assert commands.check(secret(None, "new")).result["object"]["namespace"] == namespace


class TestTrust:
    def test_the_server_is_verified(self, using, cluster, user, other_authority):
        commands = using({**cluster, "certificate-authority": str(other_authority.certificate)}, user)
        assert "certificate" in error_line(commands.run("audit"))

    def test_verification_can_be_skipped(self, using, cluster, user):
        commands = using({"server": cluster["server"], "insecure-skip-tls-verify": True}, user)
        assert commands.audit().findings == FOUND

    def test_tls_server_name_is_asked_for(self, using, cluster, user, other_authority):
        named = {"certificate-authority": str(other_authority.certificate), "tls-server-name": OTHER_NAME}
        assert using({**cluster, **named}, user).audit().findings == FOUND

    def test_tls_server_name_must_match(self, using, cluster, user):
        commands = using({**cluster, "tls-server-name": "wrong.example"}, user)
        assert "certificate" in error_line(commands.run("audit"))


class TestCredentials:
    def test_everything_embedded(self, using, control_plane, certificate):
        cluster = {"server": control_plane.url + "/",
                   "certificate-authority-data": encoded(control_plane.authority.certificate)}
        user = {"client-certificate-data": encoded(certificate / "tls.crt"),
                "client-key-data": encoded(certificate / "tls.key")}
        assert using(cluster, user).audit().findings == FOUND

    def test_a_token_file(self, using, cluster, api, tmp_path):
        (tmp_path / "token").write_text(api.token + "\n")
        assert using(cluster, {"tokenFile": "token"}).audit().findings == FOUND

    @pytest.mark.parametrize("command", ["check", "audit", "repair"])
    def test_a_token_that_is_no_longer_accepted(self, using, cluster, command):
        commands = using(cluster, {"token": "stale-token"})
        files = ["-f", commands.file(secret("default", "new"))] if command == "check" else []
        line = error_line(commands.run(command, *files))
        assert "credentials" in line and "stale-token" not in line

    def test_a_certificate_that_has_expired(self, using, control_plane, cluster, certificate):
        authority = control_plane.authority
        for arguments in (["req", "-new", "-key", "tls.key", "-subj", ADMINISTRATOR, "-out", "request"],
                          ["x509", "-req", "-in", "request", "-days", "-1", "-out", "tls.crt",
                           "-CA", authority.certificate, "-CAkey", authority.key]):
            subprocess.run(["openssl", *arguments], cwd=certificate, check=True)
        assert "expired" in error_line(using(cluster, certificate_files(certificate)).run("audit"))

    def test_none_at_all(self, using, cluster):
        assert "anonymous" in error_line(using(cluster, {}).run("audit"))


class TestExecPlugin:
    @pytest.fixture
    def plugin(self, tmp_path):
        """plugin(*statuses) is a user whose plugin gives each in turn, then the last again.

        The plugin logs its arguments, $REGION and what it was told in the file `calls`.
        """
        def install(*statuses, **fields):
            version = fields.get("apiVersion", EXEC_VERSION)
            (tmp_path / "answers").write_text("".join(
                json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}) + "\n"
                for status in statuses))
            (tmp_path / "login").write_text(
                '#!/bin/sh\ncd "$(dirname "$0")"\n'
                'printf "%s\\n" "$1|$2|$REGION|$KUBERNETES_EXEC_INFO" >>calls\n'
                'head -n "$(wc -l <calls)" answers | tail -n 1\n')
            (tmp_path / "login").chmod(0o755)
            return {"exec": {"apiVersion": version, "command": "./login", "interactiveMode": "Never",
                             **fields}}
        return install

    @pytest.mark.parametrize("version", [EXEC_VERSION, EXEC_VERSION + "beta1"])
    def test_it_runs_once_as_it_is_configured(self, using, plugin, cluster, user, tmp_path, version):
        entry = plugin({**user, "expirationTimestamp": "2100-01-01T00:00:00Z"}, apiVersion=version,
                       args=["get token", "$HOME"], env=[{"name": "REGION", "value": "north"}],
                       provideClusterInfo=True)
        assert using(cluster, entry).audit().findings == FOUND
        [call] = (tmp_path / "calls").read_text().splitlines()
        *words, told = call.split("|")
        assert words == ["get token", "$HOME", "north"]
        told = json.loads(told)
        assert (told["apiVersion"], told["spec"]["cluster"]["server"]) == (version, cluster["server"])

    def test_it_can_give_a_client_certificate(self, using, plugin, cluster, certificate):
        entry = plugin({"clientCertificateData": (certificate / "tls.crt").read_text(),
                        "clientKeyData": (certificate / "tls.key").read_text()})
        assert using(cluster, entry).audit().findings == FOUND

    def test_it_is_asked_again_when_its_token_is_rejected(self, using, plugin, cluster, user):
        assert using(cluster, plugin({"token": "stale-token"}, user)).audit().findings == FOUND

    def test_it_is_not_asked_for_ever(self, using, plugin, cluster, tmp_path):
        entry = plugin({"token": "stale-token", "expirationTimestamp": "2020-01-01T00:00:00Z"})
        assert "credentials" in error_line(using(cluster, entry).run("audit"))
        assert len((tmp_path / "calls").read_text().splitlines()) <= 4
