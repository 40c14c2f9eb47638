"""What is committed is enough to build and install, and the result needs no checkout."""

import os
import shutil

from tests.harness.paths import ROOT

from .checks import VERSION, assert_hardened, serving
from .containers import run


def test_a_clone_builds_installs_and_serves_reviews(tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    run("git", "clone", "--depth=1", ROOT.as_uri(), clone)
    # With ./dev's flags and relative paths, ccache reuses what ./dev has compiled.
    env = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_BASEDIR": str(clone)}
    run("cmake", "-Bbuild", "-GNinja", "-DBUILD_TESTING=OFF", "-DOWNERGUARD_WERROR=ON", env=env, cwd=clone)
    run("cmake", "--build", "build", "--parallel", len(os.sched_getaffinity(0)), env=env, cwd=clone)
    run("cmake", "--install", "build", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)

    assert_hardened(prefix / "bin/ownerguard")
    assert VERSION in run(prefix / "bin/kubectl-ownerguard", "--version")
    with serving(lambda _: [prefix / "bin/ownerguard"]):
        pass
