# yaml-language-server: $schema=../../docs/policy.schema.json
controllers:
  - name: knative-certificates
    match: {resources: [secrets], namespaces: [istio-system], names: ["knative-*-cert"]}
    owner: FeatureTracker.features.opendatahub.io/opendatahub-serverless-serving-gateways
