# yaml-language-server: $schema=../../docs/policy.schema.json
controllers:
  - name: cluster-secrets
    match: {resources: [secrets], labels: {clustersecret.io: "true"}}
    owner: ClusterSecret.clustersecret.io/{name}
