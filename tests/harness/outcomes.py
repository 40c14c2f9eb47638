"""Reviews posted straight to the server, with each answer reduced to a few words that tests can compare."""

import time
import uuid

from .objects import controlled_by, controller, reference, secret, uid
from .reviews import Verdict, review
from .waiting import wait_until

ALLOWED = "allowed"
UNAVAILABLE = "unavailable"
MISSING = "denied: missing-owner"
ELSEWHERE = "denied: cross-namespace-owner"
UNCHECKED = "warned: unchecked-owner"
UNRESOLVABLE = "warned: unresolvable-owner"


def filled_with(owner):
    return f"filled: {uid(owner)}"


def outcome(server, obj, hook="/validate", timeout=10):
    """Of creating `obj` as an administrator. An answer later than the caller's timeout is a hang."""
    began = time.monotonic()
    response = server.post(f"{hook}?timeout={timeout}s", review(obj, groups=["system:masters"]))
    took = time.monotonic() - began
    assert took < timeout, f"answered after {took:.1f} s, with a timeout of {timeout} s"
    if response.status == 503:
        return UNAVAILABLE
    assert response.status == 200, f"{response.status} {response.text}"
    verdict = Verdict(response.json()["response"])
    if not verdict.allowed:
        return "denied: " + verdict.message.partition(":")[0]
    if verdict.patch:
        return "filled: " + controller(verdict.patched(obj))["uid"]
    return "warned: " + verdict.warnings[0].partition(":")[0] if verdict.warnings else ALLOWED


def judge(server, namespace, *owners, **options):
    """Validates a new Secret with these references."""
    return outcome(server, secret(namespace, f"dependent-{uuid.uuid4()}", owners), **options)


def fill(server, namespace, owner, **options):
    """Mutates a new Secret that declares `owner` as its controller."""
    group = owner["apiVersion"].rpartition("/")[0]
    declared = controlled_by({**owner, "kind": f"{owner['kind']}.{group}".rstrip(".")})
    return outcome(server, secret(namespace, "copy", annotations=declared), "/mutate", **options)


def wait_for_outcome(server, namespace, owner, wanted):
    wait_until(lambda: judge(server, namespace, reference(owner)) == wanted,
               f'a reference to {owner["metadata"]["name"]} to be "{wanted}"', timeout=90)


def wait_until_indexed(server, owner):
    """A live read looks only in the dependent's namespace, so only the index can say "elsewhere"."""
    wait_for_outcome(server, "default", owner, ELSEWHERE)


def wait_until_forgotten(server, owner):
    wait_for_outcome(server, owner["metadata"]["namespace"], owner, MISSING)
