"""The objects, policies and chart values of release 0.1.0, from tests/fixtures/released."""

import yaml

from .objects import references, uid
from .paths import ROOT

RELEASED = ROOT / "tests/fixtures/released/0.1.0"
POLICY = RELEASED / "policies/recorded.yaml"

# The histories whose Secret still declares the controller that it has, with that controller's name.
DECLARED = {"by-annotation": "blue", "by-rule": "blue", "by-rule-with-users": "blue", "flag-only": "blue",
            "moved": "green", "replaced": "green", "generate-name": "blue", "copied-from": "blue",
            "copied-by-reflector": "blue"}

# The histories in which 0.1.0 left the controller "blue" on a Secret that does not declare it.
UNDECLARED = ["annotation-removed", "hand-over-pending", "renamed-backup"]


def values(name):
    return yaml.safe_load((RELEASED / f"values/{name}.yaml").read_text())


def objects_file(history):
    return RELEASED / f"objects/{history}.yaml"


def objects(history):
    return list(yaml.safe_load_all(objects_file(history).read_text()))


def subject(stored):
    """The Secret that a history is about."""
    (found,) = [obj for obj in stored if "subject" in obj["metadata"].get("labels", {})]
    return found


def owners(obj):
    """Whether each owner is the controller, by its name."""
    return {entry["name"]: entry.get("controller", False) for entry in references(obj)}


def restore(api, history, namespace):
    """Stores a history's objects in `namespace`, and returns them. No webhook may be called for them.

    The API server gives each object a new uid, so the uids in references and records are replaced to match.
    """
    renamed, stored = {f"released-{history}": namespace}, []
    for obj in objects(history):
        text = yaml.safe_dump(obj, width=10000)
        for old, new in renamed.items():
            text = text.replace(old, new)
        moved = yaml.safe_load(text)
        del moved["metadata"]["uid"], moved["metadata"]["resourceVersion"]
        stored.append(api.create(moved))
        assert stored[-1]["metadata"].get("annotations") == moved["metadata"].get("annotations")
        assert references(stored[-1]) == references(moved)
        renamed[uid(obj)] = uid(stored[-1])
    return stored
