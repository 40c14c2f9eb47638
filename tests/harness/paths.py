"""Where the repository, the binary under test and the other programs are."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
REVIEWS = ROOT / "tests/fixtures/reviews"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ownerguard"


def binary():
    path = Path(os.environ.get("OWNERGUARD_BINARY") or ROOT / "build/ownerguard").absolute()
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist: run ./dev build, or set OWNERGUARD_BINARY")
    return str(path)


def search_path():
    """PATH, behind what ./dev has cached and ahead of the folders that Debian keeps for root."""
    cached = sorted(str(folder) for folder in CACHE.glob("*/bin"))
    return os.pathsep.join([*cached, os.environ["PATH"], "/usr/sbin", "/sbin"])


def program(name):
    path = shutil.which(name, path=search_path())
    if path is None:
        raise FileNotFoundError(f"{name} is not installed: ./dev test installs what the tests need")
    return path
