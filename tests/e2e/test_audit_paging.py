"""`audit` of a list that is so slow that etcd's compaction overtakes it."""

from tests.harness.objects import dangling, labelled, secret
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]

CONTROL_PLANE = {"controllers": None,
                 "api_server_flags": ["--etcd-compaction-interval=1s", "--watch-cache-sizes=secrets#0"]}


def test_a_list_goes_on_after_its_continue_token_has_expired(api, proxy, proxied, namespace):
    stored = [api.create(secret(namespace, f"{number:03}", [dangling()] if number in (0, 599) else []))
              for number in range(600)]
    expired = []

    def hold_until_expired(request):
        if "continue" in request.query and not expired:
            api.patch(stored[1], labelled(newer="yes"))
            expired.append(wait_until(lambda: api.request("GET", request.path, check=False).code == 410,
                                      "the continue token to expire"))
    proxy.refuse = hold_until_expired
    report = proxied.audit("-n", namespace)
    assert expired
    assert (report.status, report.findings) == (1, [("000", "missing-owner"), ("599", "missing-owner")])
    assert report["summary"]["objects"] == 600
