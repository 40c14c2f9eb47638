"""`repair`, with the garbage collector running."""

import jsonpatch
import pytest

from tests.harness import examples
from tests.harness.commands import error_line
from tests.harness.objects import (CONTROLLER, COPIED_FROM, FILLED, cluster_role, config_map, controlled_by,
                                   controller, dangling, labelled, owned_by, reference, references, rule,
                                   secret)

pytest_plugins = ["tests.harness.commands"]

CONTROL_PLANE = {"controllers": "garbage-collector-controller"}
REPLACE = rule(owner="ConfigMap/owner", replace=True)


@pytest.fixture
def other(api, namespace):
    return api.create(config_map(namespace, "other"))


@pytest.fixture
def repair(control_plane, commands, namespace):
    """repair(*flags) applies in `namespace`, then gives the collector its chance."""
    def apply(*flags, **options):
        report = commands.repair("-n", namespace, "--apply", *flags, **options)
        control_plane.wait_for_collector()
        return report
    return apply


def test_the_missing_controller_example_needs_no_other_write(control_plane, api, guard, commands):
    examples.set_up(control_plane, "missing-controller")
    example = examples.Example(control_plane, "missing-controller")
    guard(policy=example.policy)
    example.apply("1-other-owners")
    early = example.apply("2-secret")
    database = example.apply("3-owner")
    flags = ["-n", "orders", "--policy", example.policy]

    assert commands.audit(*flags).findings == [("credentials", "missing-controller")]
    plan = commands.repair(*flags)
    assert (plan.status, plan.states, api.get(early)) == (0, {"credentials": "planned"}, early)

    applied = commands.repair(*flags, "--apply")
    assert (applied.status, applied.states) == (0, {"credentials": "applied"})
    control_plane.wait_for_collector()
    mended = api.get(early)
    assert references(mended) == [*references(early), reference(database, controller=True)]
    assert references(mended) == references(jsonpatch.apply_patch(dict(early), plan["repairs"][0]["patch"]))
    assert mended["data"] == early["data"]

    assert commands.audit(*flags).findings == []
    assert commands.repair(*flags, "--apply")["repairs"] == []
    assert api.get(early) == mended


def test_bad_references_are_mended_and_no_object_is_lost(control_plane, api, commands, namespace, owner):
    sound, misspelt = reference(owner), reference(owner, apiVersion="core/v1")
    flagged = reference(owner, controller=True)
    unserved = dangling(apiVersion="example.com/v1", kind="Uninstalled")
    stale = dangling("owner", apiVersion="core/v1")
    itself = api.create(secret(namespace, "itself"))
    cases = [
        (api.patch(itself, owned_by(reference(itself), sound)), [sound]),
        (api.create(cluster_role("leaked", [sound])), []),
        (api.create(secret(namespace, "twice", [sound, flagged])), [flagged]),
        (api.create(secret(namespace, "misspelt", [misspelt])), [sound]),
        # An unserved entry is all that keeps the collector from each of these.
        (api.create(secret(namespace, "misspelt-and-gone", [misspelt, dangling()])), [sound]),
        (api.create(secret(namespace, "unserved-and-gone", [dangling(), unserved])), [unserved]),
        (api.create(secret(namespace, "misspelt-with-an-old-uid", [stale])), [stale]),
    ]
    assert commands.repair("-A").status == 1
    report = commands.repair("-A", "--apply")
    assert (report.status, report["summary"]["applied"]) == (0, 6)
    control_plane.wait_for_collector()
    for obj, wanted in cases:
        assert references(api.get(obj)) == wanted, obj["metadata"]["name"]

    again = commands.repair("-A", "--apply")
    assert (again.status, again["summary"]["applied"]) == (0, 0)


@pytest.mark.parametrize("situation", ["no owner", "other owner", "flag off", "other controller"])
def test_undo_returns_the_references_to_what_they_were(api, commands, repair, namespace, owner, other,
                                                       situation):
    before = api.create(secret(namespace, "copy", {
        "no owner": [], "other owner": [reference(other)],
        "flag off": [reference(owner, controller=False, blockOwnerDeletion=True), reference(other)],
        "other controller": [reference(other, controller=True, blockOwnerDeletion=True)]}[situation]))
    assert repair(policy=REPLACE).states == {"copy": "applied"}
    filled = api.get(before)
    assert controller(filled)["name"] == "owner"
    assert repair(policy=REPLACE)["repairs"] == []

    assert commands.repair("-n", namespace, "--undo").states == {"copy": "planned"}
    assert api.get(before) == filled
    assert repair("--undo").states == {"copy": "applied"}
    undone = api.get(before)
    assert references(undone) == references(before)
    assert FILLED not in undone["metadata"].get("annotations", {})
    assert repair("--undo")["repairs"] == []


def test_undo_does_not_bring_back_a_controller_that_has_gone(api, repair, namespace, owner, other):
    copy = api.create(secret(namespace, "copy", [reference(other, controller=True)]))
    repair(policy=REPLACE)
    api.delete(other)
    assert repair("--undo").states == {"copy": "applied"}
    assert references(api.get(copy)) == []


