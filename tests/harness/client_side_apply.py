"""The patch that a client-side `kubectl apply` sends for an object's metadata, without starting kubectl."""

import json

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
STRATEGIC_MERGE = "application/strategic-merge-patch+json"


def apply_patch(manifest, stored):
    """A strategic merge patch: what the manifest changes, and what it has lost since it was last applied."""
    current = stored["metadata"]
    last = json.loads(current.get("annotations", {}).get(LAST_APPLIED, "{}")).get("metadata", {})
    wanted = manifest["metadata"]
    annotations = {**wanted.get("annotations", {}), LAST_APPLIED: json.dumps(manifest)}
    patch = {"annotations": _map_patch(last.get("annotations", {}), annotations,
                                       current.get("annotations", {}))}
    for key, empty, difference in (("labels", {}, _map_patch), ("ownerReferences", [], _references_patch)):
        if key in wanted:
            patch[key] = difference(last.get(key, empty), wanted[key], current.get(key, empty))
        elif key in last:
            # kubectl clears the whole field, with whatever others have added to it.
            patch[key] = None
    return {"metadata": {key: value for key, value in patch.items() if value is None or value}}


def _map_patch(last, wanted, current):
    return {**{key: None for key in last if key not in wanted},
            **{key: value for key, value in wanted.items() if current.get(key) != value}}


def _references_patch(*lists):
    last, wanted, current = ({entry["uid"]: entry for entry in entries} for entries in lists)
    changes = {uid: _map_patch(last.get(uid, {}), entry, current.get(uid, {}))
               for uid, entry in wanted.items()}
    return [*({**change, "uid": uid} for uid, change in changes.items() if change),
            *({"$patch": "delete", "uid": uid} for uid in last if uid not in wanted)]
