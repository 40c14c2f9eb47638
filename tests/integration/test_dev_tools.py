"""CI does not run these tools, and they share the tests' harness, so a change there can break them unseen."""

import importlib

import pytest


@pytest.mark.parametrize("module", ["tests.bench.__main__", "tests.soak", "scripts.cluster"])
def test_it_loads(module):
    assert callable(importlib.import_module(module).main)
