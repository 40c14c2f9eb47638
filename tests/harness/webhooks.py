"""Registering a server with the API server.

Unlike the chart's, this registration sends us nearly every write and fails closed, so that a test cannot
pass because the webhook was skipped or dead.
"""

import contextlib
import uuid

from .objects import config_map, manifest
from .waiting import wait_until

CONFIGURATIONS = {"/validate": "ValidatingWebhookConfiguration", "/mutate": "MutatingWebhookConfiguration"}


def _entry(url, ca_bundle, path):
    return {
        "name": f"{path[1:]}.ownerguard.dev", "admissionReviewVersions": ["v1"],
        "clientConfig": {"url": url + path, "caBundle": ca_bundle},
        "failurePolicy": "Fail", "sideEffects": "NoneOnDryRun", "timeoutSeconds": 10,
        "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*/*"],
                   "operations": ["CREATE", "UPDATE"]}],
        "matchConditions": [{"name": "no-chatter",
                             "expression": "!(request.resource.resource in ['leases', 'events'])"}],
        **({"reinvocationPolicy": "IfNeeded"} if path == "/mutate" else {})}


@contextlib.contextmanager
def configured(api, kind, entries):
    """Keeps a webhook configuration in effect.

    The API server loads configurations in the background. So ours gets one more entry, whose broken
    condition refuses a specially labelled dry run: when that is refused, the other entries are loaded too.
    """
    name = f"test-{uuid.uuid4().hex[:8]}"
    canary = {**entries[0], "name": "canary.ownerguard.dev", "failurePolicy": "Fail", "namespaceSelector": {},
              "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"],
                         "operations": ["CREATE"]}],
              "objectSelector": {"matchLabels": {"canary": name}},
              "matchConditions": [{"name": "broken", "expression": "object.no_such_canary == 1"}]}

    def in_effect():
        reply = api.create(config_map("default", name, labels={"canary": name}), dryRun="All", check=False)
        return "no_such_canary" in reply.get("message", "")

    configuration = api.create({**manifest("admissionregistration.k8s.io/v1", kind, None, name),
                                "webhooks": [canary, *entries]})
    try:
        wait_until(in_effect, f"the {kind} to take effect")
        yield configuration
    finally:
        api.delete(configuration)
        wait_until(lambda: not in_effect(), f"the {kind} to be dropped")


@contextlib.contextmanager
def registered(api, server, paths=tuple(CONFIGURATIONS), **overrides):
    """Keeps `server` registered. Keywords override fields of each webhook entry, such as failurePolicy."""
    with contextlib.ExitStack() as stack:
        for path in paths:
            entry = {**_entry(server.https.url, server.authority.bundle(), path), **overrides}
            stack.enter_context(configured(api, CONFIGURATIONS[path], [entry]))
        yield server
