"""AdmissionReviews to post straight to the server, and its answers."""

import base64
import json
import uuid

import jsonpatch

from .paths import REVIEWS


def recorded(name):
    """A review from tests/fixtures/reviews, byte for byte. Its owners are in RECORDED_OWNERS."""
    return (REVIEWS / f"{name}.json").read_bytes()


RECORDED_OWNERS = REVIEWS / "owners.yaml"


def review(obj, old=None, user="tests", groups=("system:authenticated",), **request):
    """The CREATE of `obj`, or its UPDATE from `old`. Keywords add or override fields of the request."""
    group, _, version = obj["apiVersion"].rpartition("/")
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": str(uuid.uuid4()),
        "kind": {"group": group, "version": version, "kind": obj["kind"]},
        "resource": {"group": group, "version": version, "resource": obj["kind"].lower() + "s"},
        **{key: obj["metadata"][key] for key in ("name", "namespace") if key in obj["metadata"]},
        "operation": "UPDATE" if old else "CREATE",
        "userInfo": {"username": user, "groups": list(groups)},
        "object": obj, "oldObject": old, "dryRun": False, **request}}


class Verdict:
    """The `response` of an AdmissionReview."""

    def __init__(self, response):
        self.response = response
        self.allowed = response["allowed"]
        self.message = response.get("status", {}).get("message", "")
        self.warnings = response.get("warnings", [])
        self.patch = json.loads(base64.b64decode(response["patch"])) if "patch" in response else None

    def patched(self, obj):
        return jsonpatch.apply_patch(obj, self.patch or [])

    def __repr__(self):
        return f"Verdict({self.response})"
