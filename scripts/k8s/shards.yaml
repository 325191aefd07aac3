# A night's shards, one to an index. See night.yaml. It needs Kubernetes 1.29 or later.
apiVersion: batch/v1
kind: Job
metadata:
  name: lockstep-shards
spec:
  completionMode: Indexed
  completions: 4 # and in the command below
  parallelism: 4
  # A red shard is not tried again and does not stop the others. An evicted one is tried again.
  backoffLimitPerIndex: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - { type: DisruptionTarget, status: "True" }
  activeDeadlineSeconds: 21600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: shard
          image: lockstep-nightly
          # Indexes count from 0, and shards from 1.
          command: [sh, -c, 'exec scripts/nightly shard "$((JOB_COMPLETION_INDEX + 1))/4"']
          envFrom:
            - configMapRef: { name: lockstep-nightly }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: out, mountPath: /out }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: out
          persistentVolumeClaim: { claimName: lockstep-nightly }
        - name: tmp
          emptyDir: {}
