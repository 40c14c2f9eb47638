"""`check` foretells what the live webhook does with every step of every example."""

import json
import re
import uuid

import pytest

from tests.harness import examples
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands"]

# At this level, the API server's audit log holds the patch that each webhook returned.
CONTROL_PLANE = {"controllers": None, "audit_policy": {
    "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
    "rules": [{"level": "Request", "verbs": ["patch"], "users": ["admin"]}]}}


def apply_and_watch(plane, api, obj):
    """Returns the reply to a server-side apply, and the patch that the webhook gave the API server."""
    mark = uuid.uuid4().hex
    reply = api.apply(obj, check=False, mark=mark)

    def logged():
        return re.findall(f"^.*{mark}.*\n", plane.audit_log.read_text(), re.MULTILINE)
    [entry] = wait_until(logged, "the audit entry of the write")
    return reply, [operation for key, value in json.loads(entry)["annotations"].items()
                   if key.startswith("patch.webhook.admission.k8s.io/")
                   for operation in json.loads(value)["patch"]]


@pytest.mark.parametrize("name", examples.NAMES)
def test_check_and_the_webhook_agree(control_plane, guard, commands, name):
    examples.set_up(control_plane, name)
    example = examples.Example(control_plane, name)
    guard(policy=example.policy)
    interventions = 0
    for step in example.steps():
        user = ["--as", step.user] if step.user else []
        report = commands.report("check", "-f", "-", *user, stdin=step.text, policy=example.policy)
        for obj, foretold in zip(step.objects, report["results"], strict=True):
            reply, patch = apply_and_watch(control_plane, step.api, obj)
            assert (foretold["allowed"], foretold["patch"]) == (reply.ok, patch), step.name
            assert all(denial in reply["message"] for denial in foretold["denials"]), step.name
            # The webhook splits a long warning into several, each with the rule's id.
            assert set(" ".join(foretold["warnings"]).split()) == set(" ".join(reply.warnings).split())
            interventions += bool(patch or reply.warnings or not reply.ok)
        assert report.status == any(not result["allowed"] for result in report["results"])
    assert interventions > 0
