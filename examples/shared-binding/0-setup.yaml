# A stand-in for the real kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: appliedmanifestworks.work.open-cluster-management.io}
spec:
  group: work.open-cluster-management.io
  scope: Cluster
  names: {kind: AppliedManifestWork, plural: appliedmanifestworks}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
