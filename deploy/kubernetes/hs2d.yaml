# One server, with the embedded metastore and the tables on one volume. It needs the
# image of deploy/Dockerfile, and two secrets:
#
#   kubectl create secret tls hs2d-tls --cert tls.crt --key tls.key
#   kubectl create secret generic hs2d-users --from-file passwords
apiVersion: v1
kind: ConfigMap
metadata:
  name: hs2d
data:
  hive-site.xml: |
    <configuration>
      <property><name>hive.server2.use.SSL</name><value>true</value></property>
      <property><name>hs2d.tls.certificate</name><value>/etc/hs2d/tls.crt</value></property>
      <property><name>hs2d.tls.key</name><value>/etc/hs2d/tls.key</value></property>
      <property><name>hive.server2.authentication</name><value>FILE</value></property>
      <property><name>hs2d.password.file</name><value>/etc/hs2d/passwords</value></property>
      <property><name>hive.users.in.admin.role</name><value>admin</value></property>
      <property><name>hs2d.metrics.public</name><value>true</value></property>
      <property><name>hs2d.log.format</name><value>json</value></property>
    </configuration>
---
apiVersion: v1
kind: Service
metadata:
  name: hs2d
spec:
  selector:
    app.kubernetes.io/name: hs2d
  ports:
    - name: hive
      port: 10000
      targetPort: hive
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hs2d
spec:
  serviceName: hs2d
  replicas: 1 # each replica would have a warehouse of its own
  selector:
    matchLabels:
      app.kubernetes.io/name: hs2d
  template:
    metadata:
      labels:
        app.kubernetes.io/name: hs2d
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "10000"
    spec:
      terminationGracePeriodSeconds: 45 # above hs2d.shutdown.timeout
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add variables that begin with HS2D_
      securityContext:
        runAsNonRoot: true
        fsGroup: 10000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: hs2d
          image: hs2d # put your registry's name here
          args: [serve, --bind=0.0.0.0, --conf-dir=/etc/hs2d]
          ports:
            - name: hive
              containerPort: 10000
          startupProbe:
            httpGet: {path: /healthz, port: hive, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: hive, scheme: HTTPS}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: hive, scheme: HTTPS}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi} # queries and the cache get half
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/hs2d}
            - {name: settings, mountPath: /etc/hs2d, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: settings
          projected:
            defaultMode: 0440
            sources:
              - configMap: {name: hs2d}
              - secret: {name: hs2d-tls}
              - secret: {name: hs2d-users}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
