# yaml-language-server: $schema=../../docs/policy.schema.json
actions:
  contested-object: deny   # the default is to warn
