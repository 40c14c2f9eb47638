"""What the chart renders from its values, and which values it refuses."""

import base64
import os
import shutil
import subprocess

import pytest
import yaml

from tests.harness import examples
from tests.harness.certificates import Authority
from tests.harness.chart import CHART, NAME, helm, only, own_certificate, render, template
from tests.harness.paths import ROOT, search_path
from tests.harness.webhooks import CONFIGURATIONS


def configurations(objects):
    return [only(objects, kind) for kind in CONFIGURATIONS.values()]


def entries(objects):
    return [entry for configuration in configurations(objects) for entry in configuration["webhooks"]]


def pod(objects):
    return only(objects, "Deployment")["spec"]["template"]["spec"]


def mounted_secret(objects):
    (name,) = [volume["secret"]["secretName"] for volume in pod(objects)["volumes"] if "secret" in volume]
    return name


def write_rights(objects):
    return {(resource, verb) for obj in objects if obj["kind"] in ("Role", "ClusterRole")
            for rule in obj["rules"] for verb in rule["verbs"] if verb not in ("get", "list", "watch")
            for resource in rule["resources"]}


def test_the_chart_passes_helm_lint():
    helm("lint", "--strict", "--kube-version=1.34.0", CHART, values={})


def test_the_drift_check_passes_until_the_chart_changes(tmp_path):
    deploy = shutil.copytree(ROOT / "deploy", tmp_path / "deploy")

    def check():
        return subprocess.run([deploy / "render", "--check"], env={**os.environ, "PATH": search_path()},
                              capture_output=True, text=True, timeout=60)
    assert check().returncode == 0, check().stdout
    values = deploy / "chart/values.yaml"
    values.write_text(values.read_text().replace("replicas: 2", "replicas: 3"))
    assert check().returncode == 1 and "+  replicas: 3" in check().stdout


def test_only_the_data_entry_fails_closed_and_only_when_enforcing():
    def closed(mode):
        return [entry["name"] for entry in entries(render({"mode": mode}))
                if entry["failurePolicy"] != "Ignore"]
    assert closed("enforce") == ["data.ownerguard.dev"]
    assert closed("warn") == []


@pytest.mark.parametrize("example", examples.NAMES)
def test_a_policy_reaches_the_config_map_unchanged(example):
    policy = yaml.safe_load(examples.policy(example).read_text())
    assert yaml.safe_load(only(render({"policy": policy}), "ConfigMap")["data"]["policy.yaml"]) == policy


@pytest.mark.parametrize("source", ["self", "certManager", "openshift"])
def test_an_injected_ca_bundle_is_never_rendered(source):
    assert not any("caBundle" in entry["clientConfig"]
                   for entry in entries(render({"certificates": {"source": source}})))


@pytest.mark.parametrize("source", ["certManager", "openshift"])
def test_without_self_made_certificates_the_role_writes_only_events_and_access_reviews(source):
    objects = render({"certificates": {"source": source}})
    assert write_rights(objects) == {("events", "create"), ("subjectaccessreviews", "create")}


@pytest.mark.parametrize("issuer", [{}, {"kind": "ClusterIssuer", "name": "company"}])
def test_cert_manager_issues_the_mounted_secret_and_injects_its_ca(issuer):
    values = {"certificates": {"source": "certManager", "issuerRef": issuer}}
    objects = render(values, name="og", namespace="ops")
    named = {(obj["kind"], obj["metadata"]["name"]): obj.get("spec") for obj in objects}
    serving = named["Certificate", "og"]
    assert (serving["secretName"], serving["dnsNames"]) == (mounted_secret(objects), ["og.ops.svc"])
    for configuration in configurations(objects):
        assert configuration["metadata"]["annotations"] == {"cert-manager.io/inject-ca-from": "ops/og"}
    if issuer:
        assert serving["issuerRef"] == issuer and "Issuer" not in dict(named.keys())
    else:
        authority = named["Certificate", "og-issuer"]
        assert named["Issuer", serving["issuerRef"]["name"]]["ca"]["secretName"] == authority["secretName"]
        assert named["Issuer", authority["issuerRef"]["name"]] == {"selfSigned": {}}


def test_openshift_issues_the_mounted_secret_and_injects_its_ca():
    objects = render({"certificates": {"source": "openshift"}})
    assert only(objects, "Service")["metadata"]["annotations"] == {
        "service.beta.openshift.io/serving-cert-secret-name": mounted_secret(objects)}
    for configuration in configurations(objects):
        assert configuration["metadata"]["annotations"]["service.beta.openshift.io/inject-cabundle"] == "true"


