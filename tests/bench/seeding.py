"""Filling the real API server with ConfigMaps."""

import json

from tests.harness.objects import config_map

from . import h2load


def seed(api, namespaces, each, metadata_for):
    """Each namespace gets `each` ConfigMaps: an owner, which is returned, and more with metadata_for(it)."""
    owners = []
    for _ in range(namespaces):
        namespace = api.new_namespace("seeded")
        owners.append(api.create(config_map(namespace, "owner")))
        dependent = config_map(namespace, None, data={"setting": "x" * 200}, generateName="dependent-",
                               labels={"app.kubernetes.io/part-of": "shop"}, **metadata_for(owners[-1]))
        h2load.post(api.endpoint.url + api.collection_path("v1", "ConfigMap", namespace),
                    json.dumps(dependent).encode(), each - 1, "--max-concurrent-streams=32",
                    f"--header=Authorization: Bearer {api.token}")
    return owners
