{{- if and (include "fairlead.hasAgent" .) (not .Values.standalone) }}
{{- $agent := .Values.agent }}
{{- $selector := include "fairlead.selector" (list . "agent") }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "fairlead.metadata" (list . "fairlead-agent") | nindent 2 }}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchLabels: {{ $selector }}}
  template:
    metadata:
      labels: {{ $selector }}
    spec:
      {{- include "fairlead.placement" $agent | nindent 6 }}
      {{- include "fairlead.pod" (list . (dict "runAsGroup" 65532 "supplementalGroups" (list (int $agent.runtimeGroup)))) | nindent 6 }}
      serviceAccountName: fairlead-agent
      {{- /* Network policies let a node reach its own pods, as probes must. */}}
      hostNetwork: true
      containers:
        - name: agent
          {{- include "fairlead.container" . | nindent 10 }}
          args:
            - agent
            - {{ print "--runtime-endpoint=unix:///runtime/" (base $agent.runtimeSocket) | quote }}
            {{- include "fairlead.more" $agent.extraArgs | indent 12 }}
          env: [{name: NODE_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}]
          resources: {{ default (dict) $agent.resources | toJson }}
          volumeMounts:
            - {name: runtime, mountPath: /runtime, readOnly: true}
            {{- include "fairlead.more" $agent.volumeMounts | indent 12 }}
      volumes:
        {{- /* The folder, since a runtime that restarts makes a new socket. */}}
        - {name: runtime, hostPath: {path: {{ dir $agent.runtimeSocket | quote }}, type: Directory}}
        {{- include "fairlead.more" $agent.volumes | indent 8 }}
{{- end }}
