# A second owner that wants the same content is ordinary sharing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: addon-agent
  ownerReferences:
    - apiVersion: work.open-cluster-management.io/v1
      kind: AppliedManifestWork
      name: logging
      uid: UID(appliedmanifestwork/logging)
    - apiVersion: work.open-cluster-management.io/v1
      kind: AppliedManifestWork
      name: metrics
      uid: UID(appliedmanifestwork/metrics)
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {kind: ServiceAccount, namespace: logging, name: agent}
