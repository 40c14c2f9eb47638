apiVersion: v1
kind: ConfigMap
metadata: {namespace: orders, name: release}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: orders, name: inventory}
