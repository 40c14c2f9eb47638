# The owners that exist, as `kubectl get -o yaml` would list them. Only metadata matters.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: team-a, name: settings, uid: 5d0c6f3e-8a41-4c7b-9f15-2be7a90c41d3}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: team-b, name: web, uid: c41f9b72-06de-4e58-a3b9-7d52e8f160ac}
