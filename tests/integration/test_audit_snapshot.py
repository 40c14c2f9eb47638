"""`audit` and `repair` on a snapshot."""

import json

import jsonpatch
import pytest

from tests.harness.commands import Commands, error_line, plant_every_fault, write_yaml
from tests.harness.objects import (CONTROLLER, config_map, controlled_by, dangling, reference, references,
                                   rule, secret, uid)

pytest_plugins = ["tests.harness.commands"]


@pytest.fixture
def planted(snapshot):
    return plant_every_fault(snapshot, "here", "there")


@pytest.fixture
def owner(snapshot):
    return snapshot.create(config_map("here", "owner"))


class TestAudit:
    def test_a_clean_snapshot(self, offline):
        report = offline.audit("--fail-on", "warn")
        assert (report.status, report.stderr) == (0, "")
        assert report == {"findings": [], "unchecked": [], "unread": [],
                          "summary": {"objects": 3, "kinds": 2, "deny": 0, "warn": 0}}

    def test_every_rule_is_found_and_explained(self, offline, planted):
        report = offline.audit()
        assert (report.status, report.findings) == (1, sorted(zip(planted, planted)))
        assert (report["summary"]["deny"], report["summary"]["warn"]) == (4, 4)
        for finding in report["findings"]:
            obj = planted[finding["rule"]]
            assert (finding["object"]["kind"], finding["object"]["uid"]) == (obj["kind"], uid(obj))
            assert finding["problem"] and finding["fix"] and "Kubernetes would" in finding["consequence"]

    def test_the_table_groups_by_rule_and_ends_with_a_summary(self, offline, snapshot, owner):
        for name, entry in [("first", dangling()), ("second", reference(owner)), ("third", dangling())]:
            snapshot.create(secret("there", name, [entry]))
        table = offline.run("audit").stdout
        words = ["missing-owner", "first", "third", "cross-namespace-owner", "second"]
        order = sorted(words, key=table.index)
        assert order[order.index("missing-owner"):][:3] == words[:3]
        assert 'Kubernetes would delete this Secret from "there" at once.' in " ".join(table.split())
        assert "7 objects" in table.splitlines()[-1]

    def test_one_namespace_still_sees_owners_in_the_others(self, offline, planted):
        in_namespace = [name for name, obj in planted.items() if "namespace" in obj["metadata"]]
        assert offline.audit("-n", "here").findings == sorted(zip(in_namespace, in_namespace))
        assert offline.audit("-n", "there").findings == []

    @pytest.mark.parametrize("action, reported, statuses", [
        ("deny", ["deny"], [1, 1]), ("strip", ["deny"], [1, 1]), ("warn", ["warn"], [0, 1]),
        ("ignore", [], [0, 0]),
    ])
    def test_the_policy_and_fail_on_decide_the_status(self, offline, snapshot, action, reported, statuses):
        snapshot.create(secret("here", "doomed", [dangling()]))
        reports = [offline.audit("--fail-on", level, policy={"actions": {"missing-owner": action}})
                   for level in ("deny", "warn")]
        assert [report.status for report in reports] == statuses
        assert [finding["action"] for finding in reports[0]["findings"]] == reported

    def test_an_owner_that_cannot_be_checked_is_not_a_clean_run(self, offline, snapshot):
        snapshot.create(secret("here", "unknown", [dangling(apiVersion="apps/v1", kind="Deployment")]))
        report = offline.audit()
        [unchecked] = report["unchecked"]
        assert (report.status, report.findings, unchecked["object"]["name"]) == (2, [], "unknown")
        assert "Deployment" in unchecked["message"] and "Deployment" in offline.run("audit").stdout

    def test_outliving_an_owner_while_a_finalizer_runs_is_normal(self, offline, snapshot):
        snapshot.create(secret("here", "leaving", [dangling()], deletionTimestamp="2025-01-01T00:00:00Z",
                               finalizers=["example.com/wait"]))
        assert offline.audit().findings == []

    def test_a_folder_of_typed_lists_as_the_api_server_sends_them(self, tmp_path, owner):
        folder = write_yaml(tmp_path / "dump/owner.yaml", owner).parent
        item = {"metadata": secret("there", "copy", [reference(owner)], uid="1")["metadata"]}
        secrets = {"apiVersion": "v1", "kind": "SecretList", "items": [item]}
        (folder / "secrets.json").write_text(json.dumps(secrets))
        assert Commands(tmp_path, "--objects", folder).audit().findings == [("copy", "cross-namespace-owner")]


class TestRepair:
    def test_its_patches_leave_only_what_it_cannot_decide(self, offline, snapshot, planted):
        report = offline.repair("--rescue")
        assert report.status == 1
        for repair in report["repairs"]:
            obj = planted[repair["object"]["name"]]
            jsonpatch.apply_patch(obj, repair["patch"], in_place=True)
        snapshot.save()
        assert offline.audit().findings == [("wrong-controller", "wrong-controller")]
        assert offline.repair()["summary"]["planned"] == 0

    def test_the_table_shows_the_plan(self, offline, snapshot, owner):
        snapshot.create(secret("here", "copy", annotations=controlled_by(owner)))
        result = offline.run("repair")
        assert result.returncode == 0
        assert "here/copy" in result.stdout and '+ controller v1 ConfigMap "owner"' in result.stdout

    @pytest.mark.parametrize("flags, planned", [([], ["annotated", "ruled"]), (["--rules-only"], ["ruled"])])
    def test_rules_only_ignores_annotations_but_for_none(self, offline, snapshot, owner, flags, planned):
        snapshot.create(config_map("here", "annotated", annotations=controlled_by(owner)))
        snapshot.create(secret("here", "ruled"))
        snapshot.create(secret("here", "opted-out", annotations={CONTROLLER: "none"}))
        report = offline.repair(*flags, policy=rule(owner="ConfigMap/owner"))
        assert report.states == dict.fromkeys(planned, "planned")

    def test_a_sound_reference_is_kept_beside_a_bad_one(self, offline, snapshot, owner):
        obj = snapshot.create(secret("here", "mixed", [dangling(), reference(owner), dangling("too")]))
        [repair] = offline.repair()["repairs"]
        assert references(jsonpatch.apply_patch(obj, repair["patch"])) == [reference(owner)]

    def test_a_snapshot_cannot_be_applied_to(self, offline):
        assert "--apply" in error_line(offline.run("repair", "--apply"))


def test_an_unchecked_owner_does_not_let_repair_pass(offline, snapshot):
    snapshot.create(secret("here", "copy", [dangling(apiVersion="apps/v1", kind="Deployment")]))
    report = offline.repair()
    assert (report.status, report.states) == (2, {"copy": "failed"})
