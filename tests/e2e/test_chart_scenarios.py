"""The examples' own tests again, through the chart's registration, role and self-made certificates."""

import pytest
import yaml

from tests.e2e import test_examples

pytest_plugins = ["tests.harness.chart_fixtures"]


@pytest.fixture
def guard(deploy):
    return lambda policy: deploy(policy=yaml.safe_load(policy.read_text()) if policy else {})


# pytest collects tests and fixtures by the names that a module holds.
globals().update({name: value for name, value in vars(test_examples).items()
                  if name.startswith(("Test", "test_a_")) or name in ("installed", "start")})
