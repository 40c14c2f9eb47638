# yaml-language-server: $schema=../../docs/policy.schema.json
controllers:
  - name: association-users
    match: {resources: [secrets], labels: {elasticsearch.k8s.elastic.co/cluster-name: "*"}}
    owner: Elasticsearch.elasticsearch.k8s.elastic.co/{label:elasticsearch.k8s.elastic.co/cluster-name}
