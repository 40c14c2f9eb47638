"""Whatever the order of writes, an object goes only with an owner that it declares or that its writer wrote.

OWNERGUARD_RANDOM_STEPS and OWNERGUARD_RANDOM_SEED choose the run. With `-s`, it prints what it has done.
"""

import os

from tests.harness.lifetime_oracle import POLICY
from tests.harness.objects import manifest
from tests.harness.random_steps import NOT_CANARIES, RandomSteps
from tests.harness.webhooks import registered

pytest_plugins = ["tests.harness.commands"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller"}

NAMESPACES = ["east", "west"]
STEPS = int(os.environ.get("OWNERGUARD_RANDOM_STEPS", 600))
SEED = int(os.environ.get("OWNERGUARD_RANDOM_SEED", 1))

# A webhook that attached nothing would lose nothing, so each of these has to happen once in so many steps.
AT_LEAST_EVERY = {"filled": 20, "released": 60, "collected through a fill": 100, "backups": 300,
                  "repaired": 600, "undone": 600}


def test_no_object_is_lost(control_plane, api, serve, commands):
    for name in NAMESPACES:
        api.create(manifest("v1", "Namespace", None, name))
    steps = RandomSteps(api, commands, NAMESPACES, SEED)
    server = serve("--kubeconfig", control_plane.kubeconfig, policy=POLICY)
    with registered(api, server, objectSelector=NOT_CANARIES):
        try:
            steps.run(STEPS)
        finally:
            counts = steps.oracle.counts
            print(f"seed {SEED}, {steps.oracle.step} steps: {dict(sorted(counts.items()))}")
    too_rare = {what: counts[what] for what, every in AT_LEAST_EVERY.items() if counts[what] < STEPS // every}
    assert not too_rare, "the run proves too little"
    assert counts["refused"] < STEPS / 5, "the run proves too little"
