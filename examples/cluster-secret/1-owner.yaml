apiVersion: clustersecret.io/v1
kind: ClusterSecret
metadata: {name: registry}
