"""What must hold for ownerguard however it was installed."""

import contextlib
import os
import re
import shutil
import signal
import tempfile
from pathlib import Path

import yaml

from tests.harness.certificates import Authority
from tests.harness.chart import CHART
from tests.harness.endpoint import Endpoint
from tests.harness.process import NO_CLUSTER, Process, free_port
from tests.harness.reviews import RECORDED_OWNERS, Verdict, recorded

from .containers import run

VERSION = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]

# How each shows in readelf's output.
PROTECTIONS = {"position independence": r"Flags:.* PIE", "immediate binding": r"BIND_NOW",
               "read-only relocations": r"GNU_RELRO", "no executable stack": r"GNU_STACK.* RW  ",
               "stack protector": r"__stack_chk_fail", "fortified libc": r"__\w+_chk\b"}


def assert_hardened(binary):
    elf = run("readelf", "--wide", "--program-headers", "--dynamic", "--dyn-syms", binary)
    assert [protection for protection, sign in PROTECTIONS.items() if not re.search(sign, elf)] == []
    assert not re.search(r"RPATH|RUNPATH|TEXTREL", elf)


@contextlib.contextmanager
def serving(command):
    """Runs `command(folder) serve`, checks two real reviews, and yields the server's folder under /proc."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        authority = Authority(folder)
        authority.issue(folder)
        shutil.copy(RECORDED_OWNERS, folder / "owners.yaml")
        # The server may run as another user.
        run("chmod", "-R", "a+rX", folder)
        https = Endpoint(free_port(), authority.client_context())
        flags = [f"--cert-dir={folder}", f"--objects={folder}/owners.yaml", "--drain=0s",
                 f"--listen=127.0.0.1:{https.port}", f"--admin-listen=127.0.0.1:{free_port()}"]
        process = Process([*command(folder), "serve", *flags], folder / "log", NO_CLUSTER)
        try:
            process.wait_for(lambda: https.get("/readyz").status == 200, "the installed server")
            assert _validate(https, "pod-create").allowed
            assert _validate(https, "denial").message.startswith("cross-namespace-owner: ")
            yield Path(f"/proc/{_innermost(process.pid)}")
        finally:
            if process.running:
                os.kill(_innermost(process.pid), signal.SIGTERM)
            status = process.wait()
        assert status == 0, process.log()


def _validate(https, name):
    response = https.request("POST", "/validate", recorded(name), {"Content-Type": "application/json"})
    return Verdict(response.json()["response"])


def _innermost(pid):
    """The server, under whatever buildah put between it and us."""
    children = [child for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return _innermost(int(children[0])) if children else pid
