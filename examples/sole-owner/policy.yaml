# yaml-language-server: $schema=../../docs/policy.schema.json
exceptions:
  # During an upgrade, the old and the new version share a ServiceAccount on purpose.
  - match: {users: ["system:serviceaccount:olm:*"]}
    actions: {contested-object: ignore}
controllers:
  - name: olm-deployments
    match: {resources: [deployments.apps]}
    promote: ClusterServiceVersion.operators.coreos.com
