"""Accounts for ownerguard whose reads the API server writes to its audit log."""

import json
import uuid

NAMESPACE = "default"

# For the `audit_policy` of a control plane.
LOG_READS = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
             "rules": [{"level": "Metadata", "userGroups": [f"system:serviceaccounts:{NAMESPACE}"],
                        "verbs": ["get", "list"]}]}


class LoggedAccount:
    """A ServiceAccount that has `verbs` on everything, and a `kubeconfig`."""

    def __init__(self, plane, verbs):
        name = f"reader-{uuid.uuid4().hex[:8]}"
        self._log = plane.audit_log
        self._user = f"system:serviceaccount:{NAMESPACE}:{name}"
        self.kubeconfig = plane.write_kubeconfig(
            name, {"token": plane.service_account_token(NAMESPACE, name)})
        plane.api.grant(self._user, ["create"], ["subjectaccessreviews", "events"])
        plane.api.grant(self._user, verbs, ["*"])

    def reads(self, resource, by_name=False):
        """The verb and the status code of each GET and list of `resource` so far."""
        *whole_lines, _ = self._log.read_text().split("\n")
        events = [json.loads(line) for line in whole_lines if self._user in line]
        return [(event["verb"], event["responseStatus"]["code"]) for event in events
                if event.get("objectRef", {}).get("resource") == resource
                and (not by_name or "name" in event["objectRef"])]
