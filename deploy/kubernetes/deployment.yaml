apiVersion: apps/v1
kind: Deployment
metadata:
  name: clienterrors
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: clienterrors }
  template:
    metadata:
      labels: { app.kubernetes.io/name: clienterrors }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8081"
    spec:
      automountServiceAccountToken: false
      # A Service named clienterrors would add variables that begin with CLIENTERRORS_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: clienterrors }
      containers:
        - name: clienterrors
          image: clienterrors
          args: [serve]
          envFrom:
            - configMapRef: { name: clienterrors }
            - secretRef: { name: clienterrors }
          env:
            - { name: GOMEMLIMIT, value: 800MiB }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: ops, containerPort: 8081 }
          # Nothing answers until the migrations are applied.
          startupProbe:
            httpGet: { path: /livez, port: ops }
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /livez, port: ops }
            timeoutSeconds: 5
          # Google's load balancer copies this probe, and only from the serving port.
          # The path begins with CLIENTERRORS_PATH.
          readinessProbe:
            httpGet: { path: /qqq/v1/assistant/client-errors/readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Keep serving until the proxies have heard that this pod is going.
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: "2", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: clienterrors
spec:
  maxUnavailable: 1
  # Without the database no pod is ready, which must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: clienterrors }