def test_your_own_ca_goes_into_every_entry_but_a_key_does_not(tmp_path):
    authority = Authority(tmp_path)
    values = own_certificate(authority)
    assert {base64.b64decode(entry["clientConfig"]["caBundle"]) for entry in entries(render(values))} == {
        authority.certificate.read_bytes()}
    values["certificates"]["caBundle"] += authority.key.read_text()
    assert "caBundle" in template(values, check=False).stderr


def test_no_uid_is_fixed():
    text = template({"repair": {"enabled": True}}).stdout
    assert text.count("runAsNonRoot: true") == 2
    assert not any(field in text for field in ("runAsUser", "runAsGroup", "fsGroup"))


def test_image_ports_and_placement_reach_the_pod():
    digest = "sha256:" + "0" * 64
    placement = {"hostNetwork": True, "priorityClassName": "high", "nodeSelector": {"pool": "system"},
                 "tolerations": [{"operator": "Exists"}], "affinity": {"nodeAffinity": {}}}
    image = {"repository": "registry.example/og", "digest": digest, "pullSecrets": ["a"]}
    spec = pod(render({**placement, "ports": {"webhook": 10260, "admin": 10261}, "image": image}))
    (container,) = spec["containers"]
    assert {key: spec[key] for key in placement} == placement
    assert container["image"] == f"registry.example/og@{digest}"
    assert spec["imagePullSecrets"] == [{"name": "a"}]
    assert {"--listen=:10260", "--admin-listen=:10261"} <= set(container["args"])
    assert [port["containerPort"] for port in container["ports"]] == [10260, 10261]


@pytest.mark.parametrize("mode, rules_only, flags", [
    ("enforce", True, ["--apply", "--rules-only"]), ("enforce", False, ["--apply"]), ("warn", False, [])])
def test_the_repair_job_is_optional_and_gets_no_reviews(mode, rules_only, flags):
    assert "CronJob" not in [obj["kind"] for obj in render({})]
    objects = render({"mode": mode, "repair": {"enabled": True, "rulesOnly": rules_only}})
    job = only(objects, "CronJob")["spec"]["jobTemplate"]["spec"]["template"]
    scope = ["--resources=secrets.,configmaps.", "--ignore-not-found"]
    assert job["spec"]["containers"][0]["args"][3:] == [*scope, *flags]
    assert job["spec"]["serviceAccountName"] == f"{NAME}-repair"
    assert not only(objects, "Service")["spec"]["selector"].items() <= job["metadata"]["labels"].items()


def test_the_repair_job_looks_at_what_it_may_write():
    writes = [{"apiGroups": groups, "resources": resources, "verbs": ["patch"]} for groups, resources in [
        ([""], ["secrets"]), (["apps", "batch"], ["*"]), (["*"], ["widgets"])]]
    text = template({"repair": {"enabled": True, "writes": writes}}).stdout
    assert '"--resources=secrets.,*.apps,*.batch,widgets.*"' in text


def test_excluding_a_namespace_does_not_include_the_control_plane():
    for entry in entries(render({"excludedNamespaces": ["velero"]})):
        excluded = entry["namespaceSelector"]["matchExpressions"][0]["values"]
        assert excluded == ["kube-system", "kube-node-lease", "velero", NAME]


@pytest.mark.parametrize("values, cause", [
    ({"image": {}}, "set image.repository"),
    ({"ports": {"admin": 9443}}, "must differ"),
    ({"certificates": {"lifetime": "9s"}}, "at least 10s"),
    ({"certificates": {"lifetime": "1h", "caLifetime": "179m"}}, "three times")])
def test_values_with_which_the_server_could_not_start_are_refused(values, cause):
    result = template(values, check=False)
    assert result.returncode != 0 and cause in result.stderr, result.stderr


@pytest.mark.parametrize("values, cause", [
    ({"policy": {"actions": {"self-owner": "denny"}}}, "self-owner"),
    ({"mode": "audit"}, "mode"),
    ({"replica": 3}, "replica"),
    ({"ports": {"webhook": 443}}, "webhook"),
    ({"certificates": {"source": "secret"}}, "secretName"),
    ({"certificates": {"lifetime": "soon"}}, "lifetime"),
    ({"clientCA": "/path/to/ca.crt"}, "clientCA"),
    ({"policy": {"controller": []}}, "controller"),
    ({"policy": {"annotatedResources": ["*.apps"]}}, "annotatedResources"),
    ({"policy": {"controllers": [{"match": {"namespace": ["a"]}}]}}, "namespace"),
    ({"policy": {"controllers": [{"match": {"resources": ["pods/status"]}}]}}, "resources"),
    ({"policy": {"controllers": [{"match": {"labels": {"unquoted": True}}}]}}, "unquoted")])
def test_bad_values_are_refused_by_the_schema(values, cause):
    result = template(values, check=False)
    assert result.returncode != 0 and "schema" in result.stderr and cause in result.stderr, result.stderr
