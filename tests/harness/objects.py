"""Builders and accessors for Kubernetes objects. Builders put extra keywords into `metadata`."""

import base64
import uuid

CONTROLLER = "ownerguard.dev/controller"
COPIED_FROM = "ownerguard.dev/copied-from"
FILLED = "ownerguard.dev/filled"


def manifest(api_version, kind, namespace, name, owners=(), **metadata):
    """`namespace` is None at cluster scope, and `owners` are what `reference` returns."""
    given = {"namespace": namespace, "name": name, "ownerReferences": list(owners), **metadata}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in given.items() if v}}


def config_map(namespace, name, owners=(), data=None, **metadata):
    return {**manifest("v1", "ConfigMap", namespace, name, owners, **metadata), "data": data or {}}


def secret(namespace, name, owners=(), data=None, **metadata):
    encoded = {key: base64.b64encode(value.encode()).decode() for key, value in (data or {}).items()}
    return {**manifest("v1", "Secret", namespace, name, owners, **metadata), "data": encoded}


def cluster_role(name, owners=(), **metadata):
    return manifest("rbac.authorization.k8s.io/v1", "ClusterRole", None, name, owners, **metadata)


def pod_spec(**fields):
    return {"containers": [{"name": "main", "image": "registry.example/app:1"}], **fields}


def workload(kind, namespace, name, owners=(), replicas=0, **metadata):
    """A Deployment, ReplicaSet or StatefulSet whose Pods have the label app=<name>."""
    labels = {"app": name}
    return {**manifest("apps/v1", kind, namespace, name, owners, **metadata),
            "spec": {"replicas": replicas, "selector": {"matchLabels": labels},
                     "template": {"metadata": {"labels": labels}, "spec": pod_spec()}}}


def crd(kind, group="example.com", scope="Namespaced", versions=("v1",)):
    """A stand-in for an operator's kind, which accepts any content."""
    plural = kind.lower() + "s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = [{"name": name, "served": True, "storage": name == versions[0], "schema": schema}
              for name in versions]
    return {**manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", None, f"{plural}.{group}"),
            "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural},
                     "versions": served}}


def kubeconfig(cluster, user, name="local", **context):
    """A kubeconfig whose cluster, user and current context are all called `name`."""
    return {"apiVersion": "v1", "kind": "Config", "current-context": name,
            "clusters": [{"name": name, "cluster": cluster}], "users": [{"name": name, "user": user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name, **context}}]}


def reference(owner, **fields):
    """An entry of ownerReferences that names a stored object. Keywords add or override fields."""
    return {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"],
            "uid": uid(owner), **fields}


def dangling(name="gone", **fields):
    """A reference to a ConfigMap that never existed."""
    return {"apiVersion": "v1", "kind": "ConfigMap", "name": name, "uid": str(uuid.uuid4()), **fields}


def uid(obj):
    return obj["metadata"]["uid"]


def references(obj):
    return obj["metadata"].get("ownerReferences", [])


def controller(obj):
    """The entry flagged as the controller, or None."""
    return next((entry for entry in references(obj) if entry.get("controller")), None)


def owned_by(*owners):
    """A merge patch that sets ownerReferences."""
    return {"metadata": {"ownerReferences": list(owners) or None}}


def labelled(**labels):
    """A merge patch that sets labels."""
    return {"metadata": {"labels": labels}}


def controlled_by(owner):
    """The annotations that declare `owner` as the controller."""
    return {CONTROLLER: f"{owner['kind']}/{owner['metadata']['name']}"}


def rule(resources=("secrets",), **fields):
    """A policy with one entry under `controllers`."""
    return {"controllers": [{"name": "under-test", "match": {"resources": list(resources)}, **fields}]}
