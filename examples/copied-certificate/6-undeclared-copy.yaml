# The source's owner came along and nothing is declared. Kubernetes would delete this, so it is refused.
apiVersion: v1
kind: Secret
metadata:
  namespace: istio-system
  name: stray-cert
  ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: router
      uid: UID(deployment/router -n openshift-ingress)
      controller: true
stringData: {tls.crt: example, tls.key: example}
