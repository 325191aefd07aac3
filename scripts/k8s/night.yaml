# What a night's jobs share. Put your image in shards.yaml and merge.yaml and a new
# seed below, then:
#
#   kubectl delete job --ignore-not-found lockstep-shards lockstep-merge
#   kubectl apply -f night.yaml -f shards.yaml
#
# Once that job has completed or failed:
#
#   kubectl apply -f merge.yaml
#   kubectl logs --follow job/lockstep-merge
apiVersion: v1
kind: ConfigMap
metadata:
  name: lockstep-nightly
data:
  # See scripts/nightly --help.
  NIGHTLY_MODE: seeded
  NIGHTLY_SEED: "1"
  NIGHTLY_TIME: 30m
  NIGHTLY_JOBS: "2"
---
# The reports, the findings, and the guided corpus that carries over between nights.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: lockstep-nightly
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 5Gi
