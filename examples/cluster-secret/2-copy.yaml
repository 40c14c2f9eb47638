apiVersion: v1
kind: Secret
metadata:
  namespace: shop
  name: registry
  labels:
    clustersecret.io: "true"
stringData: {password: example}