def test_undo_leaves_a_controller_that_someone_else_set(api, repair, namespace, owner):
    owners = [reference(owner, controller=True)]
    api.create(secret(namespace, "own", owners, annotations=controlled_by(owner)))
    assert repair("--undo")["repairs"] == []


def test_undo_gets_past_the_webhook_until_the_next_write(api, guard, repair, namespace, owner):
    guard()
    copy = api.create(secret(namespace, "copy", annotations=controlled_by(owner)))
    assert repair("--undo").states == {"copy": "applied"}
    assert references(api.get(copy)) == []
    assert references(api.patch(copy, {})) == [reference(owner, controller=True)]


def test_a_controller_moves_with_its_label(api, repair, namespace, owner, other):
    policy = rule(owner="ConfigMap/{label:owner}")
    copy = api.create(secret(namespace, "copy", labels={"owner": "other"}))
    repair(policy=policy)
    api.patch(copy, labelled(owner="owner"))
    repair(policy=policy)
    api.delete(other)
    assert repair(policy=policy)["repairs"] == []
    assert references(api.get(copy)) == [reference(owner, controller=True)]


def test_a_copy_inherits_from_its_source(api, repair, namespace, owner):
    source = api.create(secret(namespace, "source", [reference(owner, controller=True)]))
    copy = api.create(secret(namespace, "copy", annotations={COPIED_FROM: f"{namespace}/source"}))
    repair()
    assert references(api.get(copy)) == references(source)


@pytest.mark.parametrize("declared", ["ConfigMap/absent", "ConfigMap/leaving", "Secret/copy"])
def test_no_owner_is_attached_that_would_not_keep_the_object(api, repair, namespace, declared):
    api.delete(api.create(config_map(namespace, "leaving", finalizers=["example.com/wait"])))
    copy = api.create(secret(namespace, "copy", annotations={CONTROLLER: declared}))
    assert repair()["summary"]["applied"] == 0
    assert api.get(copy) == copy


def test_a_denied_fault_that_cannot_be_mended_is_reported(api, repair, namespace, cleanup):
    unserved = dangling(apiVersion="example.com/v1", kind="Uninstalled")
    cleanup.callback(api.delete, api.create(secret(namespace, "stuck", [unserved])))
    report = repair(policy={"actions": {"unresolvable-owner": "deny"}})
    assert (report.status, report.states) == (1, {"stuck": "left"})
    assert report["repairs"][0]["reason"].startswith("unresolvable-owner: ")


def test_only_the_named_resources_are_touched(api, repair, namespace, owner):
    api.create(secret(namespace, "named", annotations=controlled_by(owner)))
    api.create(config_map(namespace, "not-named", annotations=controlled_by(owner)))
    assert repair("--resources=Secret,*.apps").states == {"named": "applied"}
    for nothing_here in ("sekrets", "clusterroles"):
        report = repair(f"--resources={nothing_here}")
        assert report.status == 2 and nothing_here in report.stderr


def test_nothing_is_tied_to_a_cascade_that_has_begun(control_plane, api, repair, namespace):
    chain = [api.create(config_map(namespace, "top", finalizers=["example.com/wait"]))]
    for name in ("middle", "bottom"):
        chain.append(api.create(config_map(namespace, name, [reference(chain[-1])])))
    api.delete(chain[0])
    copies = [api.create(secret(namespace, "declared", annotations=controlled_by(chain[-1]))),
              api.create(secret(namespace, "misspelt", [reference(chain[-1], apiVersion="core/v1")]))]
    assert repair().states == {"declared": "left", "misspelt": "left"}
    api.patch(chain[0], {"metadata": {"finalizers": None}})
    api.wait_gone(chain[-1])
    control_plane.wait_for_collector()
    assert [api.get(copy) for copy in copies] == copies


def test_a_namespace_that_does_not_exist_is_not_clean(commands):
    assert 'no namespace "nowhere"' in error_line(commands.run("repair", "-n", "nowhere"))


def test_only_the_named_namespace_is_touched(api, repair, namespace, other_namespace):
    owner = api.create(config_map(other_namespace, "owner"))
    copy = api.create(secret(other_namespace, "copy", annotations=controlled_by(owner)))
    assert repair()["repairs"] == []
    assert api.get(copy) == copy


def test_a_refused_patch_is_reported_and_the_rest_go_on(api, commands_as, namespace, owner):
    api.grant("mender", ["list"], ["*"])
    api.grant("mender", ["patch"], ["secrets"], namespace)
    api.create(config_map(namespace, "forbidden", annotations=controlled_by(owner)))
    api.create(secret(namespace, "allowed", annotations=controlled_by(owner)))
    report = commands_as("mender").repair("-n", namespace, "--apply")
    assert (report.status, report.states) == (2, {"forbidden": "failed", "allowed": "applied"})
    [reason] = [repair["reason"] for repair in report["repairs"] if repair["state"] == "failed"]
    assert "cannot patch" in reason
