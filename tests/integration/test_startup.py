"""A mistake in the flags, the certificate or the policy stops start-up with one clear line."""

import socket

import pytest

from tests.harness.certificates import Authority
from tests.harness.process import free_port, ownerguard
from tests.harness.reviews import RECORDED_OWNERS


@pytest.fixture
def cert_dir(tmp_path):
    return Authority(tmp_path).issue(tmp_path / "certs")


@pytest.fixture
def complaint(cert_dir):
    """complaint({flag: value}) starts with those flags changed, or left out if None, and returns the line."""
    def start(changes):
        flags = {"--listen": f"127.0.0.1:{free_port()}", "--admin-listen": f"127.0.0.1:{free_port()}",
                 "--cert-dir": cert_dir, "--objects": RECORDED_OWNERS, "--log-level": "error", **changes}
        arguments = [f"{flag}={value}" for flag, value in flags.items() if value]
        result = ownerguard("serve", *arguments, timeout=30)
        assert (result.returncode, result.stdout) == (2, "")
        [line] = result.stderr.splitlines()
        assert line.startswith("ownerguard: ")
        return line
    return start


@pytest.fixture
def policy_complaint(complaint, tmp_path):
    def start(text):
        (tmp_path / "policy.yaml").write_text(text)
        return complaint({"--policy": tmp_path / "policy.yaml"})
    return start


def test_a_good_start_is_healthy_and_ready_on_both_listeners(serve):
    server = serve("--objects", RECORDED_OWNERS)
    for listener in (server.https, server.admin):
        assert [listener.get(path).status for path in ("/healthz", "/readyz")] == [200, 200]
    report = server.admin.get("/readyz?verbose").text
    assert all(word in report for word in ("certificate", "policy", "discovery", "enforce")), report


@pytest.mark.parametrize("flag, value", [
    ("--no-such-flag", "1"), ("--mode", "strict"), ("--log-format", "xml"), ("--log-level", "loud"),
    ("--max-body", "plenty"), ("--drain", "soon"), ("--listen", "127.0.0.1"), ("--listen", "127.0.0.1:70000"),
    ("--admin-listen", "127.0.0.1:http"),
])
def test_a_bad_flag(complaint, flag, value):
    line = complaint({flag: value})
    assert flag in line or value in line


@pytest.mark.parametrize("flag", ["--cert-dir", "--client-ca", "--policy", "--objects"])
def test_a_path_that_does_not_exist(complaint, tmp_path, flag):
    assert str(tmp_path / "absent") in complaint({flag: tmp_path / "absent"})


def test_a_port_in_use(complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert address in complaint({"--listen": address})


def test_neither_a_snapshot_nor_a_cluster(complaint):
    assert "--objects" in complaint({"--objects": None})


def test_no_certificate(complaint):
    assert "--cert-dir" in complaint({"--cert-dir": None})


@pytest.mark.parametrize("name", ["tls.crt", "tls.key"])
def test_a_certificate_file_that_is_not_pem(complaint, cert_dir, name):
    (cert_dir / name).write_text("not PEM\n")
    assert str(cert_dir) in complaint({})


def test_a_key_that_belongs_to_another_certificate(complaint, cert_dir, tmp_path):
    (cert_dir / "tls.key").write_bytes((tmp_path / "ca.key").read_bytes())
    assert "key" in complaint({})


@pytest.mark.parametrize("text, line, words", [
    ("actions: {}\ncontrolers: []\n", 2, ["controlers", "controllers"]),
    ("actions:\n  self-owner: warn\n  mising-owner: warn\n", 3, ["mising-owner", "missing-owner"]),
    ("actions:\n  self-owner: denny\n", 2, ["self-owner", "denny", "deny"]),
    ("exceptions:\n  - actions: {self-owner: warn}\n    match:\n      namespace: [a]\n", 4, ["namespaces"]),
    ("actions:\n  self-owner: warn\n  self-owner: deny\n", 3, ["self-owner"]),
    ("actions:\n  contested-object: strip\n", 2, ["contested-object", "strip"]),
    ("controllers:\n  - name: a\n    match: {resources: [secrets]}\n    owner: ConfigMap/{lable:a}\n", 4,
     ["lable", "label"]),
    ("controllers:\n  - name: a\n    match: {resources: [pods]}\n    owner: Job/a\n    replace: true\n", 5,
     ["replace", "pods"]),
    ("actions: {}\nexceptions: ]\n", 2, []),
], ids=["top-level key", "rule id", "action", "match key", "duplicate key", "strip a fight", "placeholder",
        "replace on Pods", "not YAML"])
def test_a_policy_error_gives_file_line_key_and_the_nearest_spelling(policy_complaint, text, line, words):
    message = policy_complaint(text)
    assert f"policy.yaml:{line}" in message
    assert all(word in message for word in words), message


@pytest.mark.parametrize("match", [
    "{resources: [deployments.apps]}", "{resources: [secrets, jobs.batch]}", '{resources: ["*.apps"]}',
    '{resources: ["*"]}', "{namespaces: [team-a]}",
])
def test_replace_is_an_error_wherever_it_could_reach_a_workload(policy_complaint, match):
    assert "replace" in policy_complaint(
        f"controllers:\n  - {{name: a, match: {match}, owner: ConfigMap/a, replace: true}}\n")
