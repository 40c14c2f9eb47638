"""`check` never passes a manifest because it could not read the stored object to compare it with."""

import pytest

from tests.harness.fault_proxy import Refusal
from tests.harness.objects import config_map, reference, secret

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

POLICY = {"actions": {"contested-object": "deny"}}


@pytest.fixture
def check_contested(api, commands, namespace, owner):
    """check_contested(commands) checks a manifest that is denied to anyone who can read the stored Secret."""
    rival = api.create(config_map(namespace, "rival"))
    api.create(secret(namespace, "shared", [reference(owner)], {"colour": "old"}))
    manifest = commands.file(
        secret(namespace, "shared", [reference(owner), reference(rival)], {"colour": "new"}))

    def check(given):
        return given.run("check", "-f", manifest, policy=POLICY)
    assert check(commands).returncode == 1
    return check


def test_with_no_right_to_read_it(api, commands_as, check_contested):
    api.grant("outsider", ["get", "list"], ["configmaps"])
    result = check_contested(commands_as("outsider"))
    assert result.returncode == 2, result.stdout
    assert "stored" in result.stderr


@pytest.mark.parametrize("refusal", [Refusal(403, "Forbidden"), Refusal(500, "InternalError")],
                         ids=["403", "500"])
def test_when_only_the_read_of_its_content_fails(proxy, proxied, check_contested, refusal):
    def refuse(request):
        metadata_only = "PartialObjectMetadata" in request.headers.get("Accept", "")
        return refusal if "/secrets" in request.route and not metadata_only else None

    proxy.refuse = refuse
    result = check_contested(proxied)
    assert any(request.refused for request in proxy.seen)
    assert result.returncode == 2, result.stdout
    assert "stored" in result.stderr
