"""Holding the real garbage collector back, and finding out what it makes of an object."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor

from .control_plane import ControlPlane
from .objects import references, uid
from .waiting import wait_until


class DefaultPaceControlPlane(ControlPlane):
    """Its controllers keep to Kubernetes' default request rate, so a large deletion leaves a backlog."""

    def _launch(self, name, *flags):
        return super()._launch(name, *(flag for flag in flags if not flag.startswith("--kube-api-")))


@contextlib.contextmanager
def paused_collector(plane):
    """Deletions that are made meanwhile stay undone, as they do behind a long backlog."""
    plane.controller_manager.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        plane.controller_manager.send_signal(signal.SIGCONT)


def create_all(api, objects):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(api.create, objects))


def survived(api, obj, owner):
    """Whether `obj` is left once `owner`, whose deletion is under way, is gone and can take nothing more."""
    def collector_is_done():
        stored = api.get(obj, check=False)
        return stored.code == 404 or stored.ok and uid(owner) not in [r["uid"] for r in references(stored)]
    api.wait_gone(owner)
    wait_until(collector_is_done, "the garbage collector")
    return api.exists(obj)


def outlives(api, obj, owner):
    """Deletes `owner`, and says whether `obj` survives that."""
    api.delete(owner)
    return survived(api, obj, owner)
