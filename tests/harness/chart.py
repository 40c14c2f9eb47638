"""Rendering the Helm chart, and installing it on the control plane."""

import base64
import json
import subprocess

import yaml

from .objects import manifest
from .paths import ROOT, program
from .webhooks import CONFIGURATIONS, configured

CHART = ROOT / "deploy/chart"
ALERTS = CHART / "files/alerts.yaml"
MANIFESTS = ROOT / "deploy/ownerguard.yaml"

# Of the release, of its namespace, and of most of its objects.
NAME = "ownerguard"


def helm(*arguments, values=None, check=True):
    given = [] if values is None else ["--values=-"]
    values = {"image": {"repository": "localhost/ownerguard"}, **(values or {})}
    result = subprocess.run(
        [program("helm"), *map(str, arguments), *given], input=json.dumps(values, ensure_ascii=False),
        capture_output=True, text=True, timeout=120)
    assert result.returncode == 0 or not check, f"helm {arguments[0]} failed: {result.stderr}"
    return result


def template(values, name=NAME, namespace=NAME, check=True):
    return helm("template", name, CHART, f"--namespace={namespace}", "--kube-version=1.34.0",
                values=values, check=check)


def render(values, **names):
    return [obj for obj in yaml.safe_load_all(template(values, **names).stdout) if obj]


def only(objects, kind):
    (found,) = [obj for obj in objects if obj["kind"] == kind]
    return found


def api_server_metrics(api):
    return api.endpoint.request("GET", "/metrics", headers={"Authorization": f"Bearer {api.token}"}).text


def own_certificate(authority, secret_name="own-tls"):
    """The values for a certificate that `authority` has issued."""
    return {"certificates": {"source": "secret", "secretName": secret_name,
                             "caBundle": authority.certificate.read_text()}}


class Release:
    """The chart's objects in the API server. Nothing runs: for that, see Replicas."""

    def __init__(self, plane):
        self.plane = plane
        self.api = plane.api

    def install(self, values):
        """Installs or upgrades."""
        self.helm("upgrade", NAME, CHART, "--install", "--create-namespace", "--reset-values", values=values)
        self.wait_for_registration()

    def uninstall(self):
        self.helm("uninstall", NAME, "--ignore-not-found")
        self.wait_for_registration()

    def helm(self, *arguments, **options):
        return helm(f"--kubeconfig={self.plane.kubeconfig}", f"--namespace={NAME}", *arguments, **options)

    def get(self, api_version, kind, name=NAME):
        return self.api.get(manifest(api_version, kind, NAME, name))

    def certificates(self):
        """The PEM files in the Secret of self-made certificates."""
        data = self.get("v1", "Secret", f"{NAME}-ca").get("data", {})
        return {name: base64.b64decode(content).decode() for name, content in data.items()}

    def entries(self):
        return [entry for kind in CONFIGURATIONS.values()
                for entry in self.get("admissionregistration.k8s.io/v1", kind)["webhooks"]]

    def wait_for_registration(self):
        """The API server loads configurations in order: once a later one is in effect, so is the chart's."""
        idle = {"name": "idle.ownerguard.dev", "admissionReviewVersions": ["v1"], "sideEffects": "None",
                "clientConfig": {"url": "https://127.0.0.1:1"}}
        for kind in CONFIGURATIONS.values():
            with configured(self.api, kind, [idle]):
                pass
