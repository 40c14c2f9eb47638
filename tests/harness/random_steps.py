"""Random writes, deletions and repairs in two namespaces, each of which is reported to an Oracle.

Secrets are the dependents. ConfigMaps are their owners, and can have owners themselves: each may name only
those with a lower number, so there are no cycles. One ClusterRole can own objects in both namespaces.
"""

import copy
import itertools
import random

from .client_side_apply import STRATEGIC_MERGE, apply_patch
from .lifetime_oracle import (KEEP_MARKS, PLAIN_LABEL, POLICY, REPLACING_LABEL, Oracle, describe,
                              describe_references, owner_uids)
from .objects import CONTROLLER, cluster_role, config_map, dangling, manifest, reference, references, uid
from .waiting import wait_until

OWNER_NAMES = [f"owner-{number}" for number in range(4)]
TENANT = "tenant"
MOST_SECRETS = 16
APPLIER = "server-side"

# The webhook has to be registered with this `objectSelector`, as it would refuse the canaries.
NOT_CANARIES = {"matchExpressions": [{"key": "collector-canary", "operator": "DoesNotExist"}]}


class RandomSteps:
    def __init__(self, api, commands, namespaces, seed):
        self.oracle = Oracle(seed)
        self._api, self._commands, self._namespaces = api, commands, namespaces
        self._policy = commands.file(POLICY)
        self._chance = random.Random(seed)
        self._numbers = itertools.count(1)
        self._weights = {
            self._create: 6, self._recreate_owner: 24, self._put: 7, self._read_modify_write: 7,
            self._apply_client_side: 8, self._apply_server_side: 8, self._annotate: 8, self._relabel: 8,
            self._toggle_keep_mark: 2, self._add_reference: 4, self._remove_reference: 3, self._copy: 6,
            self._delete_owner: 7, self._repair: 2, self._undo: 1}

    def run(self, steps):
        """A step that finds nothing to act on returns False, and does not count."""
        for self.oracle.step in range(1, steps + 1):
            while True:
                [step] = self._chance.choices(list(self._weights), list(self._weights.values()))
                if (self.oracle.objects or step == self._recreate_owner) and step() is not False:
                    break
            self.oracle.counts[step.__name__.strip("_").replace("_", " ")] += 1
            self._delete_an_undeclared_owner()
        lost = [tracked for tracked in self.oracle.objects if not self._read(tracked)]
        self.oracle.assert_none_lost(lost, "no deletion of any of its owners")

    # Choices

    def _living(self, *kinds):
        return [tracked for tracked in self.oracle.objects if tracked.stored["kind"] in kinds]

    def _pick_dependent(self, kinds=("Secret", "ConfigMap")):
        """Those that have an owner are favoured, because only they can be lost."""
        living = self._living(*kinds)
        weights = [4 if references(tracked.stored) else 1 for tracked in living]
        return self._chance.choices(living, weights)[0] if living else None

    def _owner_names(self, obj):
        name = obj["metadata"]["name"]
        return OWNER_NAMES[:OWNER_NAMES.index(name)] if name in OWNER_NAMES else OWNER_NAMES

    def _label_value(self, obj):
        return self._chance.choice([*self._owner_names(obj) * 2, "absent"])

    def _annotation_value(self, obj):
        return self._chance.choice(
            [f"ConfigMap/{self._label_value(obj)}"] * 6 + [f"ClusterRole/{TENANT}", "none"])

    def _some_references(self, obj, count):
        """To living owners. Only the first can be a controller."""
        owners = [tracked.stored for tracked in self._living("ConfigMap", "ClusterRole")
                  if tracked.stored["kind"] == "ClusterRole" or _namespace(tracked.stored) == _namespace(obj)
                  and tracked.stored["metadata"]["name"] in self._owner_names(obj)]
        entries = [reference(owner) for owner in self._chance.sample(owners, min(count, len(owners)))]
        if entries and self._chance.random() < 0.5:
            entries[0]["controller"] = True
        return entries

    def _manifest(self, obj):
        """For the same object. Half of the time it keeps the declaration, as a repeated write does."""
        chance, stored = self._chance, obj["metadata"]
        if "uid" in stored and chance.random() < 0.5:
            labels, annotations = _writers_labels(obj), _writers_annotations(obj)
        else:
            labels = {label: self._label_value(obj) for label in (REPLACING_LABEL, PLAIN_LABEL)
                      if chance.random() < 0.2}
            annotations = {CONTROLLER: self._annotation_value(obj)} if chance.random() < 0.6 else {}
            if chance.random() < 0.05:
                annotations.update([chance.choice(list(KEEP_MARKS.items()))])
        owners = self._some_references(obj, chance.choice([0, 0, 0, 0, 0, 1, 1, 2]))
        return manifest("v1", obj["kind"], stored["namespace"], stored["name"], owners,
                        labels=labels, annotations=annotations)

    def _edit(self, obj, field):
        """Changes or removes one declaration in `field`, as the content of a merge patch."""
        key = CONTROLLER if field == "annotations" else self._chance.choice([REPLACING_LABEL, PLAIN_LABEL])
        value = self._annotation_value(obj) if field == "annotations" else self._label_value(obj)
        removing = key in obj["metadata"].get(field, {}) and self._chance.random() < 0.6
        return {key: None if removing else value}

    # Writes

    def _accepted(self, reply):
        """A second controller gives 422, and a copy with an owner in another namespace gives 403."""
        if not reply.ok:
            assert reply.code in (403, 422), f"seed {self.oracle.seed}, step {self.oracle.step}: {reply}"
            self.oracle.counts["refused"] += 1
        return reply.ok

    def _update(self, tracked, what, reply, **intent):
        if self._accepted(reply):
            self.oracle.wrote(tracked, what, reply, **intent)

    def _write_manifest(self, tracked, verb, written, reply, dropped):
        self._update(tracked, f"{verb} {_summary(written)}", reply, wrote=owner_uids(written),
                     dropped=dropped, whole_manifest=True)

    def _patch(self, tracked, patch):
        return self._api.request("PATCH", self._api.path(tracked.stored), patch, STRATEGIC_MERGE, check=False)

    def _store_new(self, written):
        if self._accepted(reply := self._api.create(written, check=False)):
            self.oracle.created(f"create {_summary(written)}", reply, owner_uids(written))

    def _make_room(self):
        if len(secrets := self._living("Secret")) >= MOST_SECRETS:
            self._delete(secrets[0], "Background")

    def _create(self):
        self._make_room()
        place = manifest("v1", "Secret", self._chance.choice(self._namespaces), f"s-{next(self._numbers)}")
        self._store_new(self._manifest(place))

    def _recreate_owner(self):
        places = [cluster_role(TENANT), *(config_map(namespace, name)
                                          for namespace in self._namespaces for name in OWNER_NAMES)]
        free = [place for place in places if not self._is_taken(place)]
        if not free:
            return False
        place = self._chance.choice(free)
        has_owners = place["kind"] == "ConfigMap" and self._chance.random() < 0.5
        self._store_new(self._manifest(place) if has_owners else place)

    def _is_taken(self, place):
        return any(describe(tracked.stored) == describe(place) for tracked in self.oracle.objects)

    def _put(self):
        if not (tracked := self._pick_dependent()):
            return False
        written = self._manifest(tracked.stored)
        self._write_manifest(tracked, "PUT", written, self._api.replace(written, check=False),
                             owner_uids(tracked.stored))

    def _read_modify_write(self):
        if not (tracked := self._pick_dependent()):
            return False
        obj = dict(self._api.get(tracked.stored))
        field = self._chance.choice(["labels", "annotations"])
        edit = self._edit(obj, field) if self._chance.random() < 0.7 else {"turn": str(self.oracle.step)}
        edited = {**obj["metadata"].get(field, {}), **edit}
        obj["metadata"][field] = {key: value for key, value in edited.items() if value}
        self._update(tracked, f"read, set {field} {edit}, PUT", self._api.replace(obj, check=False))

    def _apply_client_side(self):
        if not (tracked := self._pick_dependent()):
            return False
        written = self._manifest(tracked.stored)
        patch = apply_patch(written, tracked.stored)
        entries = patch["metadata"].get("ownerReferences", [])
        dropped = (owner_uids(tracked.stored) if entries is None
                   else {entry["uid"] for entry in entries if "$patch" in entry})
        self._write_manifest(tracked, "client-side apply", written, self._patch(tracked, patch), dropped)

    def _apply_server_side(self):
        if not (tracked := self._pick_dependent()):
            return False
        written = self._manifest(tracked.stored)
        # An apply removes an entry that it leaves out only if no other field manager holds that entry.
        dropped = {owner for owner in owner_uids(tracked.stored)
                   if _managers(tracked.stored, owner) == {APPLIER}}
        self._write_manifest(tracked, "server-side apply", written,
                             self._api.apply(written, APPLIER, check=False), dropped)

    def _set(self, field, choose_edit):
        if not (tracked := self._pick_dependent()):
            return False
        edit = choose_edit(tracked.stored, field)
        self._update(tracked, f"patch {field} {edit}", self._patch(tracked, {"metadata": {field: edit}}))

    def _annotate(self):
        return self._set("annotations", self._edit)

    def _relabel(self):
        return self._set("labels", self._edit)

    def _toggle_keep_mark(self):
        def toggle(obj, field):
            marks = [key for key in KEEP_MARKS if key in obj["metadata"].get(field, {})]
            return dict.fromkeys(marks) or dict([self._chance.choice(list(KEEP_MARKS.items()))])
        return self._set("annotations", toggle)

    def _add_reference(self):
        if not (tracked := self._pick_dependent()):
            return False
        if not (entries := self._some_references(tracked.stored, 1)):
            return False
        reply = self._patch(tracked, {"metadata": {"ownerReferences": entries}})
        self._update(tracked, f"patch in {describe_references(entries)}", reply, wrote=[entries[0]["uid"]])

    def _remove_reference(self):
        if not (tracked := self._pick_dependent()) or not references(tracked.stored):
            return False
        entry = self._chance.choice(references(tracked.stored))
        patch = {"metadata": {"ownerReferences": [{"$patch": "delete", "uid": entry["uid"]}]}}
        self._update(tracked, f"patch out {entry['name']}", self._patch(tracked, patch),
                     dropped=[entry["uid"]])

    def _copy(self):
        """As `kubectl get -o yaml`, an edit of the name or of the namespace, and `kubectl create` do."""
        self._make_room()
        if not (original := self._pick_dependent(["Secret"])):
            return False
        duplicate = copy.deepcopy(dict(original.stored))
        metadata = duplicate["metadata"]
        for key in ("uid", "resourceVersion", "managedFields"):
            metadata.pop(key, None)
        if self._chance.random() < 0.6:
            metadata["name"] = f"copy-{next(self._numbers)}"
        else:
            [metadata["namespace"]] = set(self._namespaces) - {metadata["namespace"]}
        if self._is_taken(duplicate):
            return False
        if self._accepted(reply := self._api.create(duplicate, check=False)):
            carried = describe_references(references(duplicate))
            self.oracle.copied(f"copy {describe(original.stored)}, which has {carried}", reply, original)

    # Repairs

    def _run_repair(self, tell_oracle, *flags):
        namespace = self._chance.choice(self._namespaces)
        report = self._commands.repair("-n", namespace, "--resources=secrets,configmaps", "--apply", *flags,
                                       policy=self._policy)
        assert report.status == 0, f"seed {self.oracle.seed}, step {self.oracle.step}: {report}"
        now = {tracked: self._read(tracked) for tracked in self.oracle.objects
               if _namespace(tracked.stored) == namespace}
        self.oracle.assert_none_lost([tracked for tracked, stored in now.items() if not stored], "repair")
        for tracked, stored in now.items():
            if stored != tracked.stored:
                tell_oracle(tracked, stored)

    def _repair(self):
        self._run_repair(self.oracle.repaired)

    def _undo(self):
        self._run_repair(self.oracle.undone, "--undo")

    # Deletions

    def _delete_owner(self):
        if not (owners := self._living("ConfigMap", "ClusterRole")):
            return False
        propagation = self._chance.choice(["Background", "Background", "Foreground", "Orphan"])
        self.oracle.counts[propagation] += 1
        self._delete(self._chance.choice(owners), propagation)

    def _delete_an_undeclared_owner(self):
        """Chance would seldom delete the right owner before another write hid the fault, so this does."""
        for tracked in self.oracle.objects:
            strays = [entry["uid"] for entry in references(tracked.stored) if not tracked.may_go_with(entry)]
            if strays:
                owners = {uid(owner.stored): owner for owner in self.oracle.objects}
                for entry in references(tracked.stored):
                    if entry["uid"] != strays[0]:
                        self._delete(owners[entry["uid"]], "Orphan")
                return self._delete(owners[strays[0]], "Background")

    def _delete(self, target, propagation):
        """Returns once the collector has nothing left to do, so that no later step races with it."""
        reach = [target]
        for owner in reach:
            reach += [tracked for tracked in self.oracle.objects
                      if uid(owner.stored) in owner_uids(tracked.stored) and tracked not in reach]
        if propagation == "Orphan":
            self._wait_until_the_collector_has_seen_every_write()
        self._api.delete(target.stored, propagation)
        now = {}

        def settled():
            # Owners are read before their dependents, so a deletion between two reads cannot be missed.
            now.update({tracked: self._read(tracked) for tracked in sorted(reach, key=_rank)})
            gone = {uid(tracked.stored) for tracked, stored in now.items() if not stored}
            return not any(stored and ("deletionTimestamp" in stored["metadata"] or owner_uids(stored) & gone)
                           for stored in now.values())
        wait_until(settled, f"the collector to settle after step {self.oracle.step}")
        del now[target]
        self.oracle.deleted(target, propagation, now)

    def _wait_until_the_collector_has_seen_every_write(self):
        """It releases only the dependents that it has seen, and it sees each kind's writes in order."""
        canaries = [self._api.create(manifest("v1", kind, "default", f"canary-{next(self._numbers)}",
                                              [dangling()], labels={"collector-canary": "true"}))
                    for kind in ("Secret", "ConfigMap")]
        for canary in canaries:
            self._api.wait_gone(canary)

    def _read(self, tracked):
        reply = self._api.get(tracked.stored, check=False)
        assert reply.code in (200, 404), reply
        return reply if reply.ok else None


def _namespace(obj):
    return obj["metadata"].get("namespace")


def _rank(tracked):
    return ["ClusterRole", "ConfigMap", "Secret"].index(tracked.stored["kind"]), describe(tracked.stored)


def _writers_labels(obj):
    return {key: value for key, value in obj["metadata"].get("labels", {}).items()
            if key in (REPLACING_LABEL, PLAIN_LABEL)}


def _writers_annotations(obj):
    return {key: value for key, value in obj["metadata"].get("annotations", {}).items()
            if key in (CONTROLLER, *KEEP_MARKS)}


def _summary(obj):
    return f"{_writers_labels(obj) | _writers_annotations(obj)} {describe_references(references(obj))}"


def _managers(obj, owner_uid):
    """The field managers that hold the reference to an owner."""
    return {entry["manager"] for entry in obj["metadata"].get("managedFields", [])
            if any(owner_uid in key
                   for key in entry["fieldsV1"].get("f:metadata", {}).get("f:ownerReferences", {}))}
