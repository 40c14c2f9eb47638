apiVersion: work.open-cluster-management.io/v1
kind: AppliedManifestWork
metadata: {name: logging}
---
apiVersion: work.open-cluster-management.io/v1
kind: AppliedManifestWork
metadata: {name: metrics}
