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
      template:
        metadata:
          labels: {app: tessera, role: backup}
        spec:
          restartPolicy: Never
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
              image: tessera:0.1.0
              args: [backup, /backups]
              envFrom:
                - configMapRef: {name: settings}
              env:
                - name: REDIS_PASSWORD
                  valueFrom: {secretKeyRef: {name: redis, key: password}}
                - name: TESSERA_REDIS
                  value: redis://:$(REDIS_PASSWORD)@redis:6379
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: scratch, mountPath: /tmp}
              # It loads a copy of all that Redis holds.
              resources:
                requests: {cpu: 250m, memory: 512Mi}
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
