{{- if .Values.hub.contents }}
{{- /* The hub's API server finds the managers, which run in the cluster around it, by this alias. */}}
apiVersion: v1
kind: Service
metadata: {{- include "fairlead.metadata" (list . "fairlead-webhook") | nindent 2 }}
spec:
  type: ExternalName
  externalName: fairlead-hub-webhook.{{ .Release.Namespace }}.svc
{{- end }}
