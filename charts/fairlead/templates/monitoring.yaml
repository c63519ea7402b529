{{- if include "fairlead.runs" . }}
{{- $name := include "fairlead.name" . }}
{{- $labels := merge (include "fairlead.labels" . | fromYaml) (default (dict) .Values.monitoring.labels) }}
{{- if .Values.monitoring.prometheus }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{ dict "name" $name "namespace" .Release.Namespace "labels" $labels | toJson }}
spec:
  selector: {matchLabels: {{ include "fairlead.selector" (list . "manager") }}}
  jobLabel: app.kubernetes.io/name
  {{- /* Kueue's series have a label "namespace" of their own. */}}
  podMetricsEndpoints: [{port: metrics, honorLabels: true}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ dict "name" $name "namespace" .Release.Namespace "labels" $labels | toJson }}
spec: {{ .Files.Get "files/alerts.yaml" | replace "job=\"fairlead\"" (printf "job=%q" $name) | fromYaml | toJson | replace "docs/runbooks.md" (toJson .Values.monitoring.runbooks | trimAll "\"") }}
{{- end }}
{{- if .Values.monitoring.grafana }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ dict "name" (print $name "-dashboard") "namespace" .Release.Namespace "labels" (merge (dict "grafana_dashboard" "1") $labels) | toJson }}
data:
  fairlead.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
