# No rule matches this name, so the copy declares its own controller.
apiVersion: v1
kind: Secret
metadata:
  namespace: istio-system
  name: dashboard-cert
  annotations:
    ownerguard.dev/controller: FeatureTracker.features.opendatahub.io/opendatahub-serverless-serving-gateways
stringData: {tls.crt: example, tls.key: example}
