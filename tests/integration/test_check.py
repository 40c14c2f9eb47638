"""`check` against a snapshot: what it reads, and the verdicts and patches that it gives."""

import json

import jsonpatch
import pytest
import yaml

from tests.harness.commands import Commands, write_yaml
from tests.harness.objects import (COPIED_FROM, cluster_role, config_map, controlled_by, controller, dangling,
                                   manifest, reference, references, rule, secret)
from tests.harness.paths import EXAMPLES
from tests.harness.reviews import RECORDED_OWNERS, recorded, review

pytest_plugins = ["tests.harness.commands"]

DOOMED = secret("here", "doomed", [dangling()])


def rule_ids(messages):
    return [message.partition(": ")[0] for message in messages]


def names(report):
    return [result["object"]["name"] for result in report["results"]]


@pytest.fixture
def owner(snapshot):
    return snapshot.create(config_map("here", "owner"))


def test_a_sound_object_passes(offline, owner):
    path = offline.file(secret("here", "sound", [reference(owner)]))
    report = offline.report("check", "-f", path)
    assert (report.status, report.stderr) == (0, "")
    assert report == {
        "results": [{"file": str(path), "line": 1, "allowed": True, "denials": [], "warnings": [],
                     "patch": [],
                     "object": {"apiVersion": "v1", "kind": "Secret", "namespace": "here", "name": "sound"}}],
        "summary": {"objects": 1, "denied": 0, "warned": 0, "patched": 0, "skipped": 0}}


def test_a_refusal_lists_every_violation(offline, owner):
    report = offline.check(secret("there", "copy", [reference(owner), dangling()]))
    assert (report.status, report.result["allowed"], report["summary"]["denied"]) == (1, False, 1)
    assert rule_ids(report.result["denials"]) == ["cross-namespace-owner", "missing-owner"]


@pytest.mark.parametrize("flags, status", [([], 0), (["--fail-on", "deny"], 0), (["--fail-on", "warn"], 1)])
def test_a_warning_fails_only_on_request(offline, flags, status):
    report = offline.check(DOOMED, flags=flags, policy={"actions": {"missing-owner": "warn"}})
    assert (report.status, report.result["allowed"], report["summary"]["warned"]) == (status, True, 1)
    assert rule_ids(report.result["warnings"]) == ["missing-owner"]


def test_the_patched_object_is_what_is_validated(offline, snapshot, owner):
    far = snapshot.create(config_map("there", "far"))
    copy = secret("here", "copy", [reference(far, controller=True)], annotations=controlled_by(owner))
    report = offline.check(copy)
    assert (report.status, report["summary"]["patched"]) == (0, 1)
    patched = jsonpatch.apply_patch(copy, report.result["patch"])
    assert references(patched) == [reference(owner, controller=True)]
    assert offline.check(patched).result["patch"] == []


def test_a_kind_of_which_the_snapshot_holds_nothing_is_a_warning(offline):
    report = offline.check(secret("here", "copy", [dangling(apiVersion="apps/v1", kind="Deployment")]))
    assert (report.status, rule_ids(report.result["warnings"])) == (0, ["unchecked-owner"])


@pytest.mark.parametrize("match, flags", [
    ({"users": ["velero"]}, ["--as", "velero"]),
    ({"groups": ["backup"]}, ["--as", "velero", "--as-group", "staff", "--as-group", "backup"]),
])
def test_exceptions_see_the_user_that_is_named(offline, match, flags):
    policy = {"exceptions": [{"match": match, "actions": {"missing-owner": "strip"}}]}
    assert offline.check(DOOMED, policy=policy).status == 1
    report = offline.check(DOOMED, flags=flags, policy=policy)
    assert report.status == 0
    assert references(jsonpatch.apply_patch(DOOMED, report.result["patch"])) == []


class TestNamespaces:
    @pytest.mark.parametrize("flags, namespace, status", [([], "default", 1), (["-n", "here"], "here", 0)])
    def test_a_manifest_without_one_takes_the_flag(self, offline, owner, flags, namespace, status):
        report = offline.check(secret(None, "copy", [reference(owner)]), flags=flags)
        assert (report.status, report.result["object"]["namespace"]) == (status, namespace)

    @pytest.mark.parametrize("written", [None, "here"])
    def test_a_cluster_scoped_object_gets_none(self, offline, owner, written):
        role = cluster_role("reader", [reference(owner)])
        role["metadata"]["namespace"] = written
        report = offline.check(role, flags=["-n", "here"])
        assert rule_ids(report.result["denials"]) == ["namespaced-owner"]


