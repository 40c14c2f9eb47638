# The source's owner came along. The rule puts the FeatureTracker in its place.
apiVersion: v1
kind: Secret
metadata:
  namespace: istio-system
  name: knative-local-cert
  ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: router
      uid: UID(deployment/router -n openshift-ingress)
      controller: true
stringData: {tls.crt: example, tls.key: example}
