"""Comparing candidates on a machine whose speed drifts."""

import random
import statistics
import time


def in_turns(candidates, rounds):
    """Calls each function once a round, so that noise falls on all alike. Returns their results by name."""
    results = {name: [] for name in candidates}
    order = random.Random(0)
    for _ in range(rounds):
        for name in order.sample(list(candidates), len(candidates)):
            results[name].append(candidates[name]())
    return results


def medians(candidates, rounds):
    return {name: statistics.median(results) for name, results in in_turns(candidates, rounds).items()}


def timed(action, check=lambda result: True):
    """A function that returns the seconds that `action` takes. Its result is checked off the clock."""
    def run():
        start = time.perf_counter()
        result = action()
        seconds = time.perf_counter() - start
        assert check(result), f"a wrong answer: {str(result)[:1000]}"
        return seconds
    return run


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]
