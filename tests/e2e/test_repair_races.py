"""`repair --apply` when others write between its read and its patch. No collector runs."""

import itertools

import pytest

from tests.harness.commands import plant_every_fault
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import (CONTROLLER, config_map, controlled_by, dangling, labelled, owned_by,
                                   reference, references, secret)

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]

CONTROL_PLANE = {"controllers": None}


@pytest.fixture
def copy(api, namespace, owner):
    return api.create(secret(namespace, "copy", annotations=controlled_by(owner)))


@pytest.fixture
def race(proxy, proxied, namespace):
    """race(writes) repairs, with the next of `writes` made just ahead of each of its patches."""
    def repair(writes):
        writes = iter(writes)

        def get_ahead(request):
            if request.command == "PATCH" and (write := next(writes, None)):
                write()
        proxy.refuse = get_ahead
        return proxied.repair("-n", namespace, "--apply")
    return repair


def test_an_owner_added_meanwhile_is_kept(api, race, namespace, owner, copy):
    other = reference(api.create(config_map(namespace, "other")))
    report = race([lambda: api.patch(copy, owned_by(other))])
    assert (report.status, report.states) == (0, {"copy": "applied"})
    assert references(api.get(copy)) == [other, reference(owner, controller=True)]


def test_a_declaration_withdrawn_meanwhile_is_not_acted_on(api, race, copy):
    report = race([lambda: api.patch(copy, {"metadata": {"annotations": {CONTROLLER: "none"}}})])
    assert (report.status, report["summary"]["applied"], references(api.get(copy))) == (0, 0, [])


def test_another_object_under_the_same_name_is_left_alone(api, race, namespace, copy):
    report = race([lambda: (api.delete(copy), api.create(secret(namespace, "copy")))])
    assert (report.status, report["summary"]["applied"], references(api.get(copy))) == (0, 0, [])


def test_an_object_deleted_meanwhile_is_no_failure(api, race, copy):
    report = race([lambda: api.delete(copy)])
    assert (report.status, report["summary"]["applied"], api.exists(copy)) == (0, 0, False)


def test_it_gives_up_on_an_object_that_never_rests(api, race, copy):
    report = race(lambda turn=turn: api.patch(copy, labelled(turn=str(turn))) for turn in itertools.count())
    [unread] = report["unread"]
    assert (report.status, references(api.get(copy))) == (2, [])
    assert "copy" in unread["reason"] and "keeps changing" in unread["reason"]


def test_the_uid_of_an_owner_comes_from_a_live_read(api, race, namespace, owner, copy):
    def recreate_owner():
        api.delete(owner)
        api.create(config_map(namespace, "owner"))
        api.patch(copy, labelled(touched="yes"))
    assert race([recreate_owner]).states == {"copy": "applied"}
    assert references(api.get(copy)) == [reference(api.get(owner), controller=True)]


def test_a_reference_is_not_removed_without_proof(api, proxy, proxied, namespace):
    doomed = api.create(secret(namespace, "doomed", [dangling()]))
    failing = Refusal(500, "InternalError")
    proxy.refuse = lambda request: failing if request.route.endswith("/gone") else None
    report = proxied.repair("-n", namespace, "--apply", "--rescue")
    assert (report.status, report["summary"]["applied"], api.get(doomed)) == (2, 0, doomed)


def test_every_planted_fault_is_mended_before_the_collector_returns(control_plane, api, commands, namespace,
                                                                    other_namespace, cleanup):
    planted = plant_every_fault(api, namespace, other_namespace)
    assert commands.repair("-A", "--apply", "--rescue").status == 0
    assert commands.audit("-A").findings == [("wrong-controller", "wrong-controller")]
    mended = [api.get(obj) for obj in planted.values()]

    control_plane.start_controller_manager("garbage-collector-controller")
    cleanup.callback(control_plane.stop_controller_manager)
    assert [api.get(obj) for obj in planted.values()] == mended


def test_a_patch_whose_answer_is_lost_is_not_called_refused(api, proxy, proxied, namespace, copy):
    def store_and_time_out(request):
        if request.command == "PATCH":
            api.endpoint.request(request.command, request.path, request.body, dict(request.headers))
            return Refusal(504, "Timeout")
    proxy.refuse = store_and_time_out
    report = proxied.repair("-n", namespace, "--apply")
    assert references(api.get(copy))
    assert (report.status, report.states) == (2, {"copy": "failed"})
    assert "may or may not be stored" in report["repairs"][0]["reason"]


def test_a_patch_that_the_webhook_undoes_is_not_called_applied(api, guard, commands, namespace, owner):
    def owned_by_config_map(name):
        rule = {"name": "copies", "match": {"resources": ["secrets"]}, "owner": f"ConfigMap/{name}"}
        return {"controllers": [rule]}
    api.create(config_map(namespace, "other"))
    guard(policy=owned_by_config_map(owner["metadata"]["name"]))
    stored = api.create(secret(namespace, "copy"))
    report = commands.repair("-n", namespace, "--apply", policy=owned_by_config_map("other"))
    assert references(api.get(stored)) == [reference(owner, controller=True)]
    assert (report.status, report.states) == (2, {"copy": "failed"})
    assert "undid the patch" in report["repairs"][0]["reason"]
