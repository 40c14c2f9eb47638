"""The folders under examples/, run against a control plane. examples/README.md describes their shape."""

import os
import re
import subprocess

import yaml

from .paths import EXAMPLES, search_path
from .waiting import wait_until

NAMES = sorted(setup.parent.name for setup in EXAMPLES.glob("*/0-setup.yaml"))


def policy(name):
    return EXAMPLES / name / "policy.yaml"


def set_up(plane, *names):
    """Applies the examples' 0-setup.yaml, and has the garbage collector take in their new kinds."""
    for name in names:
        for obj in yaml.safe_load_all((EXAMPLES / name / "0-setup.yaml").read_text()):
            if obj["kind"] == "CustomResourceDefinition":
                plane.api.install_crd(obj)
                continue
            plane.api.apply(obj)
            for subject in obj.get("subjects", []):
                wait_until(lambda: plane.api.allows(subject["name"], "create", "secrets"), "a binding")
    if plane.controller_manager:
        plane.restart_controller_manager()


def run_script(plane, *arguments):
    """Runs examples/apply."""
    env = {**os.environ, "PATH": search_path(), "KUBECONFIG": str(plane.kubeconfig),
           "KUBECACHEDIR": str(plane.directory / "kubectl")}
    return subprocess.run([EXAMPLES / "apply", *arguments], env=env, capture_output=True, text=True,
                          timeout=120)


class Step:
    """One step file, with the uids of this moment: its `text`, its `objects`, and its `user` or None."""

    def __init__(self, plane, path):
        printed = run_script(plane, "--print", path)
        assert printed.returncode == 0, printed.stderr
        self.name = path.stem
        self.text = printed.stdout
        self.objects = list(yaml.safe_load_all(self.text))
        user = re.match(r"# as: (\S+)", self.text)
        self.user = user and user[1]
        self.api = plane.api.as_user(self.user)

    def apply(self, **options):
        """Applies each object on the server's side, as examples/apply does, and returns the replies."""
        return [self.api.apply(obj, **options) for obj in self.objects]


class Example:
    """A context manager that deletes what its steps describe, so that it can run again. Needs `set_up`."""

    def __init__(self, plane, name):
        self.policy = policy(name)
        self._plane = plane
        self._paths = sorted((EXAMPLES / name).glob("[1-9]-*.yaml"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for path in reversed(self._paths):
            for obj in yaml.safe_load_all(path.read_text()):
                self._plane.api.delete(obj, check=False)
                self._plane.api.wait_gone(obj)

    def steps(self):
        """Yields the steps after the setup. Apply each before taking the next, which may need its uids."""
        return (Step(self._plane, path) for path in self._paths)

    def step(self, name):
        [path] = [path for path in self._paths if path.stem == name]
        return Step(self._plane, path)

    def apply(self, name, **options):
        """Applies one step. Returns its reply, or a list of them if it has several objects."""
        replies = self.step(name).apply(**options)
        return replies if len(replies) > 1 else replies[0]
