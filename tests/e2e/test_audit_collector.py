"""`audit` beside the real controllers: what they are about to mend is no finding."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.harness.objects import cluster_role, config_map, reference, workload
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands"]


def churn(api, namespace, stop):
    """Creates and deletes Deployments, in each of the three ways, and returns how many."""
    for number, propagation in enumerate(itertools.cycle(["Background", "Foreground", "Orphan"])):
        if stop.is_set() or number == 300:
            return number
        name = f"web-{number}"
        deployment = api.create(workload("Deployment", namespace, name, replicas=3))
        wait_until(lambda: api.list("v1", "Pod", namespace, labelSelector=f"app={name}"), "a Pod")
        api.delete(deployment, propagation)


def test_nothing_is_reported_while_deployments_come_and_go(api, commands, namespace):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        churning = pool.submit(churn, api, namespace, stop)
        try:
            reports = [commands.report("audit", "-A", "--fail-on", "warn") for _ in range(20)]
            assert not churning.done(), f"the churn ended early, after {churning.result()} Deployments"
        finally:
            stop.set()
    assert churning.result() >= 3
    for report in reports:
        assert (report.status, report["findings"], report["unchecked"], report["unread"]) == (0, [], [], [])


def test_what_the_collector_leaves_for_ever_is_reported_without_waiting(api, commands, namespace, cleanup):
    owner = api.create(config_map(namespace, "owner"))
    cleanup.callback(api.delete, api.create(cluster_role("leaked", [reference(owner)])))
    assert commands.audit("-A", settle="1h").findings == [("leaked", "namespaced-owner")]
