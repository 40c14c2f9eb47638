"""`audit` of 100,000 objects in the real API server, beside merely downloading the same lists of metadata.

Nearly every object has an owner. The download takes the kinds side by side too, and parses no page.
"""

import functools
import re
import statistics
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from tests.harness.objects import cluster_role, reference

from ..commands import run_command
from ..sampling import in_turns, timed
from ..seeding import seed
from ..table import memory_at_most, ratio_at_most

DISCOVERY = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
PER_NAMESPACE, PAGE, KINDS_AT_ONCE = 1000, 500, 8


def _get(api, path, accept):
    headers = {"Authorization": f"Bearer {api.token}", "Accept": accept}
    response = api.endpoint.request("GET", path, headers=headers)
    assert response.status == 200, f"{path}: {response.text}"
    return response


def _listable(api):
    for root in ("/api", "/apis"):
        for group in _get(api, root, DISCOVERY).json()["items"]:
            preferred = group["versions"][0]
            prefix = "/".join(filter(None, [root, group["metadata"].get("name"), preferred["version"]]))
            yield from (f"{prefix}/{resource['resource']}" for resource in preferred["resources"]
                        if "list" in resource["verbs"])


def _pages(api, path):
    pages, query = [], {"limit": PAGE}
    while True:
        pages.append(_get(api, f"{path}?{urlencode(query)}", METADATA).body)
        token = re.search(rb'"continue":"([^"]+)"', pages[-1][:2000])
        if not token:
            return pages
        query["continue"] = token[1]


def _download(api):
    with ThreadPoolExecutor(KINDS_AT_ONCE) as pool:
        return [page for pages in pool.map(functools.partial(_pages, api), _listable(api)) for page in pages]


def _objects_in(pages):
    return sum(page.count(b'"kind":"PartialObjectMetadata"') for page in pages)


def _audit(plane, count):
    outcome = run_command("audit", "-A", "--kubeconfig", plane.kubeconfig, status=1)
    found = outcome.report.findings
    assert found == [("planted", "namespaced-owner")], f"audit found {found[:10]}"
    assert outcome.report["summary"]["objects"] >= count, outcome.report["summary"]
    return outcome


def measure(bench):
    plane = bench.control_plane()
    owners = seed(plane.api, bench.scale(100, quick=2), PER_NAMESPACE,
                  lambda owner: {"owners": [reference(owner)]})
    plane.api.create(cluster_role("planted", [reference(owners[-1])]))
    count = len(owners) * PER_NAMESPACE

    download = timed(lambda: _download(plane.api), lambda pages: _objects_in(pages) >= count)
    download()  # The API server starts some of its caches on first use.
    # The API server's own time for these lists varies twofold, so a steady median takes many rounds.
    rounds = bench.scale(15, quick=1)
    results = in_turns({"download": download, "audit": lambda: _audit(plane, count)}, rounds)
    yield ratio_at_most(f"`audit` of {count:,} objects, over downloading their metadata",
                        statistics.median(outcome.seconds for outcome in results["audit"]),
                        statistics.median(results["download"]), 1.25)
    yield memory_at_most(f"`audit` of {count:,} objects, peak RSS",
                         max(outcome.peak_resident for outcome in results["audit"]), 64)
