"""Writes to a kind that no section uses as an owner, as every real cluster has.

A list by name waits until the watch cache of its kind has caught up with etcd. In a silent cluster it always
has, and so such a list would look as fast as a GET.
"""

import itertools
import multiprocessing
import time

from tests.harness.api import Api
from tests.harness.endpoint import Endpoint
from tests.harness.objects import manifest

RATE, LONGEST_SECONDS = 50, 1800


class Lease:
    """One that is stored afresh by each `renew`."""

    def __init__(self, api, name):
        self._api = api
        self._lease = api.create(manifest("coordination.k8s.io/v1", "Lease", "kube-system", name))
        self._numbers = itertools.count(1)

    def renew(self):
        self._api.patch(self._lease, {"spec": {"leaseTransitions": next(self._numbers)}})


class OtherWrites:
    """A context manager that renews a Lease steadily, and fails on exit if it did not keep that up.

    It has a process of its own, because a thread would hold up the stopwatch in this one.
    """

    def __init__(self, plane):
        context = multiprocessing.get_context("fork")
        self._plane = plane
        self._stopping = context.Event()
        self._count = context.Value("i", 0)
        self._process = context.Process(target=self._write, daemon=True)

    def __enter__(self):
        self._began = time.monotonic()
        self._process.start()
        return self

    def __exit__(self, error, *_):
        rate = self._count.value / (time.monotonic() - self._began)
        lasted = self._process.is_alive()
        self._stopping.set()
        self._process.join(5)
        self._process.kill()
        if not error:
            assert lasted, "the other writes ended before the section did"
            assert rate >= RATE / 4, f"there were only {rate:.0f} other writes a second, not {RATE}"

    def _write(self):
        endpoint = Endpoint(self._plane.port, self._plane.authority.client_context())
        lease = Lease(Api(endpoint, self._plane.api.token), "other-writes")
        due = time.monotonic()
        for _ in range(RATE * LONGEST_SECONDS):
            lease.renew()
            self._count.value += 1
            due = max(due + 1 / RATE, time.monotonic())
            if self._stopping.wait(due - time.monotonic()):
                return
