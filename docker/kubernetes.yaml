# kubectl create secret generic fxd \
#     --from-literal=token="$(openssl rand -hex 32)" --from-literal=store-password="$(openssl rand -hex 32)"
# kubectl apply -f docker/kubernetes.yaml
#
# Serves http://fxd:8080 inside the cluster, closed by the token. Change `image: fxd` to where you pushed it.

apiVersion: apps/v1
kind: Deployment
metadata:
  name: fxd
spec:
  selector:
    matchLabels: { app: fxd }
  template:
    metadata:
      labels: { app: fxd }
    spec:
      # Otherwise the Service named fxd sets FXD_PORT to a tcp:// URL, which stops start-up.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45 # above the preStop pause and FXD_TIMEOUT together
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: fxd
          image: fxd
          imagePullPolicy: IfNotPresent
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: FXD_TOKEN
              valueFrom:
                secretKeyRef: { name: fxd, key: token }
            - name: STORE_PASSWORD
              valueFrom:
                secretKeyRef: { name: fxd, key: store-password }
            - { name: FXD_STORE, value: "redis://:$(STORE_PASSWORD)@fxd-store:6379" }
            - { name: FXD_STORE_SIZE, value: 1GiB }
          # The CPU limit sets the number of workers. Each may take FXD_WORKER_MEMORY, 2 GiB.
          resources:
            requests: { cpu: 2, memory: 1Gi }
            limits: { cpu: 2, memory: 5Gi }
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          # Not /health, which also fails while every worker is in a long step. fxd replaces stuck workers itself.
          livenessProbe:
            httpGet: { path: /, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # The Service needs a moment to stop sending requests here.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: shaders, mountPath: /var/cache/fxd }
      volumes:
        - name: shaders
          emptyDir: { sizeLimit: 128Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: fxd
spec:
  selector: { app: fxd }
  ports:
    - { name: http, port: 8080, targetPort: http }
---
# A backlog of jobs keeps every worker busy, so CPU use follows the queue as well as direct requests.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fxd
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: fxd }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fxd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: fxd }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fxd-store
spec:
  serviceName: fxd-store
  selector:
    matchLabels: { app: fxd-store }
  template:
    metadata:
      labels: { app: fxd-store }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: valkey
          image: valkey/valkey:9
          # A job is on disk before it is accepted only with both of the append settings.
          command: [valkey-server, --dir, /data, --appendonly, "yes", --appendfsync, always, --save, "",
                    --requirepass, $(STORE_PASSWORD)]
          ports:
            - { name: valkey, containerPort: 6379 }
          env:
            - name: STORE_PASSWORD
              valueFrom:
                secretKeyRef: { name: fxd, key: store-password }
          # FXD_STORE_SIZE, with room for results still to come and for rewriting the append-only file.
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { memory: 3Gi }
          readinessProbe:
            tcpSocket: { port: valkey }
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: fxd-store
spec:
  selector: { app: fxd-store }
  clusterIP: None
  ports:
    - { name: valkey, port: 6379, targetPort: valkey }
