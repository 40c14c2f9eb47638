# Restored under its old name, with a new uid.
apiVersion: apps/v1
kind: StatefulSet
metadata: {namespace: restored, name: postgres}
spec:
  replicas: 0
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec: {containers: [{name: postgres, image: "registry.example/postgres:1"}]}
