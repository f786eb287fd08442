apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app: tessera, role: gateway}
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: tessera, role: gateway}
  template:
    metadata:
      labels: {app: tessera, role: gateway}
    spec:
      terminationGracePeriodSeconds: 45
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: tessera, role: gateway}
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
          args: [gateway, --id, "$(POD_NAME)"]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: redis, key: password}}
            - name: TESSERA_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: TESSERA_METRICS_HOST
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: tcp, containerPort: 7777}
            - {name: web, containerPort: 7778}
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
          # The balancer must have dropped this pod before its players reconnect.
          lifecycle:
            preStop:
              sleep: {seconds: 15}
          # No limit on CPU: throttling would make ticks late.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  type: LoadBalancer
  # Keeps players' own addresses, which the limits by address go by.
  externalTrafficPolicy: Local
  selector: {app: tessera, role: gateway}
  ports:
    - {name: tcp, port: 7777, targetPort: tcp}
    - {name: web, port: 7778, targetPort: web}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: tessera, role: gateway}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # Each gateway that leaves makes its players reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
