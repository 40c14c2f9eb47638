"""The Debian package, installed on a system that has nothing else."""

import os
from pathlib import Path

from tests.harness.paths import ROOT

from .checks import VERSION, assert_hardened, serving
from .containers import buildah, buildah_command, container, debian_base, needs_root, run


@needs_root
def test_the_package_brings_its_dependencies_and_serves_reviews(tmp_path):
    run("cpack", "-G", "DEB", "-B", tmp_path, cwd=os.environ.get("OWNERGUARD_BUILD_DIR", ROOT / "build"))
    (package,) = tmp_path.glob("*.deb")
    assert run("dpkg-deb", "--show", package).split() == ["ownerguard", VERSION]

    with container(debian_base()) as system:
        buildah("copy", system, package, "/ownerguard.deb")
        buildah("run", system, "sh", "-c",
                "apt-get update && apt-get install --yes --no-install-recommends /ownerguard.deb")
        assert_hardened(Path(buildah("mount", system)) / "usr/bin/ownerguard")
        assert VERSION in buildah("run", system, "kubectl-ownerguard", "--version")
        with serving(lambda folder: buildah_command(
                "run", "--user=nobody", f"--volume={folder}:{folder}:ro", system, "ownerguard")):
            pass
