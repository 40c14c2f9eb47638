# as: system:serviceaccount:olm:olm-operator
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: operators
  name: backup
  ownerReferences:
    - apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      name: backup.v1
      uid: UID(clusterserviceversion/backup.v1 -n operators)
      controller: false
