{{- if include "fairlead.runs" . }}
{{- $name := include "fairlead.name" . }}
{{- $manager := .Values.manager }}
{{- $selector := include "fairlead.selector" (list . "manager") }}
{{- with .Values.kueue.config }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "fairlead.metadata" (list $ "fairlead-kueue-config") | nindent 2 }}
data:
  config.yaml: {{ toYaml . | quote }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "fairlead.metadata" (list . (print $name "-webhook")) | nindent 2 }}
spec:
  selector: {{ $selector }}
  ports: [{name: webhook, port: 443, targetPort: webhook, protocol: TCP}]
---
{{ include "fairlead.budget" (list . "manager") }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "fairlead.metadata" (list . (print $name "-manager")) | nindent 2 }}
spec:
  replicas: {{ int $manager.replicas }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata:
      labels: {{ merge (fromYaml $selector) (default (dict) $manager.podLabels) | toJson }}
      {{- /* The manager reads its Configuration once, so another one must bring other pods. */}}
      annotations: {{ merge (dict "fairlead.dev/config-checksum" (toJson .Values.kueue.config | sha256sum)) (default (dict) $manager.podAnnotations) | toJson }}
    spec:
      {{- include "fairlead.placement" $manager | nindent 6 }}
      {{- include "fairlead.spread" (list . "manager") | nindent 6 }}
      {{- if .Values.hub.enabled }}
      {{- include "fairlead.hub.pod" (list . "manager") | nindent 6 }}
      {{- else }}
      {{- include "fairlead.pod" (list . (dict "runAsGroup" 65532)) | nindent 6 }}
      serviceAccountName: fairlead-manager
      {{- end }}
      containers:
        - name: manager
          {{- include "fairlead.container" . | nindent 10 }}
          args:
            - manager
            - --namespace={{ .Release.Namespace }}
            - --log-level={{ $manager.logLevel }}
            {{- if .Values.hub.enabled }}
            - --hub
            - --kubeconfig=/pki/kubeconfig
            - --propagate-rbac={{ .Values.hub.propagateRBAC }}
            {{- else }}
            - --apis={{ sortAlpha .Values.apis | join "," }}
            {{- end }}
            {{- with .Values.takeover }}
            - --takeover={{ sortAlpha . | join "," }}
            {{- end }}
            {{- range $gate, $on := .Values.kruise.gates }}
            - {{ printf "--kruise-gates=%s=%t" $gate $on | quote }}
            {{- end }}
            {{- if .Values.kueue.config }}
            - --config=/etc/fairlead/config.yaml
            {{- end }}
            {{- if eq .Values.certificates.source "cert-manager" }}
            - --certificate-secret=fairlead-webhook-tls
            {{- end }}
            {{- include "fairlead.more" $manager.extraArgs | indent 12 }}
          {{- with $manager.env }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - {name: webhook, containerPort: 9443, protocol: TCP}
            - {name: metrics, containerPort: 8080, protocol: TCP}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 2, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6}
          resources: {{ default (dict) $manager.resources | toJson }}
          {{- $mounts := default (list) $manager.volumeMounts }}
          {{- $volumes := default (list) $manager.volumes }}
          {{- if .Values.kueue.config }}
          {{- $mounts = append $mounts (dict "name" "config" "mountPath" "/etc/fairlead" "readOnly" true) }}
          {{- $volumes = append $volumes (dict "name" "config" "configMap" (dict "name" "fairlead-kueue-config")) }}
          {{- else if .Values.hub.enabled }}
          {{- $mounts = append $mounts (include "fairlead.hub.mount" . | fromYaml) }}
          {{- $volumes = concat $volumes (include "fairlead.hub.volumes" . | fromYamlArray) }}
          {{- end }}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
{{- end }}
