{{- if include "fairlead.runsHub" . }}
{{- $etcd := .Values.hub.etcd }}
{{- $selector := include "fairlead.selector" (list . "etcd") }}
{{- $self := include "fairlead.hub.member" (list . "$(POD)") }}
{{- $members := list }}
{{- range until (int $etcd.replicas) }}
{{- $pod := print "fairlead-hub-etcd-" . }}
{{- $members = append $members (printf "%s=%s:2380" $pod (include "fairlead.hub.member" (list $ $pod))) }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub-etcd") | nindent 2 }}
spec:
  clusterIP: None
  {{- /* No member is ready until it has found the others. */}}
  publishNotReadyAddresses: true
  selector: {{ $selector }}
  ports:
    - {name: client, port: 2379, protocol: TCP}
    - {name: peer, port: 2380, protocol: TCP}
---
{{ include "fairlead.budget" (list . "etcd") }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub-etcd") | nindent 2 }}
spec:
  serviceName: fairlead-hub-etcd
  replicas: {{ int $etcd.replicas }}
  podManagementPolicy: Parallel
  {{- /* A selector cannot change, so neither can the size: added members would found a second, empty cluster. */}}
  {{- $sized := set (fromYaml $selector) "fairlead.dev/etcd-members" (toString (int $etcd.replicas)) | toJson }}
  selector: {matchLabels: {{ $sized }}}
  template:
    metadata:
      labels: {{ $sized }}
    spec:
      {{- include "fairlead.placement" (omit .Values.manager "affinity") | nindent 6 }}
      {{- include "fairlead.spread" (list . "etcd") | nindent 6 }}
      {{- include "fairlead.hub.pod" (list . "etcd") | nindent 6 }}
      containers:
        - name: etcd
          image: {{ quote $etcd.image }}
          {{- include "fairlead.confined" . | nindent 10 }}
          command:
            - etcd
            - --name=$(POD)
            - --data-dir=/data/etcd
            - --initial-cluster={{ join "," $members }}
            - --initial-cluster-token=fairlead-hub-{{ .Release.Namespace }}
            - --initial-advertise-peer-urls={{ $self }}:2380
            - --advertise-client-urls={{ $self }}:2379
            - --listen-peer-urls=https://0.0.0.0:2380
            - --listen-client-urls=https://0.0.0.0:2379
            - --listen-metrics-urls=http://0.0.0.0:2381
            - --quota-backend-bytes=8589934592
            {{- range list "" "peer-" }}
            - --{{ . }}client-cert-auth
            - --{{ . }}trusted-ca-file=/pki/etcd-ca.crt
            - --{{ . }}cert-file=/pki/etcd.pem
            - --{{ . }}key-file=/pki/etcd.pem
            {{- end }}
            {{- include "fairlead.more" $etcd.extraArgs | indent 12 }}
          env: [{name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]
          ports:
            - {name: client, containerPort: 2379, protocol: TCP}
            - {name: peer, containerPort: 2380, protocol: TCP}
            - {name: health, containerPort: 2381, protocol: TCP}
          readinessProbe: {httpGet: {path: /health, port: health}, periodSeconds: 5, timeoutSeconds: 5}
          resources: {{ default (dict) $etcd.resources | toJson }}
          volumeMounts:
            - {{ include "fairlead.hub.mount" . }}
            - {name: data, mountPath: /data}
      volumes: {{- include "fairlead.hub.volumes" . | nindent 8 }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $etcd.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ quote $etcd.storage }}}}
{{- end }}
