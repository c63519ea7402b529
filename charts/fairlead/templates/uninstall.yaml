{{- if and (include "fairlead.runs" .) (not .Values.hub.enabled) }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "fairlead.metadata" (list . "fairlead-uninstall") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{ include "fairlead.selector" (list . "uninstall") }}
    spec:
      {{- include "fairlead.placement" (omit .Values.manager "affinity") | nindent 6 }}
      {{- include "fairlead.pod" (list . (dict "runAsGroup" 65532)) | nindent 6 }}
      serviceAccountName: fairlead-manager
      restartPolicy: Never
      containers:
        - name: uninstall
          {{- include "fairlead.container" . | nindent 10 }}
          args: [uninstall, --namespace={{ .Release.Namespace }}, "--let-go={{ sortAlpha .Values.apis | join "," }}"]
          resources: {requests: {cpu: 50m, memory: 64Mi}}
{{- end }}
