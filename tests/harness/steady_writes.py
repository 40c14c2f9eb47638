"""Writes that depend on the webhook, for showing that some disturbance loses none."""

import threading
import uuid

from .assertions import assert_clean, assert_denied
from .objects import config_map, dangling, reference, secret
from .waiting import wait_until


def try_sound_write(api, namespace):
    """A Secret with a brand-new owner. The chart's registration fails closed for it."""
    owner = api.create(config_map(namespace, f"owner-{uuid.uuid4()}"))
    return api.create(secret(namespace, owner["metadata"]["name"], [reference(owner)]), check=False)


def try_unsound_write(api, namespace):
    """A Secret whose owner does not exist, which only a live lookup can prove."""
    return api.create(secret(namespace, f"lost-{uuid.uuid4()}", [dangling()]), check=False)


def assert_guarded(api, namespace):
    assert_clean(try_sound_write(api, namespace))
    assert_denied(try_unsound_write(api, namespace), "missing-owner")


class SteadyWrites:
    """A context manager that repeats assert_guarded in threads, and fails on exit if it ever failed."""

    def __init__(self, api, namespace, threads=1, before_each=lambda: None):
        self.rounds = 0
        self._failures = []
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._write, args=(api, namespace, before_each))
                         for _ in range(threads)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.wait_for_rounds(10)
        return self

    def __exit__(self, error, *_):
        try:
            if not error:
                self.wait_for_rounds(20)
        finally:
            self._stopping.set()
            for thread in self._threads:
                thread.join()
        assert not self._failures, f"{len(self._failures)} of {self.rounds} rounds: {self._failures[:3]}"

    def wait_for_rounds(self, count):
        goal = self.rounds + count
        wait_until(lambda: self.rounds >= goal, "more writes")

    def _write(self, api, namespace, before_each):
        while not self._stopping.wait(0.02):
            try:
                before_each()
                assert_guarded(api, namespace)
            except Exception as failure:
                self._failures.append(failure)
            self.rounds += 1
