"""The reviews that are timed, each with the answer that it must get."""

import json
from dataclasses import dataclass, replace
from typing import Callable

import yaml

from tests.harness.objects import controller, reference
from tests.harness.reviews import RECORDED_OWNERS, Verdict, recorded

OWNERS = {owner["kind"]: owner for owner in yaml.safe_load_all(RECORDED_OWNERS.read_text())}


def untouched(verdict):
    return verdict.allowed and not verdict.warnings and not verdict.patch


def denied(rule):
    return lambda verdict: not verdict.allowed and verdict.message.startswith(f"{rule}:")


def filled(review, owner):
    written = json.loads(review)["request"]["object"]
    return lambda verdict: (verdict.allowed and not verdict.warnings
                            and controller(verdict.patched(written)) == reference(owner, controller=True))


@dataclass(frozen=True)
class Workload:
    name: str
    body: bytes
    is_right: Callable[[Verdict], bool] = untouched
    hook: str = "validate"

    @property
    def path(self):
        """With the chart's timeout."""
        return f"/{self.hook}?timeout=3s"

    @property
    def title(self):
        size = len(self.body)
        return f"{self.name}, " + (f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB")

    def send(self, server):
        return server.https.request("POST", self.path, self.body, {"Content-Type": "application/json"})

    def accepts(self, response):
        return response.status == 200 and self.is_right(Verdict(response.json()["response"]))

    def verified_answer(self, server):
        response = self.send(server)
        assert self.accepts(response), f"{self.name}: wrong answer {response.status} {response.text[:1000]}"
        return response.body

    def with_references(self, name, references, stored=None, **changes):
        """The same write with other references, on the new object and optionally on the old."""
        review = json.loads(self.body)
        review["request"]["object"]["metadata"]["ownerReferences"] = references
        if stored is not None:
            review["request"]["oldObject"]["metadata"]["ownerReferences"] = stored
        return replace(self, name=name, body=json.dumps(review, separators=(",", ":")).encode(), **changes)

    def written_by(self, user_info):
        review = json.loads(self.body)
        review["request"]["userInfo"] = user_info
        return replace(self, body=json.dumps(review, separators=(",", ":")).encode())


def _inflated(review):
    """To 1 MB, half in the old object and half in the new, with the escaped line ends of a real file."""
    line = b"item-%06d: a line of an ordinary configuration file\\n"
    return review.replace(b"PADDING", b"".join(line % number for number in range(500_000 // len(line % 0))))


POD_CREATE = Workload("Pod create", recorded("pod-create"))
POD_UPDATE = Workload("Pod update", recorded("pod-update"))
CONFIG_MAP = Workload("ConfigMap update", _inflated(recorded("configmap-update")))
CUSTOM_RESOURCE = Workload("Custom resource", recorded("custom-resource"))
DENIAL = Workload("Denial", recorded("denial"), denied("cross-namespace-owner"))
FILL = Workload("Secret filled", recorded("secret-fill"),
                filled(recorded("secret-fill"), OWNERS["Deployment"]), "mutate")
