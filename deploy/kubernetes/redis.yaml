# One primary on a disk of its own. While it restarts, play pauses and nothing is lost.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  serviceName: redis
  replicas: 1
  selector:
    matchLabels: {app: tessera, role: redis}
  template:
    metadata:
      labels: {app: tessera, role: redis}
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.4-bookworm
          command: [redis-server]
          args: [
            --bind, 0.0.0.0, --port, "6379", --dir, /data, --requirepass, "$(REDISCLI_AUTH)",
            --appendonly, "yes", --appendfsync, always, --no-appendfsync-on-rewrite, "no", --save, "",
            --maxmemory, 2gb, --maxmemory-policy, noeviction,
          ]
          env:
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: redis, key: REDISCLI_AUTH}}
          ports:
            - {name: redis, containerPort: 6379}
          livenessProbe:
            tcpSocket: {port: redis}
          readinessProbe:
            exec:
              command: [redis-cli, -e, -p, "6379", ping]
            periodSeconds: 2
            timeoutSeconds: 3
          volumeMounts:
            - {name: world, mountPath: /data}
          # Twice maxmemory, since Redis forks to rewrite its log.
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata:
        name: world
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: {app: tessera, role: redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
