"""`repair` of 10,000 objects in the real API server, each of which lacks the controller that it declares."""

from tests.harness.objects import controlled_by, controller, reference

from ..commands import run_command
from ..seeding import seed
from ..table import Row

PER_OWNER = 100


def _assert_repaired(api, owner):
    stored = api.list("v1", "ConfigMap", owner["metadata"]["namespace"])
    assert [controller(obj) for obj in stored].count(reference(owner, controller=True)) == PER_OWNER


def measure(bench):
    plane = bench.control_plane()
    owners = seed(plane.api, bench.scale(100, quick=3), PER_OWNER + 1,
                  lambda owner: {"annotations": controlled_by(owner)})
    count = len(owners) * PER_OWNER
    command = ("repair", "-A", "--kubeconfig", plane.kubeconfig)

    planned = run_command(*command, status=0).expect(planned=count)
    yield Row(f"`repair` of {count:,} objects, the plan", str(planned))
    applied = run_command(*command, "--apply", status=0).expect(applied=count, failed=0, left=0)
    for owner in owners:
        _assert_repaired(plane.api, owner)
    yield Row(f"`repair --apply` of {count:,} objects", str(applied))
