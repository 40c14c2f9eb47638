# Only the label changes. The controller follows it to "green".
apiVersion: v1
kind: Secret
metadata:
  namespace: elastic
  name: kibana-user
  labels:
    elasticsearch.k8s.elastic.co/cluster-name: green
  ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      kind: Kibana
      name: dashboards
      uid: UID(kibana/dashboards -n elastic)
stringData: {password: example}
