"""Waiting on conditions, never on the clock."""

import time


def wait_until(condition, what, timeout=60):
    """Returns the first true value of condition(). `what` completes the words "waiting for"."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up after {timeout} s of waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return value
