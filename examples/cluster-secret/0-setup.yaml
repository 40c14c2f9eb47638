apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
# A stand-in for the real kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clustersecrets.clustersecret.io}
spec:
  group: clustersecret.io
  scope: Cluster
  names: {kind: ClusterSecret, plural: clustersecrets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
