"""Files that cannot be used end `check` with one line, and no output repeats a Secret's data."""

import base64
import json

import pytest

from tests.harness.commands import error_line, write_yaml
from tests.harness.objects import config_map, controlled_by, dangling, secret
from tests.harness.process import ownerguard
from tests.harness.reviews import review

pytest_plugins = ["tests.harness.commands"]

MARKER = "hunter2-marker"
HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n"


@pytest.fixture
def complaint(offline, tmp_path):
    """complaint(content) checks bad.yaml and returns the error."""
    def check(content):
        (tmp_path / "bad.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        result = offline.run("check", "-f", "bad.yaml", "-o", "json", cwd=tmp_path, timeout=60)
        assert result.stdout == ""
        return error_line(result)
    return check


@pytest.mark.parametrize("text, line, word", [
    (HEAD + "data: ]\n", 5, "YAML"),
    (HEAD + "   namespace: b\n", 5, "YAML"),
    (HEAD + "---\n" + HEAD + "  labels: *absent\n", 10, "YAML"),
    (HEAD + "\tnamespace: b\n", 5, "tab"),
    ("apiVersion: v1\nkind: Secret\nmetadata:\n\tname: a\n\tnamespace: b\n", 4, "tab"),
    (HEAD + "  name: b\n", 5, "duplicate"),
    (HEAD + "  namespace: {{ .Release.Namespace }}\n", 5, "template"),
    (HEAD + "  ownerReferences: {kind: ConfigMap}\n", 3, "ownerReferences"),
    (HEAD + "  ownerReferences: [{controller: maybe}]\n", 3, "controller"),
    (HEAD + "  labels: {version: 1}\n", 3, "labels"),
    (HEAD + "---\nreplicas: 2\n", 6, "not a Kubernetes object"),
    ("apiVersion: v1\nkind: Secret\n", 1, "metadata.name"),
    ("apiVersion: admission.k8s.io/v1\nkind: AdmissionReview\nrequest: 3\n", 1, "request"),
    ('{"apiVersion": "v1",\n "kind": "Secret",\n "metadata": {"name": "a"]}', 3, "YAML"),
], ids=["bracket", "indentation", "unknown alias", "a tab", "only tabs", "duplicate key", "template",
        "references not a list", "flag not a boolean", "label not a string", "not Kubernetes", "no name",
        "review", "JSON"])
def test_a_file_that_does_not_parse_gives_its_name_and_line(complaint, text, line, word):
    message = complaint(text)
    assert f"bad.yaml:{line}: " in message and word in message


def test_a_binary_file(complaint):
    assert "bad.yaml" in complaint(bytes(range(256)) * 8)


def test_aliases_that_multiply(complaint):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    assert "limit" in complaint("\n".join([HEAD, "a0: &a0 lol", *levels]))


def test_an_alias_inside_itself(complaint):
    assert "bad.yaml:5: " in complaint(HEAD + "data: &loop [*loop]\n")


@pytest.mark.parametrize("text", [
    HEAD + "data: " + "[" * 20_000 + "]" * 20_000,
    HEAD + "data:\n" + "- " * 20_000 + "x",
    '{"a":' * 20_000 + "1" + "}" * 20_000,
], ids=["flow", "block", "JSON"])
def test_deep_nesting(complaint, text):
    message = complaint(text)
    assert "bad.yaml:" in message and "limit" in message


def test_a_broken_file_in_a_folder_is_not_skipped(offline, tmp_path):
    folder = write_yaml(tmp_path / "folder/good.yaml", secret("here", "good")).parent
    (folder / "broken.yaml").write_text(HEAD + "data: ]\n")
    assert "broken.yaml:5: " in error_line(offline.run("check", "-f", folder))


def test_broken_standard_input(offline):
    assert "<stdin>:5: " in error_line(offline.run("check", "-f", "-", stdin=HEAD + "data: ]\n"))


def test_no_object_at_all_is_not_a_pass(offline):
    """As when the `helm template` before the pipe has failed."""
    assert "object" in error_line(offline.run("check", "-f", "-", stdin=""))


@pytest.mark.parametrize("flag", ["-f", "--objects", "--policy"])
def test_a_path_that_does_not_exist(snapshot, tmp_path, flag):
    flags = {"-f": snapshot.path, "--objects": snapshot.path, flag: tmp_path / "absent"}
    assert str(tmp_path / "absent") in error_line(ownerguard("check", *sum(flags.items(), ())))


@pytest.mark.parametrize("command", [["check", "-f", "-"], ["audit"], ["repair"]], ids=lambda words: words[0])
@pytest.mark.parametrize("text, word", [
    (HEAD + "data: ]\n", "snapshot.yaml:5: "), ("", "no Kubernetes object"),
], ids=["broken", "left empty by a failed export"])
def test_a_snapshot_that_cannot_be_used(offline, snapshot, command, text, word):
    snapshot.path.write_text(text)
    assert word in error_line(offline.run(*command, stdin=HEAD))


@pytest.mark.parametrize("data", [
    f"data: {{a: {MARKER}]", f"data: *{MARKER}", f'data: "\\{MARKER}"', f'data: "\\x{MARKER}"',
    f"data: {{a: b}} {MARKER}: c: d", f"  annotations: {{a: [{MARKER}]}}",
    f"stringData:\n  users: |\n{MARKER}: a\n{MARKER}: b",
])
def test_an_error_does_not_quote_the_file(complaint, data):
    assert "hunter2" not in complaint(f"{HEAD}{data}\n")


@pytest.mark.parametrize("command, output", [
    ("check", "table"), ("check", "json"), ("check", "sarif"),
    ("audit", "table"), ("audit", "json"), ("repair", "table"), ("repair", "json"),
])
def test_no_report_holds_secret_data(offline, snapshot, command, output):
    owner = snapshot.create(config_map("here", "owner"))
    annotations = {"note": MARKER, "kubectl.kubernetes.io/last-applied-configuration": json.dumps(MARKER)}
    data = {"password": MARKER}
    secrets = [{**obj, "stringData": data} for obj in [
        secret("here", "refused", [dangling()], data, annotations=annotations),
        secret("here", "filled", [], data, annotations={**annotations, **controlled_by(owner)})]]
    if command == "check":
        flags = ["-f", offline.file(*secrets, *map(review, secrets))]
    else:
        flags = ["-A"]
        for obj in secrets:
            snapshot.create(obj)

    result = offline.run(command, *flags, "-o", output)
    printed = result.stdout + result.stderr
    assert result.returncode == 1 and "refused" in printed
    assert MARKER not in printed and base64.b64encode(MARKER.encode()).decode() not in printed


@pytest.mark.parametrize("command", ["check", "audit", "repair"])
def test_a_name_cannot_send_control_codes_to_the_terminal(offline, snapshot, command):
    hostile = secret("here", "title\x1b]0;x\x07", [dangling("clear\x1b[2J\nforged line")])
    if command == "check":
        result = offline.run(command, "-f", offline.file(hostile))
    else:
        snapshot.create(hostile)
        result = offline.run(command)
    assert "title" in result.stdout and "clear" in result.stdout
    assert "\x1b" not in result.stdout and "\nforged" not in result.stdout
