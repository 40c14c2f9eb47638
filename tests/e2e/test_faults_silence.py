"""A watch goes silent. Only the server's own deadline can end it, so this takes up to a minute."""

import pytest

from tests.harness.objects import reference
from tests.harness.outcomes import ALLOWED, ELSEWHERE, MISSING, fill, filled_with, judge

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}


@pytest.mark.slow
def test_a_silent_watch_gives_no_wrong_uid_and_is_replaced(api, proxy, steady):
    with steady(proxy.kubeconfig()) as traffic:
        server, doomed = traffic.server, traffic.indexed_owner()
        with traffic.disturbed():
            proxy.silence_watches()
            api.delete(doomed)
            successor = traffic.new_owner(doomed["metadata"]["name"])
            assert judge(server, "default", reference(successor)) == MISSING, "the watch is not silent"
            assert judge(server, traffic.namespace, reference(successor)) == ALLOWED
            assert fill(server, traffic.namespace, successor) == filled_with(successor)
        assert judge(server, traffic.namespace, reference(doomed)) == MISSING
        assert judge(server, "default", reference(successor)) == ELSEWHERE
