"""Child processes with a log file, and ports for them to listen on."""

import contextlib
import os
import random
import signal
import socket
import subprocess
import threading

from .paths import binary
from .waiting import wait_until

# Keeps the binary away from the clusters of whoever runs the tests.
NO_CLUSTER = {"KUBECONFIG": "/nonexistent", "KUBERNETES_SERVICE_HOST": "", "KUBERNETES_SERVICE_PORT": ""}


_PORTS_IN_A_BLOCK = 100


def _reserved_ports():
    """Yields ports that no other test process will choose, even while nothing listens on them.

    A block is reserved by binding a name in Linux's abstract socket namespace, which the kernel frees however
    the process ends. The ports are below the ephemeral range, so no outgoing connection takes one either.
    """
    blocks = list(range(15000, 32000, _PORTS_IN_A_BLOCK))
    random.SystemRandom().shuffle(blocks)
    with contextlib.ExitStack() as reservations:
        for first in blocks:
            reservation = reservations.enter_context(socket.socket(socket.AF_UNIX))
            try:
                reservation.bind(f"\0ownerguard-tests-ports-{first}")
            except OSError:
                reservation.close()
                continue
            yield from range(first, first + _PORTS_IN_A_BLOCK)


_ports = _reserved_ports()
_ports_lock = threading.Lock()


def free_port():
    with _ports_lock:
        for port in _ports:
            with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
                return port
    raise OSError("no free port on loopback")


class Process:
    def __init__(self, command, log_file, env=None):
        self.log_file = log_file
        with open(log_file, "ab") as log:
            self._child = subprocess.Popen(
                [str(word) for word in command], stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                env={**os.environ, **(env or {})}, start_new_session=True)
        self.pid = self._child.pid

    @property
    def running(self):
        return self._child.poll() is None

    def log(self):
        return self.log_file.read_text(errors="replace")

    def wait_for(self, condition, what, timeout=120):
        """As wait_until, but a refused connection means "not yet", and an exit fails at once."""
        def attempt():
            assert self.running, f"exited while we waited for {what}:\n{self.log()[-4000:]}"
            try:
                return condition()
            except OSError:
                return None
        return wait_until(attempt, what, timeout)

    def send_signal(self, number):
        self._child.send_signal(number)

    @contextlib.contextmanager
    def frozen(self):
        """Holds every thread of the process still."""
        self.send_signal(signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, self.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            yield
        finally:
            self.send_signal(signal.SIGCONT)

    def wait(self, timeout=60):
        try:
            return self._child.wait(timeout)
        finally:
            self._child.kill()

    def stop(self, number=signal.SIGKILL):
        self.send_signal(number)
        return self.wait()


def assert_no_sanitizer_report(output):
    for sign in ("Sanitizer:", "runtime error:"):
        assert sign not in output, f"a sanitizer reported:\n{output[max(0, output.find(sign) - 200):][:8000]}"


def ownerguard(*arguments, stdin="", env=None, cwd=None, timeout=120):
    """Runs one command of the binary to its end. It sees no cluster but the one that it is given."""
    result = subprocess.run(
        [binary(), *map(str, arguments)], input=stdin, capture_output=True, text=True, errors="replace",
        env={**os.environ, **NO_CLUSTER, **(env or {})}, cwd=cwd, timeout=timeout)
    assert_no_sanitizer_report(result.stderr)
    assert result.returncode >= 0, f"killed by signal {-result.returncode}:\n{result.stderr}"
    return result
