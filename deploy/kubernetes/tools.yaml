# An idle pod with the settings and the backups, for commands: kubectl exec deploy/tools -- tessera status
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tools
  labels: {app: tessera, role: tools}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: tessera, role: tools}
  template:
    metadata:
      labels: {app: tessera, role: tools}
    spec:
      # As process 1, sleep ignores SIGTERM.
      terminationGracePeriodSeconds: 1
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
          command: [sleep]
          args: [infinity]
          envFrom:
            - secretRef: {name: redis}
            - configMapRef: {name: settings}
          volumeMounts:
            - {name: backups, mountPath: /backups}
            - {name: scratch, mountPath: /tmp}
          # An audit loads a copy of the world.
          resources:
            requests: {cpu: 10m, memory: 16Mi}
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
