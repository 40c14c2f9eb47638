"""`ownerguard serve`, as a child process on loopback."""

import json
import re
import signal
from pathlib import Path

import yaml

from .certificates import Authority
from .endpoint import Endpoint
from .paths import binary
from .process import NO_CLUSTER, Process, assert_no_sanitizer_report, free_port
from .reviews import Verdict


class Server:
    """A context manager, which fails the test if the server crashed or a sanitizer reported.

    `flags` are passed on, and take the place of our defaults. `policy` is a file, or a dict to write to one.
    `wrapper` is a command that execs the binary, such as prlimit or taskset.
    """

    def __init__(self, directory, *flags, policy=None, authority=None, env=None, wrapper=()):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self.authority = authority or Authority(self.directory)
        self.cert_dir = self.authority.issue(self.directory / "certs")
        self.https = Endpoint(free_port(), self.authority.client_context())
        self.admin = Endpoint(free_port())
        self.policy_file = policy
        if isinstance(policy, dict):
            self.policy_file = self.directory / "policy.yaml"
            self.policy_file.write_text(yaml.safe_dump(policy))
        self.process = None
        self._env = {**NO_CLUSTER, **(env or {})}
        self._command = [*wrapper, binary(), "serve", *flags, *self._default_flags(flags)]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self, wait=True):
        self.process = Process(self._command, self.directory / "ownerguard.log", self._env)
        try:
            if wait:
                self.process.wait_for(lambda: self.admin.get("/readyz").status == 200, "ownerguard", 60)
        except BaseException:
            self.process.stop()
            raise
        return self

    def stop(self):
        """Sends SIGTERM, and expects a clean exit. Stopping twice is harmless."""
        status = self.process.stop(signal.SIGTERM)
        assert_no_sanitizer_report(self.log())
        assert status == 0, f"ownerguard ended with status {status}:\n{self.log()[-4000:]}"

    def log(self):
        return self.process.log()

    def metric(self, name, **labels):
        """The sum of the samples of `name` that have these labels."""
        samples = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", self.admin.get("/metrics").text, re.MULTILINE)
        wanted = {(key, str(value)) for key, value in labels.items()}
        return sum(float(value) for found, value in samples
                   if wanted <= set(re.findall(r'(\w+)="([^"]*)"', found)))

    def post(self, path, review):
        """Sends a review, as a dict or as bytes, and returns the HTTP response."""
        body = review if isinstance(review, bytes) else json.dumps(review).encode()
        return self.https.request("POST", path, body, {"Content-Type": "application/json"})

    def validate(self, review):
        return self._verdict("/validate", review)

    def mutate(self, review):
        return self._verdict("/mutate", review)

    def _verdict(self, path, review):
        response = self.post(f"{path}?timeout=10s", review)
        assert response.status == 200, f"{response.status} {response.text}"
        return Verdict(response.json()["response"])

    def _default_flags(self, flags):
        given = {str(flag).partition("=")[0] for flag in flags}
        defaults = {"--listen": f"127.0.0.1:{self.https.port}",
                    "--admin-listen": f"127.0.0.1:{self.admin.port}",
                    "--cert-dir": None if "--cert-secret" in given else self.cert_dir,
                    "--policy": self.policy_file, "--drain": "0s"}
        return [f"{flag}={value}" for flag, value in defaults.items() if value and flag not in given]
