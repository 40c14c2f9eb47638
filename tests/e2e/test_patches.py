"""Patches apply, need no second pass, and settle under tools that keep sending the same manifest."""

import json

import pytest

from tests.harness.objects import (config_map, controlled_by, controller, dangling, reference, references,
                                   rule, secret, uid)
from tests.harness.reviews import review

CONTROL_PLANE = {"controllers": None}

SITUATIONS = ["annotation", "rule", "other owners", "flag off", "promote", "carried controller",
              "dead controller", "replace"]


@pytest.fixture(params=SITUATIONS)
def situation(request, api, guard, namespace, other_namespace, owner):
    """A running server, and a manifest that it should give to `owner`."""
    other = api.create(config_map(namespace, "other"))
    far = api.create(config_map(other_namespace, "far"))
    by_rule = rule(owner="ConfigMap/owner")
    policy, owners = {
        "annotation": (None, []),
        "rule": (by_rule, []),
        "other owners": (by_rule, [reference(other)]),
        "flag off": (by_rule, [reference(other), reference(owner, controller=False)]),
        "promote": (rule(promote="ConfigMap"), [reference(owner, controller=False)]),
        "carried controller": (None, [reference(far, controller=True), reference(other)]),
        "dead controller": (by_rule, [dangling(controller=True)]),
        "replace": (rule(owner="ConfigMap/owner", replace=True), [reference(other, controller=True)]),
    }[request.param]
    annotations = None if policy else controlled_by(owner)
    return guard(policy=policy), secret(namespace, "copy", owners, {"key": "value"}, annotations=annotations)


def test_a_patch_applies_and_a_second_pass_gives_none(api, situation, owner):
    server, copy = situation
    first = server.mutate(review(copy, groups=["system:masters"]))
    assert first.response["patchType"] == "JSONPatch"
    assert all(step["path"].startswith(("/metadata/ownerReferences", "/metadata/annotations"))
               for step in first.patch)
    patched = first.patched(copy)
    assert controller(patched)["uid"] == uid(owner)

    again = review(patched, groups=["system:masters"])
    assert server.mutate(again).patch is None
    judged = server.validate(again)
    assert (judged.allowed, judged.warnings) == (True, [])
    assert references(api.create(copy)) == references(patched)


@pytest.mark.parametrize("tool", ["client-side apply", "server-side apply", "put"])
def test_repeating_a_write_settles(control_plane, api, situation, owner, tool):
    _, copy = situation
    write = {
        "client-side apply": lambda: control_plane.kubectl("apply", "-f", "-", stdin=json.dumps(copy)),
        "server-side apply": lambda: api.apply(copy),
        "put": lambda: api.replace(copy) if api.exists(copy) else api.create(copy),
    }[tool]
    versions = []
    for _ in range(4):
        write()
        stored = api.get(copy)
        assert controller(stored)["uid"] == uid(owner)
        versions.append(stored["metadata"]["resourceVersion"])
    # The second write may still move fields between managers.
    assert versions[1:] == [versions[1]] * 3
