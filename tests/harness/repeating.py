"""A check that runs again and again in the background, for showing that some disturbance never breaks it."""

import threading

from .waiting import wait_until


class Repeating:
    """A context manager that repeats `check` in threads, and fails on exit if it ever raised."""

    rounds_before = 10
    rounds_after = 20

    def __init__(self, check, threads=1, pause=0.02):
        self.rounds = 0
        self.failures = []
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._repeat, args=(check, pause), daemon=True)
                         for _ in range(threads)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.wait_for_rounds(self.rounds_before)
        return self

    def __exit__(self, error, *_):
        try:
            if not error:
                self.wait_for_rounds(self.rounds_after)
        finally:
            self._stopping.set()
            for thread in self._threads:
                thread.join()
        assert not self.failures, f"{len(self.failures)} of {self.rounds} rounds: {self.failures[:3]}"

    def wait_for_rounds(self, count):
        goal = self.rounds + count
        wait_until(lambda: self.rounds >= goal or self.failures, "more rounds")

    def _repeat(self, check, pause):
        while not self._stopping.wait(pause):
            try:
                check()
            except Exception as failure:
                self.failures.append(failure)
            self.rounds += 1
