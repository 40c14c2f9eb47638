apiVersion: v1
kind: Secret
metadata:
  namespace: tenant-home
  name: registry
  ownerReferences:
    - apiVersion: example.com/v1
      kind: Tenant
      name: blue
      uid: UID(tenant/blue)
      controller: true
stringData: {password: example}
