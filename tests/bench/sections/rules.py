"""What 100 `controllers:` rules add to a review.

Every rule matches the review's resource and misses on another key, so all of them are tried for a Secret.
A Pod is never filled, and should cost no more than it takes to see that.
"""

import json
from dataclasses import replace

from ..load import compare
from ..table import ratio_at_most
from ..workloads import DENIAL, OWNERS, POD_CREATE, filled, untouched

COUNT = 100


def _miss(number):
    misses = [{"namespaces": [f"team-{number}", f"team-{number}-*"]},
              {"namespaces": ["team-*"], "names": [f"*-tls-{number}"]},
              {"labels": {"app.kubernetes.io/name": f"app-{number}-*"}},
              {"annotations": {f"example.com/copy-{number}": "*"}},
              {"users": [f"system:serviceaccount:operator-{number}:*"]},
              {"groups": [f"system:serviceaccounts:operator-{number}"]}]
    return misses[number % len(misses)]


def _policy():
    return {"controllers": [{"name": f"rule-{number}", "owner": "Deployment.apps/checkout",
                             "match": {"resources": ["pods", "secrets"], **_miss(number)}}
                            for number in range(COUNT)]}


def _matched_by_last_rule(workload):
    review = json.loads(workload.body)
    review["request"]["namespace"] = "team-a"
    review["request"]["object"]["metadata"].update(
        namespace="team-a", ownerReferences=[], annotations={f"example.com/copy-{COUNT - 1}": "yes"})
    body = json.dumps(review).encode()
    return replace(workload, body=body, is_right=filled(body, OWNERS["Deployment"]))


def measure(bench):
    cluster = bench.synthetic_cluster()
    bare, ruled = bench.ownerguard(cluster), bench.ownerguard(cluster, _policy())
    pod, secret = (replace(recorded, hook="mutate", is_right=untouched)
                   for recorded in (POD_CREATE, replace(DENIAL, name="Secret create")))
    _matched_by_last_rule(secret).verified_answer(ruled)
    for workload in (pod, secret):
        costs = compare(bench, {"bare": (bare, workload), "ruled": (ruled, workload)}, seconds=2)
        yield ratio_at_most(f"CPU with {COUNT} rules, over none: {workload.title}",
                            costs["ruled"].cpu, costs["bare"].cpu, 2)
