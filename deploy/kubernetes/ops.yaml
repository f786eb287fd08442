apiVersion: apps/v1
kind: Deployment
metadata:
  name: ops
  labels: {app: tessera, role: ops}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: tessera, role: ops}
  template:
    metadata:
      labels: {app: tessera, role: ops}
    spec:
      # It lists itself in /targets by its host name, which this makes one that any namespace can look up.
      hostname: page
      subdomain: ops
      setHostnameAsFQDN: true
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
          args: [ops]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: redis, key: password}}
            - name: TESSERA_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          ports:
            - {name: private, containerPort: 7780}
          startupProbe:
            httpGet: {path: /livez, port: private}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: private}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: private}
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: ops
spec:
  clusterIP: None
  selector: {app: tessera, role: ops}
  ports:
    - {name: private, port: 7780, targetPort: private}
