# as: system:serviceaccount:tools:copier
apiVersion: v1
kind: Secret
metadata:
  namespace: tenant-apps
  name: pull-secret
  annotations:
    replicator.v1.mittwald.de/replicate-from: tenant-home/registry
stringData: {password: example}
