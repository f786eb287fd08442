# Replaces the world. Put a backup's name for FILE, and see docs/operations.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: restore
spec:
  ttlSecondsAfterFinished: 600
  backoffLimit: 0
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
          args: [restore, /backups/FILE, --overwrite]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: redis, key: password}}
            - name: TESSERA_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          volumeMounts:
            - {name: backups, mountPath: /backups}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: backups
          persistentVolumeClaim: {claimName: backups}
