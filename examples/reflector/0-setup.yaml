apiVersion: v1
kind: Namespace
metadata: {name: tenant-home}
---
apiVersion: v1
kind: Namespace
metadata: {name: tenant-apps}
---
# A stand-in for the real kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tenants.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Tenant, plural: tenants}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
# Marks act with their writer's rights, so the copier must be able to read the source.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: example-copier}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, create, update, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: example-copier}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: example-copier}
subjects:
  - {kind: User, name: "system:serviceaccount:tools:copier"}
