apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {namespace: elastic, name: blue}
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {namespace: elastic, name: green}
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {namespace: elastic, name: dashboards}
