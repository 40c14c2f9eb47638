"""Building and running images with buildah: no daemon and, with a local base image, no registry."""

import contextlib
import datetime
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from tests.harness.paths import CACHE, search_path

SUITE = "bookworm"
STORE = CACHE / "images"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, for debootstrap and buildah")


def run(*command, env=None, cwd=None):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, cwd=cwd,
                            env={**os.environ, "PATH": search_path(), **(env or {})}, timeout=1800)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}"
    return result.stdout.strip()


def buildah_command(*arguments):
    return ["env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver=vfs", f"--root={STORE}/root",
            f"--runroot={STORE}/run", *arguments]


def buildah(*arguments):
    return run(*buildah_command(*arguments))


@contextlib.contextmanager
def container(image):
    name = buildah("from", "--pull-never", f"--name=test-{uuid.uuid4()}", image)
    try:
        yield name
    finally:
        buildah("rm", name)


def debian_base():
    """A minimal Debian. Each week it is made afresh, and so is every layer that was cached on top of it."""
    image = f"localhost/debian:{SUITE}-{datetime.date.today():%G-%V}"
    if image in buildah("images", "--format={{.Name}}:{{.Tag}}").split():
        return image
    shutil.rmtree(STORE)
    with tempfile.TemporaryDirectory() as scratch, container("scratch") as name:
        _debootstrap(Path(scratch) / "root")
        buildah("add", name, Path(scratch) / "root", "/")
        buildah("commit", name, image)
    return image


def _debootstrap(root):
    """Fetches packages the way this machine's apt does, and has the image's apt do the same."""
    sources = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Origin: Debian", f"Codename: {SUITE}")
    mirrors = [uri for uri in sources.split() if uri.startswith("http")]
    proxy = run("apt-config", "dump", "--format=%v", "Acquire::http::Proxy")
    run("debootstrap", "--variant=minbase", SUITE, root, *mirrors[:1], env=proxy and {"http_proxy": proxy})
    settings = ["Acquire::http", "Acquire::https", "Acquire::Check-Date", "Acquire::Check-Valid-Until"]
    (root / "etc/apt/apt.conf.d/99host").write_text(run("apt-config", "dump", "--no-empty", *settings) + "\n")
    for archive in root.glob("var/cache/apt/archives/*.deb"):
        archive.unlink()
