"""Random mixes of references, judged first by the real garbage collector and then by the webhook."""

import random
import uuid
from collections import Counter

import pytest

from tests.harness.objects import cluster_role, config_map, dangling, reference, references, secret, workload
from tests.harness.waiting import wait_until

CASES = 200
HOLD = ["example.com/hold"]
SOUND = {"cluster owner", "owner", "owner in a group", "lower-case kind", "terminating", "foreground"}


def reference_pool(plane, namespace, other_namespace):
    """References by name, each with a uid of its own: those to cluster-scoped kinds, and the rest."""
    api = plane.api

    def local(name, **metadata):
        return api.create(config_map(namespace, name, **metadata))

    def role(name):
        return api.create(cluster_role(f"{namespace}-{name}"))

    terminating = api.delete(local("terminating", finalizers=HOLD))
    foreground = local("foreground")
    blocker = local("blocker", owners=[reference(foreground, blockOwnerDeletion=True)], finalizers=HOLD)
    plane.wait_for_collector()
    api.delete(foreground, "Foreground")
    wait_until(lambda: "deletionTimestamp" in api.get(blocker)["metadata"], "the deletion to be blocked")

    cluster_scoped = {
        "cluster owner": reference(role("live")),
        "absent cluster owner": reference(role("a"), name="absent", uid=str(uuid.uuid4())),
        "recreated cluster owner": reference(role("b"), uid=str(uuid.uuid4())),
        "unknown group": dangling(apiVersion="nowhere.example/v1"),
        "unserved version": reference(role("c"), apiVersion="rbac.authorization.k8s.io/v1alpha1"),
    }
    return cluster_scoped, {
        "owner": reference(local("live")),
        "owner in a group": reference(api.create(workload("Deployment", namespace, "live"))),
        "lower-case kind": reference(local("lower"), kind="configmap"),
        "terminating": reference(terminating),
        "foreground": reference(foreground),
        "elsewhere": reference(api.create(config_map(other_namespace, "far"))),
        "elsewhere, with a namesake here": reference(api.create(config_map(other_namespace, "live"))),
        "absent": dangling(),
        "recreated": reference(local("recreated"), uid=str(uuid.uuid4())),
        "wrong name": reference(local("misnamed"), name="other"),
        "wrong kind": reference(local("miscast"), kind="Secret"),
        "upper-case kind": reference(local("upper"), kind="CONFIGMAP"),
        "plural kind": reference(local("plural"), kind="configmaps"),
        "core group spelt out": reference(local("core"), apiVersion="core/v1"),
    }


class Case:
    def __init__(self, chance, pool, namespace):
        self.namespace = None if chance.random() < 0.25 else namespace
        self.picks = chance.sample(sorted(pool), chance.choice([1, 2, 2, 3]))
        self.references = [{**pool[pick], "controller": index == 0 and chance.random() < 0.5}
                           for index, pick in enumerate(self.picks)]
        # The collector keeps one node for each uid, so cases that shared a made-up one would race in it.
        for pick, entry in zip(self.picks, self.references):
            if pick.startswith(("absent", "recreated", "unknown")):
                entry["uid"] = str(uuid.uuid4())
        self.is_in_a_cascade = "foreground" in self.picks and set(self.picks) <= SOUND
        chance.shuffle(self.references)

    def build(self, name):
        if self.namespace:
            return secret(self.namespace, name, self.references)
        return cluster_role(name, self.references)

    def __repr__(self):
        return f"{'Secret' if self.namespace else 'ClusterRole'} with {self.picks}"


def is_illegal(case, namespaced):
    """Whether it crosses a scope, which we refuse even if another reference keeps the object."""
    if case.namespace:
        return any(pick.startswith("elsewhere") for pick in case.picks)
    unresolvable = {"upper-case kind", "plural kind", "core group spelt out"}
    return any(pick in namespaced and pick not in unresolvable for pick in case.picks)


def survivors_once_settled(api, namespace):
    """The references of every dependent that is left when the collector has nothing more to do."""
    history = []

    def unchanged_by_another_round():
        absent = dangling(apiVersion="rbac.authorization.k8s.io/v1", kind="ClusterRole")
        for canary in (secret(namespace, "canary", [absent]), cluster_role("canary", [absent])):
            api.wait_gone(api.create(canary))
        left = api.list("v1", "Secret", namespace) + api.list("rbac.authorization.k8s.io/v1", "ClusterRole")
        history.append({obj["metadata"]["name"]: references(obj) for obj in left})
        return history[-3:] == [history[-1]] * 3
    wait_until(unchanged_by_another_round, "the collector to settle")
    return history[-1]


@pytest.mark.parametrize("seed", [1, 2])
def test_we_agree_with_the_collector(control_plane, api, guard, namespace, other_namespace, seed):
    cluster_scoped, namespaced = reference_pool(control_plane, namespace, other_namespace)
    chance = random.Random(seed)
    cases = {f"{namespace}-{number}": Case(chance, {**cluster_scoped, **namespaced}, namespace)
             for number in range(CASES)}
    for name, case in cases.items():
        api.create(case.build(name))
    survivors = survivors_once_settled(api, namespace)

    guard()
    tally, disagreements = Counter(), []
    for name, case in cases.items():
        reply = api.create(case.build(f"{name}-guarded"), check=False)
        assert reply.code in (201, 403), reply["message"]
        if case.namespace and case.is_in_a_cascade:
            # All its owners exist. What the collector does is part of a deletion that somebody asked for.
            fate, agreed = "in a cascade", reply.ok and not reply.warnings
        elif name not in survivors:
            fate, agreed = "deleted", not reply.ok and "at once" in reply["message"]
        elif is_illegal(case, namespaced):
            fate, agreed = "kept, though illegal", not reply.ok and "at once" not in reply["message"]
        elif survivors[name] != case.references:
            fate, agreed = "stripped", reply.ok and bool(reply.warnings)
        else:
            fate, agreed = "kept", reply.ok
        tally[fate] += 1
        if not agreed:
            disagreements.append(f"{case} was {fate}; we said {reply.get('message')} {reply.warnings}")

    assert not disagreements, "\n".join(disagreements)
    assert all(tally[fate] >= 10 for fate in ("deleted", "kept, though illegal", "stripped", "kept")), tally
