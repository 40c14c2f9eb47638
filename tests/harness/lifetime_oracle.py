"""Which owners each object may be deleted with, worked out from what its writer did.

It never reads ownerguard's record, so a mistake in the record cannot excuse a loss.
"""

import collections
from dataclasses import dataclass, field

from .objects import CONTROLLER, references, uid

REPLACING_LABEL = "firm-parent"
PLAIN_LABEL = "parent"
KEEP_MARKS = {"helm.sh/resource-policy": "keep", "argocd.argoproj.io/sync-options": "Delete=false"}

POLICY = {"controllers": [
    {"name": label, "match": {"resources": ["secrets", "configmaps"], "labels": {label: "*"}},
     "owner": f"ConfigMap/{{label:{label}}}", "replace": label == REPLACING_LABEL}
    for label in (REPLACING_LABEL, PLAIN_LABEL)]}

Declaration = collections.namedtuple("Declaration", "source owner")


def declaration(obj):
    """What `obj` declares under POLICY, with the owner as Kind/name; or None."""
    labels, annotations = (obj["metadata"].get(key, {}) for key in ("labels", "annotations"))
    if annotations.get(CONTROLLER) == "none" or KEEP_MARKS.items() & annotations.items():
        return None
    for label in (REPLACING_LABEL, PLAIN_LABEL):
        if label in labels:
            return Declaration(label, f"ConfigMap/{labels[label]}")
    return Declaration(CONTROLLER, annotations[CONTROLLER]) if CONTROLLER in annotations else None


def owner_uids(obj):
    return {entry["uid"] for entry in references(obj)}


def describe(obj):
    return f"{obj['kind']} {obj['metadata'].get('namespace', '')}/{obj['metadata']['name']}"


def describe_references(entries):
    return "[" + ", ".join(entry["name"] + "*" * bool(entry.get("controller")) for entry in entries) + "]"


@dataclass(eq=False)
class Tracked:
    """One stored object. The sets hold the uids of owners."""

    stored: dict
    written: set = field(default_factory=set)
    # The writer's own references that the replacing rule took out, and that an undo may put back.
    displaced: set = field(default_factory=set)
    # The declaration of a filled object that was copied to make this one. A backup does not mean it.
    copied_declaration: Declaration = None
    history: list = field(default_factory=list)

    def declares(self, entry):
        declared = declaration(self.stored)
        return (declared not in (None, self.copied_declaration)
                and declared.owner == f"{entry['kind']}/{entry['name']}")

    def may_go_with(self, entry):
        return entry["uid"] in self.written or self.declares(entry)

    def added_uids(self):
        """Of the owners that the object has and that its writer did not write."""
        return owner_uids(self.stored) - self.written


class Oracle:
    """`objects` are the living ones, oldest first. `counts` says how much there has been to judge."""

    def __init__(self, seed):
        self.seed = seed
        self.step = 0
        self.objects = []
        self.counts = collections.Counter()

    def created(self, what, stored, wrote):
        tracked = Tracked({**stored, "metadata": {}})
        self.objects.append(tracked)
        self.wrote(tracked, what, stored, wrote)
        return tracked

    def copied(self, what, stored, original):
        """The copy's writer answers for the references that the original's writer wrote, and no others."""
        tracked = self.created(what, stored, original.written)
        declared = declaration(stored)
        # Under a rule, an object of the same name in another namespace is a replica and no backup.
        renamed = stored["metadata"]["name"] != original.stored["metadata"]["name"]
        if original.added_uids() and declared and (renamed or declared.source == CONTROLLER):
            tracked.copied_declaration = declared
            tracked.history.append("      it is a backup, so that declaration is only the original's")
            self.counts["backups"] += 1

    def wrote(self, tracked, what, stored, wrote=(), dropped=(), whole_manifest=False):
        """`wrote` and `dropped` are the owners that the write itself names and removes."""
        before = tracked.added_uids()
        tracked.written = tracked.written - set(dropped) | set(wrote)
        declared = declaration(stored)
        if declared and declared.source == REPLACING_LABEL:
            tracked.displaced |= tracked.written - owner_uids(stored)
        if whole_manifest or declared != tracked.copied_declaration:
            tracked.copied_declaration = None
        self._store(tracked, what, stored)
        self.counts["filled"] += len(tracked.added_uids() - before)
        self.counts["released"] += len(before - owner_uids(stored) - set(dropped))

    def repaired(self, tracked, stored):
        self.counts["repaired"] += references(stored) != references(tracked.stored)
        self.wrote(tracked, "repair", stored)

    def undone(self, tracked, stored):
        self.counts["undone"] += references(stored) != references(tracked.stored)
        tracked.written |= tracked.displaced & (owner_uids(stored) - owner_uids(tracked.stored))
        self._store(tracked, "repair --undo", stored)

    def deleted(self, target, propagation, outcomes):
        """`outcomes` has each object that the deletion could reach, as it is now stored, or None."""
        what = f"delete {describe(target.stored)} ({propagation})"
        self.objects.remove(target)
        collected = [tracked for tracked, stored in outcomes.items() if stored is None]
        gone = {uid(tracked.stored) for tracked in collected}
        if propagation != "Orphan":
            gone.add(uid(target.stored))
        # Owners form no cycles, so a chain of deletions is right if each of its links is.
        lost = [tracked for tracked in collected if not any(
            entry["uid"] in gone and tracked.may_go_with(entry) for entry in references(tracked.stored))]
        self.assert_none_lost(lost, what)
        for tracked in collected:
            self.counts["collected"] += 1
            self.counts["collected through a fill"] += bool(tracked.added_uids() & gone)
            self.objects.remove(tracked)
        for tracked, stored in outcomes.items():
            if stored and references(stored) != references(tracked.stored):
                self._store(tracked, what, stored)

    def assert_none_lost(self, lost, what):
        if lost:
            raise AssertionError("\n".join(
                f"seed {self.seed}, step {self.step}: {describe(tracked.stored)} was lost to: {what}\n"
                "Its history, with * for the controller:\n" + "\n".join(tracked.history) for tracked in lost))

    def _store(self, tracked, what, stored):
        tracked.stored = stored
        tracked.written &= owner_uids(stored)
        declared = declaration(stored)
        written = [entry for entry in references(stored) if entry["uid"] in tracked.written]
        tracked.history.append(
            f"  step {self.step}: {what}\n      declares {declared.owner if declared else 'nothing'}, "
            f"has {describe_references(references(stored))}, its writer's {describe_references(written)}")
