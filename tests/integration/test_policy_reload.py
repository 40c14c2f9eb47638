"""The policy is reloaded on change, with no review dropped and no bad file taken."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.reviews import RECORDED_OWNERS, recorded
from tests.harness.waiting import wait_until

DENIAL = recorded("denial")


def policy(action):
    return f"actions:\n  cross-namespace-owner: {action}\n"


class Volume:
    """A mounted ConfigMap, which the kubelet updates by swapping the `..data` link."""

    def __init__(self, directory, text):
        self._directory = directory
        self._versions = itertools.count()
        self.publish(text)
        self.file = directory / "policy.yaml"
        self.file.symlink_to("..data/policy.yaml")

    def publish(self, text):
        version = self._directory / f"..{next(self._versions)}"
        version.mkdir(parents=True)
        (version / "policy.yaml").write_text(text)
        link = self._directory / "..data_tmp"
        link.symlink_to(version.name)
        link.replace(self._directory / "..data")


@pytest.fixture
def volume(tmp_path):
    return Volume(tmp_path / "volume", policy("warn"))


@pytest.fixture
def server(serve, volume):
    return serve("--objects", RECORDED_OWNERS, policy=volume.file)


def wait_for_action(server, action):
    wait_until(lambda: server.validate(DENIAL).allowed == (action == "warn"), f"the action to be {action}")


def failing(server):
    return server.metric("ownerguard_reload_failing", subject="policy")


def test_an_edit_in_place_of_the_same_size(server, volume):
    assert server.validate(DENIAL).allowed
    volume.file.write_text(policy("deny"))
    wait_for_action(server, "deny")


def test_symlink_swaps_drop_no_review(server, volume):
    finished = threading.Event()

    def review_steadily():
        seen = set()
        for _ in range(1_000_000):
            verdict = server.validate(DENIAL)
            said = verdict.warnings[0] if verdict.allowed else verdict.message
            assert said.startswith("cross-namespace-owner: ")
            seen.add(verdict.allowed)
            if finished.is_set():
                break
        return seen

    with ThreadPoolExecutor(2) as pool:
        clients = [pool.submit(review_steadily) for _ in range(2)]
        try:
            for action in ("deny", "warn", "deny", "warn"):
                volume.publish(policy(action))
                wait_for_action(server, action)
        finally:
            finished.set()
        assert [client.result() for client in clients] == [{True, False}] * 2
    assert server.metric("ownerguard_reloads_total", subject="policy", result="success") == 4


@pytest.mark.parametrize("damage", ["mistake", "removal", "truncation"])
def test_a_bad_file_keeps_the_last_good_policy_until_it_is_mended(server, volume, damage):
    if damage == "mistake":
        volume.publish(policy("denny"))
    elif damage == "truncation":
        volume.publish("\n")
    else:
        volume.file.resolve().unlink()
    wait_until(lambda: failing(server), "the failure to be noticed")
    assert server.validate(DENIAL).allowed
    assert server.admin.get("/readyz").status == 200
    assert server.metric("ownerguard_reloads_total", subject="policy", result="failure") >= 1
    [complaint] = [line for line in server.log().splitlines() if "policy not reloaded" in line]
    assert ("policy.yaml:2" if damage == "mistake" else "policy.yaml") in complaint

    volume.publish(policy("deny"))
    wait_for_action(server, "deny")
    assert not failing(server)


def test_going_back_to_the_last_good_file_clears_the_failure(server, volume):
    volume.publish(policy("denny"))
    wait_until(lambda: failing(server), "the failure to be noticed")
    volume.publish(policy("warn"))
    wait_until(lambda: not failing(server), "the failure to be cleared")
