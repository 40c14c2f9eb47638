# yaml-language-server: $schema=../../docs/policy.schema.json
exceptions:
  - match: {users: ["system:serviceaccount:velero:*"]}
    actions: {missing-owner: strip, unresolvable-owner: strip}
