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
          image: tessera
          args: [ops]
          envFrom:
            - secretRef: {name: redis}
            - configMapRef: {name: settings}
          volumeMounts:
            - {name: certificate, mountPath: /etc/tessera/tls, readOnly: true}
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
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        # Without its key. SSL_CERT_FILE in settings.yaml can name it.
        - name: certificate
          secret:
            secretName: tls
            items: [{key: tls.crt, path: tls.crt}]
---
apiVersion: v1
kind: Service
metadata:
  name: ops
spec:
  clusterIP: None
  # Prometheus needs it most when something is wrong.
  publishNotReadyAddresses: true
  selector: {app: tessera, role: ops}
  ports:
    - {name: private, port: 7780, targetPort: private}
