"""Requests that are not reviews get a 4xx that names the cause, and the server carries on."""

import copy
import json

import pytest

from tests.harness.reviews import RECORDED_OWNERS, recorded
from tests.harness.server import Server

JSON = {"Content-Type": "application/json"}
HOOKS = ["/validate", "/mutate"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    policy = {"actions": {"unresolvable-owner": "strip"}, "controllers": [
        {"name": "by-label", "match": {"labels": {"parent": "*"}}, "owner": "ConfigMap/{label:parent}"}]}
    with Server(tmp_path_factory.mktemp("server"), "--objects", RECORDED_OWNERS, policy=policy) as running:
        yield running


@pytest.fixture(autouse=True)
def carries_on(server):
    yield
    assert server.validate(recorded("denial")).message.startswith("cross-namespace-owner: ")


def assert_refused(response, status, *words):
    assert response.status == status, response.text
    assert all(word.lower() in response.text.lower() for word in words), response.text


def changed(name, path, value):
    """A recorded review with the value at `path` replaced, or removed if `value` is `...`."""
    review = parent = json.loads(recorded(name))
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = copy.deepcopy(value)
    return review


def paths_in(value, prefix=()):
    if not isinstance(value, (dict, list)):
        return
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*prefix, key)
        if key != "managedFields":
            yield from paths_in(child, (*prefix, key))


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("body", [
    b"", b"not json", b"{", recorded("denial")[:-20], recorded("denial") + b"{}",
    recorded("denial").replace(b'"database"', b'"\xff\xfe"'),
], ids=["empty", "text", "open brace", "cut short", "trailing", "not UTF-8"])
def test_malformed_json(server, hook, body):
    assert_refused(server.post(hook, body), 400, "JSON")


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("path, value, cause", [
    (["kind"], "Pod", "AdmissionReview"),
    (["kind"], ..., "AdmissionReview"),
    (["apiVersion"], "admission.k8s.io/v1beta1", "admission.k8s.io/v1"),
    (["request"], ..., "request"),
    (["request"], [], "request"),
    (["request", "uid"], ..., "uid"),
    (["request", "uid"], "", "uid"),
    (["request", "uid"], 7, "uid"),
])
def test_a_wrong_envelope(server, hook, path, value, cause):
    assert_refused(server.post(hook, changed("denial", path, value)), 400, cause)


@pytest.mark.parametrize("body", [b"[]", b"null", b"7", b'"review"'])
def test_json_that_is_no_object(server, body):
    assert_refused(server.post("/validate", body), 400, "AdmissionReview")


@pytest.mark.parametrize("content_type", [None, "text/plain", "application/jsonl"])
def test_a_wrong_content_type(server, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    response = server.https.request("POST", "/validate", recorded("denial"), headers)
    assert_refused(response, 415, "application/json")


def test_a_content_type_may_have_parameters(server):
    headers = {"Content-Type": "application/json; charset=utf-8"}
    assert server.https.request("POST", "/validate", recorded("denial"), headers).status == 200


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE"])
def test_a_wrong_method(server, hook, method):
    assert_refused(server.https.request(method, hook, recorded("denial"), JSON), 405, "POST")


@pytest.mark.parametrize("path", ["/", "/validated", "/validate/more"])
def test_a_wrong_path(server, path):
    assert_refused(server.post(path, recorded("denial")), 404, "/validate")


def test_the_admin_listener_takes_no_reviews(server):
    assert server.admin.request("POST", "/validate", recorded("denial"), JSON).status == 404


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    headers = {**JSON, "Content-Length": str(20 * 2**20 + 1)}
    assert_refused(server.https.request("POST", "/validate", None, headers), 413, "body")


def test_a_body_at_the_limit_is_reviewed(server):
    assert not server.validate(recorded("denial").ljust(20 * 2**20)).allowed


def test_the_limit_is_a_flag(serve):
    small = serve("--objects", RECORDED_OWNERS, "--max-body", "2KiB")
    assert not small.validate(recorded("denial").ljust(2048)).allowed
    assert_refused(small.https.request("POST", "/validate", None, {**JSON, "Content-Length": "2049"}), 413)


def test_key_order_does_not_matter(server):
    review = json.loads(recorded("denial"), object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    assert server.validate(review).response == server.validate(recorded("denial")).response


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("name", ["denial", "secret-fill", "configmap-update"])
def test_a_wrong_type_anywhere_gets_an_answer(server, hook, name):
    for path in paths_in(json.loads(recorded(name))):
        for value in (..., None, True, -1.5, "", "text", [], [None], {}, {"parent": 7}):
            review = changed(name, path, value)
            response = server.post(hook, review)
            assert response.status in (200, 400), (path, value, response.text)
            if response.status == 200:
                assert response.json()["response"]["uid"] == review["request"]["uid"]
