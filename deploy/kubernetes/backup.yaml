apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backups
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "17 4 * * *"
  concurrencyPolicy: Forbid
  # Each job's log names its file.
  successfulJobsHistoryLimit: 14
  jobTemplate:
    spec:
      backoffLimit: 2
      # One that hung would forbid all later ones.
      activeDeadlineSeconds: 21600
      template:
        metadata:
          labels: {app: tessera, role: backup}
        spec:
          restartPolicy: Never
          # Only one node can mount the claim.
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {app: tessera, role: tools}
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: tessera
              image: tessera
              args: [backup, /backups]
              envFrom:
                - secretRef: {name: redis}
                - configMapRef: {name: settings}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: scratch, mountPath: /tmp}
              # It loads a copy of the world.
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 4Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
          volumes:
            - name: backups
              persistentVolumeClaim: {claimName: backups}
            - name: scratch
              emptyDir: {}
