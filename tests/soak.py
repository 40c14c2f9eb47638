"""Runs the server for a long time while owners churn. Every verdict must be right, and memory flat.

    /usr/bin/python3 -m tests.soak [SECONDS]
"""

import argparse
import collections
import random
import statistics
import sys
import tempfile
import time

from tests.harness.control_plane import ControlPlane
from tests.harness.memory import MIB, capped, resident
from tests.harness.objects import reference
from tests.harness.outcomes import ALLOWED, judge, wait_until_forgotten
from tests.harness.repeating import Repeating
from tests.harness.server import Server
from tests.harness.steady_reviews import SteadyReviews
from tests.harness.waiting import wait_until

POPULATION = 1000

# Between the second quarter of the run and the last. The first is left for caches and tables to fill.
ALLOWED_GROWTH = 1 * MIB


class Population:
    """Owners that outlive many reviews. Each turn replaces the oldest, and reviews some of the others."""

    def __init__(self, traffic):
        self._traffic = traffic
        self._owners = collections.deque(traffic.new_owner() for _ in range(POPULATION))

    def turn(self):
        traffic, oldest = self._traffic, self._owners.popleft()
        traffic.api.delete(oldest)
        self._owners.append(traffic.new_owner())
        for owner in random.choices(self._owners, k=20):
            found = judge(traffic.server, traffic.namespace, reference(owner))
            assert found == ALLOWED, f'a reference to a living owner was "{found}"'
        wait_until_forgotten(traffic.server, oldest)


def sample_memory(server, seconds, failed):
    samples = []
    end = time.monotonic() + seconds
    while time.monotonic() < end and not failed():
        samples.append(resident(server))
        time.sleep(seconds / 200)
    return samples


def assert_flat(samples):
    size = len(samples) // 4
    quarters = [statistics.median(samples[n * size:(n + 1) * size]) for n in range(4)]
    growth = quarters[3] - quarters[1]
    print("RSS by quarter:   ", ", ".join(f"{quarter / MIB:.2f}" for quarter in quarters), "MiB")
    print(f"growth:            {growth / MIB:+.2f} MiB, of {ALLOWED_GROWTH / MIB:.2f} allowed")
    assert growth <= ALLOWED_GROWTH, "memory is not flat"


def soak(api, server, seconds):
    traffic = SteadyReviews(api, server, pause=0.05)
    with traffic, Repeating(Population(traffic).turn, pause=0.05) as turns:
        samples = sample_memory(server, seconds, lambda: traffic.failures or turns.failures)
    stored = len(api.list("v1", "ConfigMap"))
    wait_until(lambda: server.metric("ownerguard_index_objects") == stored,
               f"the index to hold just the {stored} stored owners", timeout=10)
    print(f"reviews:           {server.metric('ownerguard_reviews_total'):,.0f}, none wrong")
    print(f"owners replaced:   {2 * traffic.rounds + turns.rounds:,}")
    print(f"owners indexed:    {stored:,}, as stored")
    print(f"full lists:        {server.metric('ownerguard_index_lists_total'):,.0f}")
    assert_flat(samples)


def main():
    parser = argparse.ArgumentParser(prog="python3 -m tests.soak", description=__doc__.splitlines()[0])
    parser.add_argument("seconds", nargs="?", type=int, default=600, help="default: %(default)s")
    seconds = parser.parse_args().seconds
    if seconds < 1:
        parser.error("seconds must be at least 1")
    print(f"soaking for {seconds} s", flush=True)
    try:
        with (tempfile.TemporaryDirectory(prefix="soak-") as directory,
              ControlPlane(directory, controllers=None) as plane,
              Server(directory, "--kubeconfig", plane.kubeconfig, wrapper=capped()) as server):
            soak(plane.api, server, seconds)
    except AssertionError as failure:
        sys.exit(f"FAILED: {failure}")
    print("passed")


if __name__ == "__main__":
    main()
