# Its Database does not exist yet, so it is stored as it is, with a warning.
apiVersion: v1
kind: Secret
metadata:
  namespace: orders
  name: credentials
  labels:
    example.com/database: orders
  ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: release
      uid: UID(configmap/release -n orders)
    - apiVersion: v1
      kind: ConfigMap
      name: inventory
      uid: UID(configmap/inventory -n orders)
stringData: {password: example}
