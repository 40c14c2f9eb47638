apiVersion: example.com/v1
kind: Database
metadata: {namespace: orders, name: orders}
