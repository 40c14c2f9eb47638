apiVersion: example.com/v1
kind: Tenant
metadata: {name: blue}
