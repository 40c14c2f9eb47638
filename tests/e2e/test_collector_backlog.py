"""`audit` and `repair` beside a garbage collector that works through a backlog at its default pace."""

import pytest

from tests.harness.collector import DefaultPaceControlPlane, create_all
from tests.harness.commands import Commands
from tests.harness.objects import config_map, reference, secret, workload
from tests.harness.request_log import LOG_READS, LoggedAccount
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.commands"]


@pytest.fixture(scope="module")
def control_plane(tmp_path_factory):
    with DefaultPaceControlPlane(
            tmp_path_factory.mktemp("control-plane"), ["--disable-admission-plugins=ServiceAccount"],
            "garbage-collector-controller,deployment-controller,replicaset-controller", LOG_READS) as plane:
        yield plane


def start_cascade(api, namespace, size):
    root = api.create(config_map(namespace, "root"))
    create_all(api, [secret(namespace, f"leaf-{number}", [reference(root)]) for number in range(size)])
    api.delete(root)


@pytest.mark.parametrize("size", [250, pytest.param(1000, marks=pytest.mark.slow)])
def test_audit_reads_each_object_of_a_cascade_only_a_few_times(control_plane, api, namespace, tmp_path, size):
    account = LoggedAccount(control_plane, ["get", "list"])
    start_cascade(api, namespace, size)
    report = Commands(tmp_path, "--kubeconfig", account.kubeconfig).audit(
        "-n", namespace, "--resources=secrets", settle="40s", timeout=600)
    assert (report.status, report.findings) == (0, [])
    assert report["summary"]["objects"] > size / 2, "the cascade was over before the audit began"
    reads = len(account.reads("secrets") + account.reads("configmaps"))
    assert 0 < reads <= 4 * size


@pytest.mark.slow
def test_repair_leaves_a_deployment_that_is_queued_for_collection(api, commands, namespace, other_namespace):
    web = api.create(workload("Deployment", namespace, "web", replicas=2))
    wait_until(lambda: len(api.list("v1", "Pod", namespace)) == 2, "the Pods")
    start_cascade(api, other_namespace, 1200)
    api.delete(web)
    report = commands.repair("-n", namespace, "--apply", settle="1s")
    assert list(report.states.values()) == ["left"]
    wait_until(lambda: not api.list("v1", "Pod", namespace), "the Pods to be collected", timeout=600)
