# No owner and no mark. The rule makes the FeatureTracker its controller.
apiVersion: v1
kind: Secret
metadata:
  namespace: istio-system
  name: knative-serving-cert
stringData: {tls.crt: example, tls.key: example}
