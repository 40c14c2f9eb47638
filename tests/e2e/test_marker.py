"""A marker in a Secret's data and annotations appears in no log, metric, Event or response."""

import base64
import json
import uuid

import pytest

from tests.harness.objects import COPIED_FROM, config_map, controlled_by, dangling, reference, secret
from tests.harness.reviews import Verdict, review
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

MARKER = f"marker{uuid.uuid4().hex[:12]}"  # A multiple of three bytes, so that its base64 is a prefix.
FORMS = (MARKER, base64.b64encode(MARKER.encode()).decode())
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def marked(namespace, name, owners=(), annotations=None, version=0):
    data = {"password": f"{MARKER}-{version}"}
    planted = {"example.com/note": MARKER, LAST_APPLIED: json.dumps(secret(namespace, name, data=data))}
    return secret(namespace, name, owners, data, annotations={**planted, **(annotations or {})})


def writes(namespace, near, second, far):
    """Pairs of an object and its old version, which between them give every finding and kind of patch."""
    def new(name, *owners, **options):
        return marked(namespace, name, owners, **options), None

    yield new("sound", reference(near))
    yield new("stray", reference(far))
    yield new("lost", dangling(kind="Secret"))
    yield new("unserved", dangling(kind="Unheard"))
    yield new("twice", reference(near), reference(near, controller=True))
    yield new("near", reference(near))
    yield new("filled", annotations=controlled_by(near))
    yield new("unfilled", annotations=controlled_by(secret(namespace, "absent")))
    yield new("inheriting", annotations={COPIED_FROM: f"{namespace}/second"})
    yield marked(None, "cluster-scoped", [reference(near)]), None
    both = [reference(near), reference(second)]
    yield marked(namespace, "claimed", both, version=1), marked(namespace, "claimed", both[:1])
    for turn in range(5):
        old, flipped = (marked(namespace, "flipping", both, version=(turn + n) % 2) for n in (0, 1))
        old["metadata"].update(uid="flipping", resourceVersion=str(turn + 1))
        flipped["metadata"].update(uid="flipping", resourceVersion=str(turn + 1))
        yield flipped, old


def malformed(namespace):
    """Bodies that break at or near the marker, where a parser's message might quote them."""
    whole = json.dumps(review(marked(namespace, "broken")))
    for form in FORMS:
        yield whole[:whole.index(form) + len(form)].encode()
        yield whole.replace(form, f'{form}" "').encode()
        yield whole.replace(form, f"{form}\\q").encode()
    yield whole.replace(f'"{MARKER}"', MARKER).encode()
    yield whole.replace(f'"{MARKER}"', f'["{MARKER}"]').encode()


def wait_until_known(server, owner):
    """In either mode. Only the index can tell that an owner is in another namespace."""
    probe = review(secret("default", "probe", [reference(owner)]))
    wait_until(lambda: "cross-namespace-owner" in server.post("/validate", probe).text, "the index")


def with_patch_decoded(response):
    return response.text + (str(Verdict(response.json()["response"]).patch) if response.status == 200 else "")


@pytest.mark.parametrize("flags, policy", [
    (["--log-format=text"], {}),
    (["--log-format=json"], {"actions": {"cross-namespace-owner": "strip", "contested-object": "deny"}}),
    (["--log-format=json", "--mode=warn"], {}),
], ids=["enforce", "strip", "warn"])
def test_the_marker_goes_nowhere(control_plane, api, namespace, other_namespace, proxy, guard, flags, policy):
    # The owners are marked Secrets too, so the marker also arrives in lists, watches and live reads.
    far = api.create(marked(other_namespace, "far"))
    server = guard("--log-level=debug", *flags, kubeconfig=proxy.kubeconfig(), policy=policy or None)
    wait_until_known(server, far)
    proxy.cut_event(MARKER, abruptly=False)
    near = api.create(marked(namespace, "near"))
    wait_until_known(server, near)
    assert proxy.cuts == 1
    second = api.create(marked(namespace, "second", [reference(near, controller=True)]))

    bodies = [review(*write, groups=["system:masters"]) for write in writes(namespace, near, second, far)]
    responses = [with_patch_decoded(server.post(hook, body))
                 for body in (*bodies, *malformed(namespace)) for hook in ("/mutate", "/validate")]
    applied = control_plane.kubectl("apply", "-f", "-", check=False,
                                    stdin=json.dumps(marked(namespace, "applied", [reference(far)])))
    assert "cross-namespace-owner" in applied.stderr

    api.create(config_map(namespace, "last", [dangling()]), check=False)
    wait_until(lambda: api.list("v1", "Event", namespace, fieldSelector="involvedObject.name=last"), "Events")
    places = {"responses": "\n".join(responses), "kubectl": applied.stderr,
              "metrics": server.admin.get("/metrics").text,
              "readyz": server.admin.get("/readyz?verbose").text,
              "Events": json.dumps(api.list("v1", "Event")), "log": server.log()}

    for rule in ("cross-namespace-owner", "missing-owner", "unresolvable-owner", "duplicate-owner",
                 "self-owner", "namespaced-owner", "contested-object"):
        assert all(rule in places[place] for place in ("responses", "log", "metrics")), rule
    assert "keeps flipping" in places["responses"] and "debug" in places["log"].lower()
    assert server.metric("ownerguard_patches_total") >= 2
    assert [place for place, text in places.items() if any(form in text for form in FORMS)] == []
