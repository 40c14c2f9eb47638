# as: system:serviceaccount:olm:olm-operator
# The new version takes over while the old one still exists, and is promoted in turn.
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: operators
  name: backup
  ownerReferences:
    - apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      name: backup.v2
      uid: UID(clusterserviceversion/backup.v2 -n operators)
      controller: false
spec:
  replicas: 0
  selector: {matchLabels: {app: backup}}
  template:
    metadata: {labels: {app: backup}}
    spec: {containers: [{name: backup, image: "registry.example/backup:2"}]}
