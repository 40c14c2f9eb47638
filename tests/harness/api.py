"""A small Kubernetes client. Objects are plain dicts, and an object also serves as its own address."""

import json
import re
import uuid
from urllib.parse import quote, urlencode

from .waiting import wait_until

PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
    "apply": "application/apply-patch+yaml",
}


class Reply(dict):
    """The JSON that the API server sent, with the HTTP `code` and the `warnings`."""

    def __init__(self, response):
        is_json = response.headers.get_content_type() == "application/json"
        super().__init__(response.json() if is_json else {"message": response.text})
        self.code = response.status
        self.ok = self.code < 300
        self.warnings = [re.sub(r"\\(.)", r"\1", header.split(" ", 2)[2][1:-1])
                         for header in response.headers.get_all("Warning", [])]


class ApiError(Exception):
    def __init__(self, request, reply):
        super().__init__(f"{request}: {reply.code} {reply.get('message')}")
        self.reply = reply


class Api:
    """Every verb takes check=False, to return a failure instead of raising it, and query parameters."""

    def __init__(self, endpoint, token, impersonate=None):
        self.endpoint = endpoint
        self.token = token
        self._headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
        if impersonate:
            self._headers["Impersonate-User"] = impersonate
        self._resources = {}

    def as_user(self, name):
        """The same API server as an ordinary user, who has only the rights that `grant` gives."""
        return Api(self.endpoint, self.token, impersonate=name)

    def request(self, method, path, body=None, content_type="application/json", check=True, **query):
        response = self.endpoint.request(
            method, f"{path}?{urlencode(query)}" if query else path,
            None if body is None else json.dumps(body).encode(),
            {**self._headers, "Content-Type": content_type})
        reply = Reply(response)
        if check and not reply.ok:
            raise ApiError(f"{method} {path}", reply)
        return reply

    def resource(self, api_version, kind):
        """The discovery entry of a kind. Waits for it, as the kind may have only just been installed."""
        def discover():
            entries = self.request("GET", _prefix(api_version), check=False).get("resources", [])
            return next((e for e in entries if e["kind"] == kind and "/" not in e["name"]), None)
        if (api_version, kind) not in self._resources:
            self._resources[api_version, kind] = wait_until(discover, f"{api_version} {kind} to be served")
        return self._resources[api_version, kind]

    def collection_path(self, api_version, kind, namespace=None):
        resource = self.resource(api_version, kind)
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{_prefix(api_version)}{scope}/{resource['name']}"

    def path(self, obj, subresource=None):
        path = f"{self._collection_of(obj)}/{quote(obj['metadata']['name'])}"
        return f"{path}/{subresource}" if subresource else path

    def create(self, obj, **options):
        return self.request("POST", self._collection_of(obj), obj, **options)

    def get(self, obj, **options):
        return self.request("GET", self.path(obj), **options)

    def exists(self, obj):
        reply = self.get(obj, check=False)
        assert reply.code in (200, 404), reply
        return reply.ok

    def list(self, api_version, kind, namespace=None, **options):
        reply = self.request("GET", self.collection_path(api_version, kind, namespace), **options)
        return [{"apiVersion": api_version, "kind": kind, **item} for item in reply["items"]]

    def replace(self, obj, subresource=None, **options):
        return self.request("PUT", self.path(obj, subresource), obj, **options)

    def patch(self, obj, patch, style="merge", subresource=None, **options):
        return self.request("PATCH", self.path(obj, subresource), patch, PATCH_TYPES[style], **options)

    def apply(self, obj, manager="tests", **options):
        """Server-side apply."""
        return self.patch(obj, obj, "apply", fieldManager=manager, force="true", **options)

    def delete(self, obj, propagation="Background", **options):
        return self.request("DELETE", self.path(obj), {"propagationPolicy": propagation}, **options)

    def wait_gone(self, obj):
        wait_until(lambda: not self.exists(obj), f"{self.path(obj)} to be deleted", timeout=90)

    def new_namespace(self, prefix="test"):
        name = f"{prefix}-{uuid.uuid4().hex[:8]}"
        self.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        return name

    def install_crd(self, crd):
        """Returns once objects of the kind can be written. Installing one twice is harmless."""
        def established():
            conditions = self.get(crd).get("status", {}).get("conditions") or []
            return any(c["type"] == "Established" and c["status"] == "True" for c in conditions)
        stored = self.apply(crd)
        wait_until(established, f"{crd['metadata']['name']} to be established")
        return stored

    def grant(self, user, verbs, resources, namespace=None):
        """Gives `user` rights on `resources` of any group, and waits until they are in effect."""
        scope = "" if namespace else "Cluster"
        rbac = "rbac.authorization.k8s.io"
        common = {"apiVersion": f"{rbac}/v1", "metadata": {"generateName": "grant-", "namespace": namespace}}
        role = self.create({**common, "kind": f"{scope}Role",
                            "rules": [{"apiGroups": ["*"], "resources": resources, "verbs": verbs}]})
        binding = self.create({
            **common, "kind": f"{scope}RoleBinding", "subjects": [{"kind": "User", "name": user}],
            "roleRef": {"apiGroup": rbac, "kind": role["kind"], "name": role["metadata"]["name"]}})
        wait_until(lambda: all(self.allows(user, verb, resource, namespace)
                               for verb in verbs for resource in resources), f"the rights of {user}")
        return binding

    def allows(self, user, verb, resource, namespace=None):
        attributes = {"verb": verb, "resource": resource, "namespace": namespace}
        review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "metadata": {},
                  "spec": {"user": user, "resourceAttributes": attributes}}
        return self.create(review)["status"]["allowed"]

    def _collection_of(self, obj):
        return self.collection_path(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace"))


def _prefix(api_version):
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
