# as: system:serviceaccount:tools:copier
apiVersion: v1
kind: Secret
metadata:
  namespace: tenant-apps
  name: registry
  annotations:
    reflector.v1.k8s.emberstack.com/reflects: tenant-home/registry
stringData: {password: example}
