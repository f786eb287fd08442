apiVersion: apps/v1
kind: Deployment
metadata:
  name: greed
  labels: {app: tessera, role: shard, game: greed}
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: tessera, role: shard, game: greed}
  template:
    metadata:
      labels: {app: tessera, role: shard, game: greed}
    spec:
      # SIGTERM makes a shard hand its zones to its peers, which it tries for 5 s.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: tessera, role: shard, game: greed}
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
          args: [shard, --game, greed, --id, "$(POD_NAME)"]
          envFrom:
            - secretRef: {name: redis}
            - configMapRef: {name: settings}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: TESSERA_METRICS_HOST
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            # Gateways read this address from Redis, so shards need no Service.
            - name: TESSERA_LINK_HOST
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: link, containerPort: 7779}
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
          # No limit on CPU: throttling would make ticks late.
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: greed
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: tessera, role: shard, game: greed}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: greed
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: greed}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Of one core, which is all that a process can use, whatever it requests.
        target: {type: AverageValue, averageValue: 600m}
  behavior:
    # Each shard that leaves moves its zones.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
