"""`repair --apply` that is stopped half-way says exactly what it changed."""

import itertools
import json
import re
import signal
import subprocess
import threading
import time

import pytest

from tests.harness.collector import create_all
from tests.harness.objects import controlled_by, references, secret
from tests.harness.paths import binary
from tests.harness.process import assert_no_sanitizer_report

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

OBJECTS = 500


def applied_names(report, output):
    if output == "json":
        return [repair["object"]["name"] for repair in json.loads(report)["repairs"]
                if repair["state"] == "applied"]
    return re.findall(r"^applied Secret \S+/(\S+)$", report, re.MULTILINE)


@pytest.fixture
def start_repair(proxy, cleanup, namespace):
    def start(output):
        repair = cleanup.enter_context(subprocess.Popen(
            [binary(), "repair", "--kubeconfig", proxy.kubeconfig(), "-n", namespace, "--resources=secrets",
             "--apply", "-o", output], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, text=True))
        cleanup.callback(repair.kill)
        return repair
    return start


@pytest.mark.parametrize("stop, output", [(signal.SIGINT, "table"), (signal.SIGTERM, "json")],
                         ids=["SIGINT", "SIGTERM"])
def test_the_report_lists_what_was_changed(api, proxy, start_repair, namespace, owner, stop, output):
    create_all(api, [secret(namespace, f"copy-{number}", annotations=controlled_by(owner))
                     for number in range(OBJECTS)])
    patches = itertools.count(1)

    def interrupt_during_a_patch(request):
        number = next(patches) if request.command == "PATCH" else 0
        if number == 40:
            repair.send_signal(stop)
        if number >= 40:
            time.sleep(0.3)  # The signal then finds patches that are sent and not yet answered.

    proxy.refuse = interrupt_during_a_patch
    repair = start_repair(output)
    report, errors = repair.communicate(timeout=120)
    assert_no_sanitizer_report(errors)

    changed = [obj["metadata"]["name"] for obj in api.list("v1", "Secret", namespace) if references(obj)]
    assert repair.returncode == 2, f"{len(changed)} were changed, and the report is {report!r}"
    assert "interrupted" in errors
    assert 40 <= len(changed) < OBJECTS
    assert sorted(applied_names(report, output)) == sorted(changed)
    assert len(changed) == next(patches) - 1


def test_a_second_signal_ends_the_wait_and_names_the_unanswered_patch(api, proxy, start_repair, cleanup,
                                                                      namespace, owner):
    api.create(secret(namespace, "copy", annotations=controlled_by(owner)))
    finished = threading.Event()
    cleanup.callback(finished.set)

    def interrupt_twice_and_hang(request):
        if request.command == "PATCH":
            repair.send_signal(signal.SIGINT)
            time.sleep(0.5)
            repair.send_signal(signal.SIGINT)
            finished.wait(60)

    proxy.refuse = interrupt_twice_and_hang
    repair = start_repair("json")
    report, errors = repair.communicate(timeout=60)
    assert_no_sanitizer_report(errors)
    [entry] = json.loads(report)["repairs"]
    assert (repair.returncode, entry["state"]) == (2, "failed")
    assert "may or may not be stored" in entry["reason"]
