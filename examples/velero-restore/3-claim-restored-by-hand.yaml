# The exception covers only Velero. From anyone else, the same claim is refused.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  namespace: restored
  name: data-postgres-1
  ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: postgres
      uid: 3f6b1c0e-52d7-49a8-b0e4-9c8a7d215f63
      controller: true
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
