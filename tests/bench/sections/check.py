"""`check` on 10,000 manifests, each in a YAML file, against a snapshot and against the real API server."""

import yaml

from tests.harness.commands import write_yaml
from tests.harness.objects import CONTROLLER, config_map, dangling, manifest, reference, secret
from tests.harness.paths import REVIEWS

from ..commands import run_command
from ..table import Row

NAMESPACE, NAME = "team-a", "name-of-the-app"


def _app(owner):
    """Four files: one with no reference, one sound, one to be patched and one to be denied."""
    deployment = yaml.safe_load((REVIEWS / "deployment.yaml").read_text())
    deployment["metadata"]["name"] = NAME
    objects = {"deployment": deployment,
               "sound": config_map(NAMESPACE, NAME, [reference(owner)], {"level": "info"}),
               "annotated": secret(NAMESPACE, NAME, annotations={CONTROLLER: f"Deployment.apps/{NAME}"}),
               "orphan": secret(NAMESPACE, f"{NAME}-orphan", [dangling()])}
    return {f"{role}.yaml": yaml.safe_dump(obj) for role, obj in objects.items()}


def _write_apps(directory, count, files):
    for number in range(count):
        app = directory / f"app-{number}"
        app.mkdir()
        for name, text in files.items():
            (app / name).write_text(text.replace(NAME, app.name))


def measure(bench):
    plane = bench.control_plane()
    plane.api.create(manifest("v1", "Namespace", None, NAMESPACE))
    owner = plane.api.create(config_map(NAMESPACE, "settings"))
    snapshot = write_yaml(bench.new_directory() / "snapshot.yaml", dict(owner))

    directory, files, apps = bench.new_directory(), _app(owner), bench.scale(2500, quick=100)
    _write_apps(directory, apps, files)
    manifests = apps * len(files)
    for against, flags in {"a snapshot": ("--objects", snapshot),
                           "a cluster": ("--kubeconfig", plane.kubeconfig)}.items():
        outcome = run_command("check", "-f", directory, *flags, status=1)
        outcome.expect(objects=manifests, denied=apps, patched=apps, warned=0)
        yield Row(f"`check` of {manifests:,} manifests against {against}", str(outcome))
