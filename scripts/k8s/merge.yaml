# A night's verdict: this job completes only if every shard reported, and all are green.
# See night.yaml.
apiVersion: batch/v1
kind: Job
metadata:
  name: lockstep-merge
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 900
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: merge
          image: lockstep-nightly
          args: [merge]
          envFrom:
            - configMapRef: { name: lockstep-nightly }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 512Mi }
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
