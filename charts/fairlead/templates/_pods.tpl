{{/* The start of a container that runs Fairlead. */}}
{{- define "fairlead.container" -}}
{{- $image := .Values.image -}}
image: {{ printf "%s%s" $image.repository (ternary (print "@" $image.digest) (print ":" (default .Chart.AppVersion $image.tag)) (not (empty $image.digest))) | quote }}
{{ include "fairlead.confined" . }}
{{- end }}

{{/* What every container has. */}}
{{- define "fairlead.confined" -}}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* What every pod has. Takes (list $ FURTHER-SECURITY-CONTEXT). */}}
{{- define "fairlead.pod" -}}
securityContext: {{ merge (dict "runAsNonRoot" true "runAsUser" 65532 "seccompProfile" (dict "type" "RuntimeDefault")) (index . 1) | toJson }}
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
{{- range . }}
  - name: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}

{{/* Where a pod may run. Takes the values of its component. */}}
{{- define "fairlead.placement" -}}
nodeSelector: {{ merge (dict) (default (dict) .nodeSelector) (dict "kubernetes.io/os" "linux") | toJson }}
{{- with .priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with .tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- with .affinity }}
affinity: {{ toJson . }}
{{- end }}
{{- end }}

{{/* Keeps a component's replicas apart where there is room. Takes (list $ COMPONENT). */}}
{{- define "fairlead.spread" -}}
topologySpreadConstraints:
{{- range $key := list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ $key }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector: {matchLabels: {{ include "fairlead.selector" $ }}}
{{- end }}
{{- end }}

{{/* Lets one of a component's pods be evicted at a time. Takes (list $ COMPONENT). */}}
{{- define "fairlead.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "fairlead.metadata" (list (first .) (printf "%s-%s" (include "fairlead.name" (first .)) (index . 1))) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {{ include "fairlead.selector" . }}}
{{- end }}

{{/* The items of a list from the values, to follow those of the template. */}}
{{- define "fairlead.more" -}}
{{- range . }}
- {{ toJson . }}
{{- end }}
{{- end }}
