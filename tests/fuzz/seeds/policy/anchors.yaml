actions: &lenient {missing-owner: warn, self-owner: ignore}
exceptions:
  - match: &secrets
      resources: [secrets]
      namespaces: ["h*e"]
    actions: {<<: *lenient, cross-namespace-owner: strip}
controllers:
  - name: !!str 1
    match: {<<: [*secrets], users: [alice]}
    owner: >-
      ConfigMap/settings
    replace: yes
