# as: system:serviceaccount:olm:olm-operator
# A second owner and new content. Only the exception keeps this from being flagged as a fight.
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
    - apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      name: backup.v2
      uid: UID(clusterserviceversion/backup.v2 -n operators)
      controller: false
imagePullSecrets: [{name: backup-v2}]
