{{- if .Values.pull.cluster }}
{{- $selector := include "fairlead.selector" (list . "pull") }}
apiVersion: apps/v1
kind: Deployment
{{- /* `fairlead join --pull` has made this namespace, the account and its rights. */}}
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-pull") | nindent 2 }}
  namespace: karmada-cluster
spec:
  replicas: {{ int .Values.pull.replicas }}
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata:
      labels: {{ $selector }}
    spec:
      {{- include "fairlead.placement" .Values.manager | nindent 6 }}
      {{- include "fairlead.spread" (list . "pull") | nindent 6 }}
      {{- include "fairlead.pod" (list . (dict "runAsGroup" 65532)) | nindent 6 }}
      serviceAccountName: karmada-{{ .Values.pull.cluster }}
      containers:
        - name: pull
          {{- include "fairlead.container" . | nindent 10 }}
          args:
            - pull
            {{- include "fairlead.more" .Values.pull.extraArgs | indent 12 }}
          resources: {{ default (dict) .Values.pull.resources | toJson }}
{{- end }}
