"""`check` against a cluster."""

import jsonpatch
from tests.harness.commands import error_line
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import (controlled_by, controller, crd, dangling, labelled, manifest,
                                   reference, references, secret)

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]

CONTROL_PLANE = {"controllers": None}


def test_it_names_the_other_namespace_and_stores_nothing(api, commands, namespace, other_namespace, owner):
    stray = secret(other_namespace, "stray", [reference(owner)])
    copy = secret(namespace, "copy", annotations=controlled_by(owner))
    report = commands.check(stray, copy)
    [denial], patch = report["results"][0]["denials"], report["results"][1]["patch"]
    assert report.status == 1 and denial.startswith("cross-namespace-owner: ") and namespace in denial
    assert references(jsonpatch.apply_patch(copy, patch)) == [reference(owner, controller=True)]
    assert not api.exists(stray) and not api.exists(copy)


def test_an_object_that_exists_is_judged_only_on_what_it_adds(api, commands, namespace):
    old = secret(namespace, "old", [dangling()])
    assert commands.check(old).status == 1
    api.create(old)
    assert commands.check(old, flags=["--fail-on", "warn"]).status == 0


def test_many_manifests_take_few_requests(api, proxy, proxied, namespace, owner):
    old = secret(namespace, "old", [dangling()])
    api.create(old)
    sound = [secret(namespace, f"sound-{number}", [reference(owner)]) for number in range(500)]
    report = proxied.check(old, secret(namespace, "new", references(old)), *sound)
    assert [result["object"]["name"] for result in report["results"] if not result["allowed"]] == ["new"]
    assert len(proxy.seen) < 50


def test_a_lookup_that_fails_gives_no_verdict(proxy, proxied, namespace):
    proxy.refuse = lambda request: Refusal(500, "InternalError") if "configmaps" in request.route else None
    line = error_line(proxied.run("check", "-f", proxied.file(secret(namespace, "copy", [dangling()]))))
    assert ".yaml:1: " in line and "500" in line


def test_a_manifest_that_was_filled_before_needs_no_second_patch(api, guard, commands, namespace, owner):
    guard()
    copy = secret(namespace, "copy", annotations=controlled_by(owner))
    assert controller(api.apply(copy))
    result = commands.check(copy).result
    assert (result["patch"], result["warnings"]) == ([], [])


def test_what_kubectl_get_prints_can_be_checked_and_be_the_snapshot(control_plane, api, commands, namespace,
                                                                    owner):
    api.patch(api.create(secret(namespace, "copy", annotations=controlled_by(owner))), labelled(edited="yes"))
    dump = commands.file()
    dump.write_text(control_plane.kubectl(
        "get", "configmaps,secrets", "-n", namespace, "-o", "yaml", "--show-managed-fields").stdout)
    live = commands.report("check", "-f", dump)
    assert (live.status, live["summary"]["patched"]) == (0, 1)
    assert commands.report("check", "-f", dump, "--objects", dump) == live


def test_a_kind_whose_definition_is_among_the_files(commands, namespace):
    tenant = manifest("example.com/v1", "Tenant", None, "acme")
    copy = secret(namespace, "copy", annotations=controlled_by(tenant))
    report = commands.check(crd("Tenant", scope="Cluster"), tenant, copy, flags=["--fail-on", "warn"])
    assert report.status == 0, report
    assert controller(jsonpatch.apply_patch(copy, report["results"][2]["patch"]))["name"] == "acme"


def test_an_annotation_acts_with_the_rights_of_the_named_user(api, commands, namespace, owner):
    copy = secret(namespace, "copy", annotations=controlled_by(owner))
    without = commands.check(copy, flags=["--as", "alice"]).result
    assert without["patch"] == [] and without["warnings"]
    api.grant("alice", ["get"], ["configmaps"], namespace)
    assert commands.check(copy, flags=["--as", "alice"]).result["patch"]


def test_a_user_confined_to_one_namespace_gets_verdicts(api, commands_as, namespace, owner):
    api.grant("ci", ["get", "list"], ["configmaps", "secrets"], namespace)
    report = commands_as("ci").check(secret(namespace, "doomed", [dangling()]),
                                     secret(namespace, "copy", annotations=controlled_by(owner)))
    assert (report.status, report["summary"]["denied"], report["summary"]["patched"]) == (1, 1, 1), report


def test_an_owner_that_may_not_be_read_is_a_warning(api, commands_as, namespace):
    api.grant("blind", ["list"], ["secrets"], namespace)
    report = commands_as("blind").check(secret(namespace, "doomed", [dangling()]))
    [warning] = report.result["warnings"]
    assert report.status == 0 and warning.startswith("unchecked-owner: ")


def test_the_uid_of_an_owner_that_is_yet_to_be_created_counts_for_nothing(api, commands, namespace, owner):
    """As when an export is applied to another cluster."""
    copy = secret(namespace, "copy", [reference(owner)])
    assert commands.check(dict(owner), copy).status == 0
    api.delete(owner)
    [denial] = commands.check(dict(owner), copy)["results"][1]["denials"]
    assert denial.startswith("missing-owner: ")


def test_a_dangling_owner_of_a_kind_that_only_the_files_define(commands, namespace, owner):
    gone = dangling(apiVersion="example.com/v1", kind="Widget")
    warned = commands.check(crd("Widget"), secret(namespace, "copy", [gone]),
                            policy={"actions": {"missing-owner": "warn"}})
    assert warned.status == 0 and warned["results"][1]["warnings"][0].startswith("missing-owner: ")
    declared = secret(namespace, "copy", [gone], annotations=controlled_by(owner))
    result = commands.check(crd("Widget"), declared)["results"][1]
    assert result["warnings"][0].startswith("missing-owner: ")
    assert controller(jsonpatch.apply_patch(declared, result["patch"])) == reference(owner, controller=True)


def test_a_declared_owner_that_cannot_be_read_beside_a_faulty_reference(proxy, proxied, namespace, owner):
    proxy.refuse = lambda request: Refusal(500, "InternalError") if "configmaps" in request.route else None
    copy = secret(namespace, "copy", [dangling(kind="Service")], annotations=controlled_by(owner))
    assert "500" in error_line(proxied.run("check", "-f", proxied.file(copy)))
