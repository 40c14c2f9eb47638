"""The alerts, the dashboard and the ServiceMonitor, against promtool and the binary's own metrics."""

import json
import re
import subprocess

import pytest
import yaml

from tests.harness.chart import ALERTS, CHART, only, render
from tests.harness.paths import ROOT, program
from tests.harness.reviews import RECORDED_OWNERS, recorded

ALERT_TESTS = ROOT / "deploy/alerts-test.yaml"
DASHBOARD = json.loads((CHART / "files/dashboard.json").read_text())
PANEL_QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]

# Prometheus adds these when it scrapes.
TARGET_LABELS = {"job", "pod"}


def promtool(*arguments, stdin=""):
    result = subprocess.run([program("promtool"), *arguments], input=stdin, capture_output=True, text=True,
                            timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture
def exported(serve):
    server = serve("--objects", RECORDED_OWNERS)
    server.validate(recorded("denial"))
    server.mutate(recorded("secret-fill"))
    return server.admin.get("/metrics").text


def test_the_alerts_are_valid_and_each_fires_when_it_should():
    promtool("check", "rules", "--lint-fatal", ALERTS)
    promtool("test", "rules", ALERT_TESTS)
    assert [rule["alert"] for rule in RULES if rule["alert"] not in ALERT_TESTS.read_text()] == []


def test_the_dashboard_queries_parse(tmp_path):
    rules = [{"record": f"panel:{number}", "expr": query.replace("$__rate_interval", "5m")}
             for number, query in enumerate(PANEL_QUERIES)]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yaml")


def test_the_exported_metrics_pass_promtool(exported):
    promtool("check", "metrics", stdin=exported)


def test_every_series_that_is_queried_is_exported(exported):
    queries = [query for query in PANEL_QUERIES + [rule["expr"] for rule in RULES] if "ownerguard_" in query]
    assert queries
    for query in queries:
        grouped = {label for labels in re.findall(r"by \((.*?)\)", query) for label in labels.split(", ")}
        for name, selector in re.findall(r"(ownerguard_\w+)(\{.*?\})?", query):
            wanted = [f"{label}=" for label in grouped - TARGET_LABELS] + re.findall(r'\w+=".*?"', selector)
            samples = re.findall(rf"^{name}[{{ ].*", exported, re.MULTILINE)
            assert any(all(part in sample for part in wanted) for sample in samples), query


def test_every_exported_metric_is_documented(exported):
    documented = set(re.findall(r"`(ownerguard_\w+)", (ROOT / "docs/monitoring.md").read_text()))
    assert documented == set(re.findall(r"^# TYPE (ownerguard_\w+)", exported, re.MULTILINE))


def test_the_chart_ships_them_and_scrapes_the_admin_port():
    chosen = {"enabled": True, "labels": {"release": "prometheus"}}
    objects = render({"monitoring": dict.fromkeys(["serviceMonitor", "alerts", "dashboard"], chosen)},
                     name="other")
    monitor, alerts, dashboard = (
        only([obj for obj in objects if obj["metadata"]["labels"].get("release") == "prometheus"], kind)
        for kind in ("ServiceMonitor", "PrometheusRule", "ConfigMap"))
    assert alerts["spec"]["groups"][0]["rules"] == RULES
    assert json.loads(dashboard["data"]["ownerguard.json"]) == DASHBOARD

    service = only(objects, "Service")
    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert service["metadata"]["labels"][monitor["spec"]["jobLabel"]] == "ownerguard"
    assert monitor["spec"]["endpoints"] == [{"port": "admin"}]
    assert "admin" in [port["name"] for port in service["spec"]["ports"]]
