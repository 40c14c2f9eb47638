"""The published JSON Schema and the loader agree."""

import json

import jsonschema
import pytest
import yaml

from scripts import write_schemas
from tests.harness import examples
from tests.harness.chart import CHART
from tests.harness.paths import ROOT, binary
from tests.harness.process import ownerguard
from tests.harness.reviews import RECORDED_OWNERS

SCHEMA = json.loads((ROOT / "docs/policy.schema.json").read_text())


def entry(fields, match="{resources: [secrets]}"):
    return f"controllers: [{{name: a, match: {match}, {fields}}}]"


def matching(match):
    return entry("inherit: true", match)


GOOD = [
    "",
    "{}",
    "{actions: {}, exceptions: [], controllers: []}",
    "annotatedResources: []",
    "annotatedResources: [secrets, deployments.apps, widgets.example.com]",
    "exceptions: [{match: {groups: [ops]}, actions: {self-owner: ignore}}]",
    entry("owner: deployments.apps/web, replace: true"),
    entry("owner: ConfigMap/web, replace: false"),
    entry("owner: 'ConfigMap/{name}-{label:example.com/a}-{annotation:b}'"),
    entry("promote: ClusterServiceVersion.operators.coreos.com"),
    matching("{}"),
    matching("{resources: ['*'], namespaces: [a], names: [b], users: [c], groups: [d],"
             " labels: {e: '*'}, annotations: {f: g}}"),
    matching("{labels: {enabled: true, tier: 1}}"),
]

BAD = [
    "[]",
    "text",
    "rules: []",
    "actions: []",
    "actions: {no-such-rule: warn}",
    "actions: {self-owner: allow}",
    "actions: {self-owner: [warn]}",
    "annotatedResources: secrets",
    "annotatedResources: ['*']",
    "annotatedResources: ['*.apps']",
    "annotatedResources: ['']",
    "annotatedResources: [Secrets]",
    "annotatedResources: [pods/status]",
    "exceptions: {}",
    "exceptions: [{match: {users: [a]}}]",
    "exceptions: [{actions: {self-owner: warn}}]",
    "exceptions: [{match: {users: [a]}, actions: {contested-object: strip}}]",
    "exceptions: [{match: {users: [a]}, actions: {self-owner: warn}, why: none}]",
    "controllers: [text]",
    "controllers: [{match: {}, inherit: true}]",
    "controllers: [{name: '', match: {}, inherit: true}]",
    "controllers: [{name: a, inherit: true}]",
    entry("replace: true"),
    entry("owner: ConfigMap/a, inherit: true"),
    entry("owner: ConfigMap/a, promote: ConfigMap"),
    entry("owner: ConfigMap/a, replace: sometimes"),
    entry("owner: ConfigMap/a, priority: 1"),
    entry("owner: ConfigMap"),
    entry("owner: ConfigMap/"),
    entry("owner: /a"),
    entry("owner: ConfigMap/a/b"),
    entry("owner: 'ConfigMap/{uid}'"),
    entry("owner: 'ConfigMap/{label:}'"),
    entry("owner: 'ConfigMap/{name'"),
    entry("promote: ConfigMap/a"),
    entry("promote: ''"),
    entry("inherit: false"),
    matching("[]"),
    matching("{kinds: [Secret]}"),
    matching("{resources: secrets}"),
    matching("{resources: []}"),
    matching("{resources: [pods/status]}"),
    matching("{names: ['']}"),
    matching("{names: [[a]]}"),
    matching("{labels: [a]}"),
    matching("{labels: {a: [b]}}"),
]


@pytest.fixture
def verdicts(tmp_path):
    """Whether the schema, and whether the loader, accepts a policy."""
    def judge(text):
        file = tmp_path / "policy.yaml"
        file.write_text(text)
        result = ownerguard("audit", "-A", "--objects", RECORDED_OWNERS, "--policy", file)
        assert result.returncode != 2 or "policy.yaml" in result.stderr, result.stderr
        return jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text)), result.returncode != 2
    return judge


def test_the_schema_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("path", write_schemas.SCHEMAS, ids=lambda path: path.name)
def test_the_list_of_rules_is_the_binarys(path):
    text = path.read_text()
    assert write_schemas.with_current_rules(text, binary()) == text, "run ./dev generate"


def test_the_chart_holds_the_same_schema():
    chart = json.loads((CHART / "values.schema.json").read_text())
    assert chart["properties"]["policy"]["properties"] == SCHEMA["properties"]
    differing = [name for name, value in SCHEMA["definitions"].items() if chart["definitions"][name] != value]
    assert differing == ["globsByKey"], "only label values are stricter there"


@pytest.mark.parametrize("name", examples.NAMES)
def test_both_accept_the_examples(verdicts, name):
    assert verdicts(examples.policy(name).read_text()) == (True, True)


@pytest.mark.parametrize("text", GOOD)
def test_both_accept(verdicts, text):
    assert verdicts(text) == (True, True)


@pytest.mark.parametrize("text", BAD)
def test_both_refuse(verdicts, text):
    assert verdicts(text) == (False, False)


@pytest.mark.parametrize("rule", SCHEMA["definitions"]["actions"]["properties"])
@pytest.mark.parametrize("action", ["deny", "warn", "ignore", "strip"])
def test_both_allow_the_same_actions_for_each_rule(verdicts, rule, action):
    by_schema, by_loader = verdicts(f"actions: {{{rule}: {action}}}")
    assert by_schema == by_loader
