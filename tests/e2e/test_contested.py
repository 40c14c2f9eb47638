"""Owners that fight over an object, and owners that merely share one."""

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.objects import config_map, labelled, owned_by, reference, secret

CONTROL_PLANE = {"controllers": None}


@pytest.fixture
def rivals(api, namespace):
    return [api.create(config_map(namespace, name)) for name in ("east", "west")]


@pytest.fixture
def shared(api, namespace, rivals):
    return api.create(config_map(namespace, "shared", map(reference, rivals), {"colour": "value-0"}))


def paint(api, obj, number, **options):
    return api.patch(obj, {"data": {"colour": f"value-{number}"}}, **options)


def assert_only_the_last_is_flagged(replies, *words):
    for reply in replies[:-1]:
        assert_clean(reply)
    assert_warned(replies[-1], "contested-object", '"east"', '"west"', *words)


@pytest.mark.parametrize("action", ["warn", "deny"])
def test_the_third_reversal_of_content_is_a_warning_without_values(api, guard, shared, action):
    server = guard(policy={"actions": {"contested-object": action}})
    replies = [paint(api, shared, number) for number in (1, 0, 1, 0)]
    assert_only_the_last_is_flagged(replies, "data")
    assert "value-" not in " ".join(replies[-1].warnings) + server.log()


def test_two_controllers_taking_a_secret_in_turn(api, guard, namespace, rivals):
    guard()
    east, west = (reference(rival, controller=True) for rival in rivals)
    prize = api.create(secret(namespace, "prize", [east]))
    assert_only_the_last_is_flagged([api.patch(prize, owned_by(taker)) for taker in (west, east, west, east)])


def test_dry_runs_are_not_reversals(api, guard, shared):
    guard()
    for number in range(1, 6):
        assert_clean(paint(api, shared, number))
        assert_clean(paint(api, shared, number - 1, dryRun="All"))


def test_one_owner_may_change_its_mind(api, guard, namespace, rivals):
    guard()
    own = api.create(config_map(namespace, "own", [reference(rivals[0])]))
    for number in range(8):
        assert_clean(paint(api, own, number % 2))


def test_flipping_metadata_is_not_a_fight(api, guard, shared):
    guard()
    for number in range(8):
        assert_clean(api.patch(shared, labelled(turn=str(number % 2))))


def test_eight_owners_that_agree(api, guard, namespace):
    guard(policy={"actions": {"contested-object": "deny"}})
    shared = api.create(config_map(namespace, "shared"))
    owners = []
    for number in range(8):
        owners.append(reference(api.create(config_map(namespace, f"owner-{number}"))))
        assert_clean(api.patch(shared, owned_by(*owners)))
        assert_clean(paint(api, shared, number))


def test_a_second_owner_of_another_kind_may_bring_content(api, guard, namespace, rivals):
    guard(policy={"actions": {"contested-object": "deny"}})
    shared = api.create(config_map(namespace, "shared", [reference(rivals[0])]))
    both = owned_by(reference(rivals[0]), reference(api.create(secret(namespace, "second"))))
    assert_clean(api.patch(shared, {**both, "data": {"colour": "new"}}))
