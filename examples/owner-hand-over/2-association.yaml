# The label makes "blue" the controller. The Kibana is an ordinary owner.
apiVersion: v1
kind: Secret
metadata:
  namespace: elastic
  name: kibana-user
  labels:
    elasticsearch.k8s.elastic.co/cluster-name: blue
  ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      kind: Kibana
      name: dashboards
      uid: UID(kibana/dashboards -n elastic)
stringData: {password: example}
