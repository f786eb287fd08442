# Creates the world, once. It is no init container, or a pod's restart would hide a Redis that has lost its data.
apiVersion: batch/v1
kind: Job
metadata:
  name: init
spec:
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {app: tessera, role: backup}
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tessera
          image: tessera:0.1.0
          args: [init]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: redis, key: password}}
            - name: TESSERA_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
