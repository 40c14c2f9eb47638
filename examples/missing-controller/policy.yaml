# yaml-language-server: $schema=../../docs/policy.schema.json
controllers:
  - name: database-credentials
    match: {resources: [secrets], labels: {example.com/database: "*"}}
    owner: Database.example.com/{label:example.com/database}
