"""Writes that depend on the webhook, for showing that some disturbance loses none."""

import uuid

from .assertions import assert_clean, assert_denied
from .objects import config_map, dangling, reference, secret
from .repeating import Repeating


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


class SteadyWrites(Repeating):
    """A context manager that repeats assert_guarded in threads, and fails on exit if it ever failed."""

    def __init__(self, api, namespace, threads=1, before_each=lambda: None):
        def write():
            before_each()
            assert_guarded(api, namespace)
        super().__init__(write, threads)
