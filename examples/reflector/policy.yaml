# yaml-language-server: $schema=../../docs/policy.schema.json
controllers:
  - name: reflected-copies
    match: {resources: [secrets]}
    inherit: true
