"""Installing, rolling out, upgrading and uninstalling, with the chart's own arguments and role."""

import yaml

from tests.harness.api import Api
from tests.harness.chart import MANIFESTS, NAME, render
from tests.harness.objects import (CONTROLLER, cluster_role, config_map, controller, manifest, reference,
                                   secret, uid)
from tests.harness.process import ownerguard
from tests.harness.replicas import Pod, Replicas
from tests.harness.steady_writes import SteadyWrites, assert_guarded, try_unsound_write
from tests.harness.waiting import wait_until
from tests.harness.webhooks import CONFIGURATIONS

pytest_plugins = ["tests.harness.chart_fixtures"]

CONTROL_PLANE = {"controllers": None}
ACCOUNT = f"system:serviceaccount:{NAME}:{NAME}"
POLICY = {"controllers": [
    {"name": "by-label", "match": {"labels": {"owner": "*"}}, "owner": "ConfigMap/{label:owner}"}]}


def test_one_kubectl_apply_installs_it_and_a_second_is_harmless(api, namespace, release, tmp_path, cleanup):
    release.plane.kubectl("apply", "-f", MANIFESTS)
    # With no controller manager, a deleted namespace would stay for ever.
    for obj in list(yaml.safe_load_all(MANIFESTS.read_text()))[1:]:
        cleanup.callback(api.delete, obj)
    replicas = cleanup.enter_context(Replicas(release, tmp_path))
    replicas.start(1)
    replicas.wait_until_trusted()
    before = release.certificates(), release.entries()
    with SteadyWrites(api, namespace):
        release.plane.kubectl("apply", "-f", MANIFESTS)
    assert (release.certificates(), release.entries()) == before


def test_a_roll_out_from_warn_to_enforce(api, namespace, release, deploy):
    replicas = deploy(mode="warn")
    warned = try_unsound_write(api, namespace)
    assert warned.ok and warned.warnings[0].startswith("would be denied: missing-owner: ")
    wait_until(lambda: warned["metadata"]["name"] in release.plane.kubectl(
        "get", "events", "-A", "--field-selector", "source=ownerguard").stdout, "the finding's Event")

    release.install({"mode": "enforce", "drainSeconds": 0})
    replicas.roll()
    assert_guarded(api, namespace)


def test_an_upgrade_keeps_the_ca_and_brings_a_new_policy_without_a_restart(api, namespace, release, deploy):
    replicas = deploy()
    owner = api.create(config_map(namespace, "owner"))
    labelled = secret(namespace, "labelled", labels={"owner": "owner"})
    before = release.certificates(), release.get("apps/v1", "Deployment")["spec"]
    with SteadyWrites(api, namespace):
        release.install({"drainSeconds": 0, "policy": POLICY})
        for replica in replicas:
            replica.pod.sync_volumes()
        filled = wait_until(lambda: controller(api.create(labelled, dryRun="All")), "the new rule to apply")
    assert filled["uid"] == uid(owner)
    assert (release.certificates(), release.get("apps/v1", "Deployment")["spec"]) == before


def test_a_rolling_restart_loses_no_write(api, namespace, deploy):
    replicas = deploy(drainSeconds=5)
    old = list(replicas)
    with SteadyWrites(api, namespace, threads=4):
        replicas.roll()
    assert len(list(replicas)) == 2 and not any(replica.process.running for replica in old)


def test_a_token_rotation_loses_no_write(api, namespace, release, deploy):
    release.install({})
    anchor = api.create(secret(NAME, "token-anchor"))
    request = {"spec": {"boundObjectRef": reference(anchor)}}
    account = manifest("v1", "ServiceAccount", NAME, NAME)
    revocable = api.request("POST", api.path(account, "token"), request)["status"]["token"]
    replicas = deploy(token=revocable)
    with SteadyWrites(api, namespace, before_each=replicas.service.hang_up):
        for replica in replicas:
            replica.pod.set_token(release.plane.service_account_token(NAME, NAME))
        api.delete(anchor)
        holder = Api(api.endpoint, revocable)
        wait_until(lambda: holder.request("GET", "/api", check=False).code == 401, "the old token to lapse")
    for replica in replicas:
        assert replica.metric("ownerguard_lookups_total", source="live", result="absent") > 0


def test_an_upgrade_switches_it_on_again_after_an_emergency(api, namespace, release, deploy):
    replicas = deploy()
    for kind in CONFIGURATIONS.values():
        api.delete(manifest("admissionregistration.k8s.io/v1", kind, None, NAME))
    wait_until(lambda: try_unsound_write(api, namespace).ok, "the registration to be dropped")
    release.install({"drainSeconds": 0})
    replicas.wait_until_trusted()
    assert_guarded(api, namespace)


def test_uninstalling_leaves_nothing_and_keeps_what_was_filled(api, namespace, release, deploy):
    values = {"repair": {"enabled": True}, "networkPolicy": {"enabled": True},
              "monitoring": {"dashboard": {"enabled": True}}}
    replicas = deploy(**values)
    api.create(config_map(namespace, "owner"))
    filled = api.create(secret(namespace, "filled", annotations={CONTROLLER: "ConfigMap/owner"}))
    release.uninstall()
    for replica in replicas:
        replicas.stop(replica)
    assert [obj["kind"] for obj in render(values) if api.exists(obj)] == []
    assert controller(api.get(filled))["name"] == "owner"


def test_a_narrowed_role_reads_no_secret_and_warns_of_what_it_cannot_check(api, namespace, deploy):
    deploy(rbac={"owners": [{"apiGroups": [""], "resources": ["configmaps"]}]})
    assert not api.allows(ACCOUNT, "list", "secrets", namespace)
    assert_guarded(api, namespace)
    unchecked = api.create(secret(namespace, "unchecked", [reference(api.create(cluster_role(namespace)))]))
    assert "ClusterRole" in " ".join(unchecked.warnings)


def test_our_requests_have_a_priority_level_of_their_own(api, release):
    release.install({})
    level = release.get("flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration")
    headers = {"Authorization": f"Bearer {release.plane.service_account_token(NAME, NAME)}"}
    for path in ("/apis", "/api/v1/namespaces", "/api/v1/namespaces/default/configmaps"):
        wait_until(lambda: api.endpoint.request("GET", path, headers=headers).headers[
            "X-Kubernetes-PF-PriorityLevel-UID"] == uid(level), f"our priority level for {path}")


def test_the_repair_job_applies_rules_but_not_annotations(api, namespace, release, deploy, tmp_path):
    # No collector deletes what earlier tests slipped past the webhook, and the job would report it.
    for lost in api.list("v1", "Secret"):
        if lost["metadata"]["name"].startswith("lost-"):
            api.delete(lost)
    owner = api.create(config_map(namespace, "owner"))
    by_rule = api.create(secret(namespace, "by-rule", labels={"owner": "owner"}))
    annotated = api.create(secret(namespace, "annotated", annotations={CONTROLLER: "ConfigMap/owner"}))
    deploy(policy=POLICY, repair={"enabled": True})
    job = release.get("batch/v1", "CronJob", f"{NAME}-repair")["spec"]["jobTemplate"]["spec"]
    pod = Pod(release, job["template"]["spec"], tmp_path / "job")
    result = ownerguard(*pod.arguments, env=pod.env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert controller(api.get(by_rule))["uid"] == uid(owner)
    assert controller(api.get(annotated)) is None
