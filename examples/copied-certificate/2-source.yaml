apiVersion: v1
kind: Secret
metadata:
  namespace: openshift-ingress
  name: router-cert
  ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: router
      uid: UID(deployment/router -n openshift-ingress)
      controller: true
stringData: {tls.crt: example, tls.key: example}