class TestOwnersAmongTheFiles:
    NEW = config_map("here", "new", uid="11111111-2222-3333-4444-555555555555")

    @pytest.mark.parametrize("order", [1, -1], ids=["owner first", "owner last"])
    def test_one_counts_wherever_it_stands(self, offline, order):
        dependent = secret("here", "dependent", [reference(self.NEW)])
        assert offline.check(dependent).status == 1
        files = [offline.file(self.NEW), offline.file(dependent)][::order]
        assert offline.report("check", "-f", files[0], "-f", files[1], "--fail-on", "warn").status == 0

    def test_one_in_another_namespace_is_named(self, offline):
        report = offline.check(self.NEW, secret("there", "copy", [reference(self.NEW)]))
        assert rule_ids(report["results"][1]["denials"]) == ["cross-namespace-owner"]

    @pytest.mark.parametrize("kind", [("v1", "ConfigMap"), ("example.com/v1", "Database")])
    def test_one_without_a_uid_is_filled_in_with_a_placeholder(self, offline, kind):
        new = manifest(*kind, "here", "new")
        copy = secret("here", "copy", annotations=controlled_by(new))
        report = offline.check(copy, new, flags=["--fail-on", "warn"])
        assert report.status == 0, report
        filled = controller(jsonpatch.apply_patch(copy, report["results"][0]["patch"]))
        assert (filled["kind"], filled["name"], filled["uid"]) == (kind[1], "new", "(not yet assigned)")

    def test_one_that_also_exists_lends_its_real_uid(self, offline, owner):
        copy = secret("here", "copy", annotations=controlled_by(owner))
        patch = offline.check(config_map("here", "owner"), copy)["results"][1]["patch"]
        assert references(jsonpatch.apply_patch(copy, patch)) == [reference(owner, controller=True)]

    def test_a_copy_inherits_from_a_source_among_them(self, offline, owner):
        source = secret("here", "source", [reference(owner, controller=True)])
        copy = secret("here", "copy", annotations={COPIED_FROM: "here/source"})
        patch = offline.check(source, copy)["results"][1]["patch"]
        assert references(jsonpatch.apply_patch(copy, patch)) == references(source)


def test_an_object_that_exists_is_judged_only_on_what_it_adds(offline, snapshot):
    snapshot.create(DOOMED)
    assert offline.check(DOOMED, flags=["--fail-on", "warn"]).status == 0
    worse = secret("here", "doomed", [*references(DOOMED), dangling("new")])
    [denial] = offline.check(worse).result["denials"]
    assert '"new"' in denial


class TestAdmissionReviews:
    @pytest.mark.parametrize("name", ["denial", "secret-fill", "pod-create", "pod-update", "custom-resource"])
    def test_a_recorded_one_gets_the_answer_of_the_server(self, serve, tmp_path, name):
        server, sent = serve("--objects", RECORDED_OWNERS), json.loads(recorded(name))
        mutation = server.mutate(sent)
        sent["request"]["object"] = mutation.patched(sent["request"]["object"])
        validation = server.validate(sent)

        result = Commands(tmp_path, "--objects", RECORDED_OWNERS).report(
            "check", "-f", "-", stdin=recorded(name).decode()).result
        assert (result["allowed"], result["patch"]) == (validation.allowed, mutation.patch or [])
        assert result["allowed"] == (name != "denial")
        assert all(denial in validation.message for denial in result["denials"])

    def test_its_old_object_and_its_user_count(self, offline):
        policy = {"exceptions": [{"match": {"users": ["velero"]}, "actions": {"missing-owner": "ignore"}}]}
        report = offline.check(review(DOOMED), review(DOOMED, old=DOOMED), review(DOOMED, user="velero"),
                               policy=policy)
        assert [result["allowed"] for result in report["results"]] == [False, True, True]

    def test_the_quick_start_folder_can_be_checked(self, tmp_path):
        folder = EXAMPLES / "quick-start"
        report = Commands(tmp_path, "--objects", folder / "objects.yaml").report("check", "-f", folder)
        assert (report["summary"]["denied"], report["summary"]["patched"]) == (1, 1)


