{{- if include "fairlead.runsHub" . }}
{{- $hub := .Values.hub }}
{{- $selector := include "fairlead.selector" (list . "apiserver") }}
{{- $members := list }}
{{- range until (int $hub.etcd.replicas) }}
{{- $members = append $members (print (include "fairlead.hub.member" (list $ (print "fairlead-hub-etcd-" .))) ":2379") }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub") | nindent 2 }}
  {{- with $hub.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $hub.service.type }}
  selector: {{ $selector }}
  ports: [{name: https, port: 443, targetPort: https, protocol: TCP}]
---
{{ include "fairlead.budget" (list . "apiserver") }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub-apiserver") | nindent 2 }}
spec:
  replicas: {{ int $hub.apiServer.replicas }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata:
      labels: {{ $selector }}
    spec:
      {{- include "fairlead.placement" (omit .Values.manager "affinity") | nindent 6 }}
      {{- include "fairlead.spread" (list . "apiserver") | nindent 6 }}
      {{- include "fairlead.hub.pod" (list . "apiserver") | nindent 6 }}
        {{- /* As a sidecar, it is up before the controllers that need it, and outlasts them. */}}
        - name: kube-apiserver
          restartPolicy: Always
          image: {{ quote $hub.apiServer.image }}
          {{- include "fairlead.confined" . | nindent 10 }}
          command:
            - kube-apiserver
            - --secure-port=6443
            - --advertise-address=$(POD_IP)
            - --tls-cert-file=/pki/apiserver.pem
            - --tls-private-key-file=/pki/apiserver.pem
            - --client-ca-file=/pki/cluster-ca.crt
            - --authorization-mode=RBAC
            - --etcd-servers={{ join "," $members }}
            - --etcd-cafile=/pki/etcd-ca.crt
            - --etcd-certfile=/pki/etcd.pem
            - --etcd-keyfile=/pki/etcd.pem
            - --service-account-issuer=https://fairlead-hub.{{ .Release.Namespace }}.svc
            - --service-account-key-file=/pki/service-accounts.key
            - --service-account-signing-key-file=/pki/service-accounts.key
            - --proxy-client-cert-file=/pki/proxy.pem
            - --proxy-client-key-file=/pki/proxy.pem
            - --requestheader-client-ca-file=/pki/proxy-ca.crt
            - --requestheader-allowed-names=aggregator
            - --requestheader-username-headers=X-Remote-User
            - --requestheader-group-headers=X-Remote-Group
            - --requestheader-extra-headers-prefix=X-Remote-Extra-
            - {{ print "--service-cluster-ip-range=" $hub.apiServer.serviceRange | quote }}
            {{- /* These would bind a template to what exists only on the hub. */}}
            - --disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection
            - --allow-privileged
            - --endpoint-reconciler-type=none
            - --shutdown-delay-duration=5s
            - --shutdown-watch-termination-grace-period=5s
            - --profiling=false
            {{- include "fairlead.more" $hub.apiServer.extraArgs | indent 12 }}
          env: [{name: POD_IP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}]
          ports: [{name: https, containerPort: 6443, protocol: TCP}]
          startupProbe: {httpGet: {scheme: HTTPS, path: /readyz, port: https}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 150}
          readinessProbe: {httpGet: {scheme: HTTPS, path: /readyz, port: https}, periodSeconds: 2, timeoutSeconds: 5}
          livenessProbe: {httpGet: {scheme: HTTPS, path: "/livez?exclude=etcd", port: https}, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6}
          resources: {{ default (dict) $hub.apiServer.resources | toJson }}
          volumeMounts: [{{ include "fairlead.hub.mount" . }}]
      containers:
        - name: kube-controller-manager
          image: {{ quote $hub.controllerManager.image }}
          {{- include "fairlead.confined" . | nindent 10 }}
          command:
            - kube-controller-manager
            - --kubeconfig=/pki/kubeconfig
            - --secure-port=0
            - --controllers=namespace,garbagecollector,serviceaccount-token,ttl-after-finished,clusterrole-aggregation
            - --root-ca-file=/pki/cluster-ca.crt
            - --service-account-private-key-file=/pki/service-accounts.key
            - --kube-api-qps=200
            - --kube-api-burst=400
          resources: {{ default (dict) $hub.controllerManager.resources | toJson }}
          volumeMounts: [{{ include "fairlead.hub.mount" . }}]
      volumes: {{- include "fairlead.hub.volumes" . | nindent 8 }}
{{- end }}
