"""An aggregated API that can hang, registered with the real API server as an APIService."""

import threading
import uuid

from .objects import manifest
from .stand_in import StandIn, failure
from .waiting import wait_until


class AggregatedApi(StandIn):
    """Serves one Gadget, `gadget`, as full JSON and with a uid that is no UUID, as such APIs may.

    While `responsive` is clear, lists and watches hang, and so does discovery if `discovery_hangs`.
    """

    def __init__(self, plane, namespace, directory, discovery_hangs=False):
        super().__init__(plane.authority.issue(directory, names=[f"DNS:gadgets.{namespace}.svc"]))
        self.group = f"g{uuid.uuid4().hex[:8]}.example.com"
        self.gadget = manifest(f"{self.group}/v1", "Gadget", namespace, "one", uid="gadget/1",
                               resourceVersion="1")
        self.responsive = threading.Event()
        self.hanging = []
        self._discovery_hangs = discovery_hangs
        self._plane, self._namespace = plane, namespace

    def __enter__(self):
        super().__enter__()
        api = self._plane.api
        api.create({**manifest("v1", "Service", self._namespace, "gadgets"),
                    "spec": {"type": "ExternalName", "externalName": "127.0.0.1"}})
        service = {"namespace": self._namespace, "name": "gadgets", "port": self.server_port}
        self._registration = api.create({
            **manifest("apiregistration.k8s.io/v1", "APIService", None, f"v1.{self.group}"),
            "spec": {"group": self.group, "version": "v1", "service": service, "versionPriority": 1,
                     "groupPriorityMinimum": 1, "caBundle": self._plane.authority.bundle()}})
        return self

    def __exit__(self, *_):
        self._plane.api.delete(self._registration)
        self.responsive.set()
        super().__exit__()

    def wait_for_freshness(self, freshness):
        """Current or Stale, in the API server's aggregated discovery."""
        api = self._plane.api
        headers = {"Authorization": f"Bearer {api.token}",
                   "Accept": "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}

        def listed():
            groups = api.endpoint.request("GET", "/apis", headers=headers).json()["items"]
            return any(group["metadata"]["name"] == self.group
                       and group["versions"][0]["freshness"] == freshness for group in groups)
        wait_until(listed, f"{self.group} to be {freshness}", timeout=120)

    def answer(self, exchange):
        is_data = exchange.route.endswith("/gadgets")
        if (is_data or self._discovery_hangs) and not self.responsive.is_set():
            self.hanging.append(exchange.path)
            self.responsive.wait()
        if exchange.route == f"/apis/{self.group}/v1":
            exchange.reply(200, {
                "apiVersion": "v1", "kind": "APIResourceList", "groupVersion": self.gadget["apiVersion"],
                "resources": [{"name": "gadgets", "singularName": "gadget", "kind": "Gadget",
                               "namespaced": True, "verbs": ["get", "list", "watch"]}]})
        elif not is_data:
            exchange.reply(404, failure(404, "NotFound"))
        elif exchange.is_watch:
            exchange.reply(200, None)
            self.closing.wait()
            exchange.send_chunk(b"")
        else:
            exchange.reply(200, {"apiVersion": self.gadget["apiVersion"], "kind": "GadgetList",
                                 "metadata": {"resourceVersion": "1"}, "items": self._selected(exchange)})

    def _selected(self, exchange):
        in_scope = "/namespaces/" not in exchange.route or f"/{self._namespace}/" in exchange.route
        named = exchange.query.get("fieldSelector") in (None, "metadata.name=one")
        return [self.gadget] if in_scope and named else []
