apiVersion: v1
kind: Namespace
metadata: {name: openshift-ingress}
---
apiVersion: v1
kind: Namespace
metadata: {name: istio-system}
---
# A stand-in for the real kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: featuretrackers.features.opendatahub.io}
spec:
  group: features.opendatahub.io
  scope: Cluster
  names: {kind: FeatureTracker, plural: featuretrackers}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
