apiVersion: batch/v1
kind: CronJob
metadata:
  name: clienterrors-sweep
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 1800
  jobTemplate:
    spec:
      backoffLimit: 2
      # A sweep is safe to interrupt, and the next carries on.
      activeDeadlineSeconds: 3300
      template:
        metadata:
          labels: { app.kubernetes.io/name: clienterrors-sweep }
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: sweep
              image: clienterrors
              args: [sweep]
              envFrom:
                - configMapRef: { name: clienterrors }
                - secretRef: { name: clienterrors }
              resources:
                requests: { cpu: 50m, memory: 64Mi }
                # Before it thins, a sweep groups new reports, which loads source maps.
                limits: { cpu: "1", memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
