apiVersion: v2
name: ownerguard
description: An admission webhook that refuses bad ownerReferences and fills in declared controllers
type: application
version: 0.2.0
appVersion: 0.2.0
# Match conditions and aggregated discovery are both stable from 1.30.
kubeVersion: ">=1.30.0-0"
annotations:
  licenses: Apache-2.0
