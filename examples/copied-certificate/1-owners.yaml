apiVersion: features.opendatahub.io/v1
kind: FeatureTracker
metadata: {name: opendatahub-serverless-serving-gateways}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: openshift-ingress, name: router}
spec:
  replicas: 0
  selector: {matchLabels: {app: router}}
  template:
    metadata: {labels: {app: router}}
    spec: {containers: [{name: router, image: "registry.example/router:1"}]}