class TestInput:
    OBJECTS = [config_map("here", "first"), DOOMED]

    @pytest.mark.parametrize("text", [
        yaml.safe_dump_all(OBJECTS),
        "---\n# Source: empty.yaml\n---\n" + yaml.safe_dump_all(OBJECTS) + "---\n",
        "\ufeff" + yaml.safe_dump_all(OBJECTS).replace("\n", "\r\n"),
        "# A comment.\r" + yaml.safe_dump_all(OBJECTS).replace("\n", "\r"),
        yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": OBJECTS}),
        json.dumps({"apiVersion": "v1", "kind": "List", "items": OBJECTS}, indent="\t"),
        "\n".join(map(json.dumps, OBJECTS)),
    ], ids=["documents", "empty documents", "from Windows", "carriage returns", "YAML List", "JSON List",
            "JSON Lines"])
    def test_standard_input(self, offline, text):
        report = offline.report("check", "-f", "-", stdin=text)
        assert (report.status, names(report)) == (1, ["first", "doomed"])

    def test_a_carriage_return_that_ends_the_file_is_no_part_of_the_last_value(self, offline):
        text = "apiVersion: v1\rkind: Secret\rmetadata:\r  name: last\r"
        assert names(offline.report("check", "-f", "-", stdin=text)) == ["last"]

    def test_each_object_has_its_own_line(self, offline):
        text = "# A comment.\n" + "---\n".join(yaml.safe_dump(obj) for obj in self.OBJECTS)
        starts = [number for number, line in enumerate(text.splitlines(), 1) if line == "apiVersion: v1"]
        report = offline.report("check", "-f", "-", stdin=text)
        assert [result["line"] for result in report["results"]] == starts

    def test_anchors_and_merge_keys_are_followed(self, offline):
        report = offline.report("check", "-f", "-", stdin=f"""
            apiVersion: v1
            kind: List
            items:
              - {{apiVersion: v1, kind: Secret, metadata: &shared {json.dumps(DOOMED["metadata"])}}}
              - {{apiVersion: v1, kind: Secret, metadata: {{<<: *shared, name: twin}}}}""")
        assert (names(report), report["summary"]["denied"]) == (["doomed", "twin"], 2)

    def test_a_folder_is_read_in_order_and_other_yaml_is_counted(self, offline, tmp_path):
        folder = tmp_path / "repository"
        write_yaml(folder / "b/deep/doomed.yml", DOOMED)
        write_yaml(folder / "a.yaml", config_map("here", "first"))
        (folder / "c.json").write_text(json.dumps(config_map("here", "last")))
        write_yaml(folder / "values.yaml", {"replicas": 2})
        write_yaml(folder / "playbook.yaml", [{"hosts": "all"}])
        write_yaml(folder / "kustomization.yaml",
                   {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"})
        write_yaml(folder / ".git/hidden.yaml", DOOMED)
        (folder / "README.md").write_text("{not: [YAML")

        report = offline.report("check", "-f", folder, "-f", folder / "a.yaml")
        assert (report.status, names(report)) == (1, ["first", "doomed", "last"])
        assert report["summary"]["skipped"] == 3
        assert "Skipped 3" in offline.run("check", "-f", folder).stdout

    def test_one_flag_takes_all_that_a_glob_expands_to(self, offline):
        assert names(offline.report("check", "-f", *map(offline.file, self.OBJECTS))) == ["first", "doomed"]

    def test_an_object_with_a_generated_name_is_judged(self, offline, owner):
        unnamed = secret("here", None, generateName="copy-")
        report = offline.check(unnamed, policy=rule(owner="ConfigMap/owner"))
        assert (report.status, report["summary"]["patched"]) == (0, 1)


def test_a_linked_folder_is_read_and_a_cycle_of_links_ends(offline, tmp_path):
    base = write_yaml(tmp_path / "base/doomed.yaml", secret("here", "doomed", [dangling()])).parent
    overlay = write_yaml(tmp_path / "overlay/sound.yaml", secret("here", "sound")).parent
    (overlay / "base").symlink_to(base)
    (base / "overlay").symlink_to(overlay)
    report = offline.report("check", "-f", overlay)
    assert (report.status, len(report["results"])) == (1, 2)
