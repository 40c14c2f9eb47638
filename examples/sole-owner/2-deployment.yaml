# as: system:serviceaccount:olm:olm-operator
# One owner, with the flag off. The rule turns it on.
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: operators
  name: backup
  ownerReferences:
    - apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      name: backup.v1
      uid: UID(clusterserviceversion/backup.v1 -n operators)
      controller: false
spec:
  replicas: 0
  selector: {matchLabels: {app: backup}}
  template:
    metadata: {labels: {app: backup}}
    spec: {containers: [{name: backup, image: "registry.example/backup:1"}]}
