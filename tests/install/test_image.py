"""The Dockerfile's image, built on a local base and run with buildah."""

import json
import re
from pathlib import Path

import pytest

from tests.harness.paths import ROOT

from .checks import VERSION, assert_hardened, serving
from .containers import buildah, buildah_command, container, debian_base, needs_root, run

pytestmark = needs_root

IMAGE = "localhost/ownerguard:test"


@pytest.fixture(scope="module")
def image():
    # With this machine's own ccache, whatever ./dev has compiled is not compiled again.
    ccache = Path(run("ccache", "--get-config", "cache_dir"))
    ccache.mkdir(parents=True, exist_ok=True)
    build = ["bud", "--layers", "--pull-never", f"--build-arg=BASE_IMAGE={debian_base()}"]
    # A tag keeps the toolchain's layer when earlier builds are pruned.
    buildah(*build, "--target=toolchain", "--tag=localhost/ownerguard:toolchain", ROOT)
    buildah(*build, f"--volume={ccache}:/var/cache/ccache", f"--tag={IMAGE}", ROOT)
    buildah("rmi", "--prune")
    return json.loads(buildah("inspect", "--type=image", IMAGE))["OCIv1"]["config"]


@pytest.fixture
def instance(image):
    with container(IMAGE) as name:
        yield name


@pytest.mark.parametrize("options, uid", [([], 65532), (["--user=1000680000:0"], 1000680000)],
                         ids=["its-own-user", "a-user-as-openshift-assigns"])
def test_it_answers_reviews_without_root_or_core_dumps(image, instance, options, uid):
    def command(folder):
        return buildah_command("run", *options, f"--volume={folder}:{folder}:ro", instance,
                               *image["Entrypoint"])

    with serving(command) as process:
        assert re.search(rf"^Uid:(\t{uid}){{4}}$", (process / "status").read_text(), re.MULTILINE)
        assert re.search(r"^Max core file size +0 +0 ", (process / "limits").read_text(), re.MULTILINE)


def test_it_is_the_version_that_the_chart_names(image, instance):
    assert VERSION in buildah("run", instance, *image["Entrypoint"], "--version")


def test_it_holds_one_hardened_program_and_is_small(instance):
    root = Path(buildah("mount", instance))
    assert {path.name for path in root.glob("**/*bin/*")} == {
        "ownerguard", "kubectl-ownerguard", "kubectl_complete-ownerguard"}
    assert (root / "var/lib/dpkg/status.d/libssl3").exists()
    assert_hardened(root / "usr/bin/ownerguard")
    size = sum(path.lstat().st_size for path in root.rglob("*") if not path.is_dir())
    print(f"the image holds {size / 1e6:.1f} MB")
    assert size < 30e6
