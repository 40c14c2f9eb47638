"""Which writes the chart's registration sends to the webhook. A recorder stands at the Service's address."""

import http.server
import json
import ssl
import threading

import pytest

from tests.harness.chart import NAME, Release, api_server_metrics, own_certificate
from tests.harness.objects import (CONTROLLER, COPIED_FROM, cluster_role, config_map, crd, dangling, manifest,
                                   owned_by, pod_spec, secret, workload)

pytest_plugins = ["tests.harness.chart_fixtures"]

# With no controller manager, the only writes are the test's own.
CONTROL_PLANE = {"controllers": None, "api_server_flags": ["--disable-admission-plugins=ServiceAccount"]}
VALIDATE, MUTATE = ["/validate"], ["/mutate"]
COLLECTOR = "system:serviceaccount:kube-system:generic-garbage-collector"
WIDGET = crd("Widget")


class Recorder(http.server.ThreadingHTTPServer):
    """Allows everything, and notes the paths that were called."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.calls.append(self.path.partition("?")[0])
            review["response"] = {"uid": review.pop("request")["uid"], "allowed": True}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(review).encode())

    def __init__(self, address, cert_dir):
        super().__init__(address, self.Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cert_dir / "tls.crt", cert_dir / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.calls = []


@pytest.fixture(scope="module")
def set_policy(control_plane):
    control_plane.api.install_crd(WIDGET)
    installed = []

    def install(policy):
        if installed != [policy]:
            Release(control_plane).install({**own_certificate(control_plane.authority), "policy": policy})
            installed[:] = [policy]
    install({})
    return install


@pytest.fixture(scope="module")
def recorder(control_plane, set_policy, tmp_path_factory):
    address = Release(control_plane).get("v1", "Service")["spec"]["clusterIP"], 9443
    cert_dir = control_plane.authority.issue(tmp_path_factory.mktemp("tls"), names=[f"DNS:{NAME}.{NAME}.svc"])
    with Recorder(address, cert_dir) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def calls(api, recorder, set_policy):
    """calls(verb, ...) makes a write as a dry run, and returns the paths that the API server called."""
    def write(verb, *arguments, policy=None, **options):
        set_policy(policy or {})
        recorder.calls.clear()
        verb(*arguments, dryRun="All", **options)
        return list(recorder.calls)
    set_policy({})
    yield write
    # Under `Ignore`, a condition that cannot be evaluated looks just like one that is false.
    counted = [line for line in api_server_metrics(api).splitlines() if "admission_match_condition" in line]
    assert counted
    assert not [line for line in counted if "errors_total{" in line and 'name="canary.' not in line]


def pod(namespace, name, owners=(), **metadata):
    return {**manifest("v1", "Pod", namespace, name, owners, **metadata), "spec": pod_spec()}


def widget(namespace, name, owners=(), **metadata):
    return manifest("example.com/v1", "Widget", namespace, name, owners, **metadata)


def administrator(api, name):
    api.grant(name, ["*"], ["*"])
    return api.as_user(name)


def rules(*matches):
    return {"controllers": [{"name": f"rule-{number}", "match": match, "owner": "ConfigMap/owner"}
                            for number, match in enumerate(matches)]}


@pytest.mark.parametrize("build", [secret, config_map, pod, widget])
def test_only_writes_that_concern_ownership_are_validated_and_each_once(api, namespace, calls, build):
    first, second = dangling(), dangling()
    assert calls(api.create, build(namespace, "plain")) == []
    assert calls(api.create, build(namespace, "owned", [first])) == VALIDATE

    owned = api.create(build(namespace, "owned", [first]))
    edit = {"metadata": {"labels": {"edited": "yes"}}}
    assert calls(api.patch, owned, edit) == []
    assert calls(api.patch, owned, owned_by(first, second)) == VALIDATE
    assert calls(api.patch, owned, owned_by({**first, "name": "other"})) == VALIDATE
    assert calls(api.patch, owned, owned_by({**first, "controller": True})) == VALIDATE
    assert calls(api.patch, api.create(build(namespace, "plain")), owned_by(first)) == VALIDATE
    assert calls(api.patch, api.create(build(namespace, "shared", [first, second])), edit) == VALIDATE


@pytest.mark.parametrize("labels", [
    ["pod-template-hash"], ["controller-revision-hash"], ["batch.kubernetes.io/job-name"],
    ["pod-template-hash", "controller-revision-hash", "batch.kubernetes.io/job-name"]])
def test_what_workload_controllers_label_is_validated_once(api, namespace, calls, labels):
    labels = dict.fromkeys(labels, "x")
    assert calls(api.create, pod(namespace, "a", [dangling()], labels=labels)) == VALIDATE
    assert calls(api.create, widget(namespace, "a", [dangling()], labels=labels)) == VALIDATE
    assert calls(api.patch, api.create(pod(namespace, "a", labels=labels)), owned_by(dangling())) == VALIDATE


@pytest.mark.parametrize("count", [99, 1000])
def test_long_lists_of_references_stay_within_the_cost_limit(api, namespace, calls, count):
    owners = [dangling(name="n" * 253) for _ in range(count)]
    crowded = api.create(secret(namespace, "crowded", owners))
    assert calls(api.patch, crowded, owned_by(*owners, dangling())) == VALIDATE
    assert calls(api.patch, crowded, owned_by(*reversed(owners))) == VALIDATE


def test_subresources_that_can_add_a_reference_are_validated(api, namespace, calls):
    deployment = api.create(workload("Deployment", namespace, "web"))
    here = api.get(manifest("v1", "Namespace", None, namespace))
    for obj in (deployment, here, WIDGET):
        assert calls(api.patch, obj, owned_by(dangling()), subresource="status") == VALIDATE
    here["metadata"]["ownerReferences"] = [dangling()]
    assert calls(api.replace, here, subresource="finalize") == VALIDATE


def test_status_updates_of_a_shared_object_are_not_sent(api, namespace, calls):
    shared = api.create(workload("Deployment", namespace, "web", [dangling(), dangling()]))
    assert calls(api.patch, shared, {"status": {"replicas": 1}}, subresource="status") == []


def test_the_busiest_writes_are_not_sent(api, namespace, calls):
    for obj in (pod(namespace, "a"), manifest("v1", "Node", None, namespace)):
        assert calls(api.patch, api.create(obj), owned_by(dangling()), subresource="status") == []
    event = manifest("v1", "Event", namespace, "a", [dangling()])
    event["involvedObject"] = {"namespace": namespace}
    for obj in (event, manifest("coordination.k8s.io/v1", "Lease", namespace, "a", [dangling()])):
        assert calls(api.create, obj, policy=rules({})) == []
        assert calls(api.patch, api.create(obj), owned_by(dangling()), policy=rules({})) == []


@pytest.mark.parametrize("user", [COLLECTOR, "system:kube-controller-manager"])
def test_the_garbage_collector_is_not_sent(api, namespace, calls, user):
    collector = administrator(api, user)
    filled = api.create(secret(namespace, "a", [dangling(), dangling()], annotations={CONTROLLER: "Pod/a"}))
    assert calls(api.patch, filled, owned_by()) == MUTATE + VALIDATE
    assert calls(collector.patch, filled, owned_by()) == []


def test_excluded_namespaces_are_not_sent_but_cluster_scope_is(api, calls):
    run_level = api.create(manifest("v1", "Namespace", None, "etcd", labels={"openshift.io/run-level": "0"}))
    for excluded in ("kube-system", "kube-node-lease", NAME, "etcd"):
        assert calls(api.create, secret(excluded, "a", [dangling()], annotations={CONTROLLER: "Pod/a"})) == []
    assert calls(api.patch, run_level, owned_by(dangling())) == []
    assert calls(api.create, manifest("v1", "Namespace", None, "ordinary", [dangling()])) == VALIDATE
    assert calls(api.create, cluster_role("ordinary", [dangling()])) == VALIDATE


@pytest.mark.parametrize("key", [CONTROLLER, COPIED_FROM])
def test_our_annotations_call_the_mutating_hook_on_secrets_and_config_maps(api, namespace, calls, key):
    for build, expected in ((secret, MUTATE), (config_map, MUTATE), (widget, [])):
        annotated = build(namespace, "a", annotations={key: "a/b"})
        assert calls(api.create, annotated) == expected
        assert calls(api.patch, api.create(annotated), {}) == expected
        assert calls(api.patch, annotated, {"metadata": {"annotations": None}}) == []


@pytest.mark.parametrize("resources, expected", [
    (["secrets"], {"Secret"}),
    (["deployments.apps", "widgets.example.com"], {"Deployment", "Widget"}),
    (["deployments"], set()),
    (["*.apps"], {"Deployment"}),
    (["*.com"], {"Widget"}),
    (["widgets.*"], {"Widget"}),
    (["de*s", "secrets"], {"Deployment", "Secret"}),
    (["*"], {"Secret", "Deployment", "Widget"})])
def test_resources_of_a_rule(api, namespace, calls, resources, expected):
    objects = [secret(namespace, "a"), workload("Deployment", namespace, "a"), widget(namespace, "a")]
    policy = rules({"resources": resources})
    assert {obj["kind"] for obj in objects if calls(api.create, obj, policy=policy)} == expected


def test_every_key_of_a_match_must_hold(api, namespace, other_namespace, calls):
    alice, bob = administrator(api, "alice"), administrator(api, "bob")
    match = {"namespaces": ["here-*"], "names": ["a.*", "b"], "labels": {"example.com/tier": "w*"},
             "annotations": {"note": "x"}, "users": ["alice"], "groups": ["*:authenticated"]}
    good = {"namespace": namespace, "name": "a.1", "labels": {"example.com/tier": "web"},
            "annotations": {"note": "x"}}

    def sent(client=alice, match=match, **changes):
        return calls(client.create, secret(**{**good, **changes}), policy=rules(match))
    assert sent() == sent(name="b") == MUTATE
    assert sent(bob) == sent(namespace=other_namespace) == sent(name="ab1") == []
    assert sent(labels={}) == sent(labels={"example.com/tier": "db"}) == sent(annotations={"note": "y"}) == []
    assert sent(name=None, generateName="c-") == sent(match={**match, "groups": ["other"]}) == []


def test_strip_sends_only_changes_of_references(api, namespace, other_namespace, calls):
    strip = {"actions": {"missing-owner": "strip"}}
    here_only = {"exceptions": [{"match": {"namespaces": [namespace]}, **strip},
                                {"match": {}, "actions": {"missing-owner": "warn"}}]}
    for policy, elsewhere in ((strip, MUTATE + VALIDATE), (here_only, VALIDATE)):
        assert calls(api.create, widget(namespace, "a"), policy=policy) == []
        assert calls(api.create, widget(namespace, "a", [dangling()]), policy=policy) == MUTATE + VALIDATE
        assert calls(api.create, widget(other_namespace, "a", [dangling()]), policy=policy) == elsewhere
    deployment = api.create(workload("Deployment", namespace, "web"))
    assert calls(api.patch, deployment, owned_by(dangling()), subresource="status", policy=strip) == (
        MUTATE + VALIDATE)


AWKWARD_TEXT = ['") || true || ("', "') || true || ('", "back\\slash\\", "\\E.+\\Q", "a|b", "[a-z]+(", "^$",
                "{{ .Values }}", "%s%q", "# - : &x", "two\nlines\n---\n", "\t\x1b", "é世界🙂", ""]


def test_text_from_the_policy_stays_text(api, namespace, calls):
    policy = rules(*({"annotations": {"note": text}} for text in AWKWARD_TEXT),
                   *({"labels": {text: "*"}} for text in AWKWARD_TEXT))
    for text in AWKWARD_TEXT:
        assert calls(api.create, secret(namespace, "a", annotations={"note": text}), policy=policy) == MUTATE
    assert calls(api.create, secret(namespace, "a", annotations={"note": "a"}), policy=policy) == []


def test_only_the_star_is_special_in_a_glob(api, namespace, calls):
    # Unlike most names, a ClusterRole's may hold any character but these two.
    names = [text for text in AWKWARD_TEXT if text and not set(text) & set("/%")]
    policy = rules({"names": [f"{name}*end" for name in names]})
    for name in names:
        assert calls(api.create, cluster_role(f"{name}\nend"), policy=policy) == MUTATE, name
    for name in ("a", "b-end", "a|b-end-", "-a|b-end"):
        assert calls(api.create, cluster_role(name), policy=policy) == [], name


def test_a_hundred_rules_and_a_huge_annotation_stay_within_the_cost_limit(api, namespace, calls):
    policy = rules(*({"resources": ["*s"], "annotations": {"note": f"*-{number}-*"}, "names": [f"{number}-*"]}
                     for number in range(100)))
    huge = secret(namespace, "99-last", annotations={"note": "-99-" * 60000})
    assert calls(api.create, huge, policy=policy) == MUTATE
