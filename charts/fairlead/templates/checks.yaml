{{- $kruise := and (has "kruise" .Values.apis) (not .Values.hub.enabled) }}
{{- $kueue := and (has "kueue" .Values.apis) (not .Values.hub.enabled) }}
{{- if not (or .Values.apis .Values.hub.enabled .Values.pull.cluster) }}{{ fail "apis: name at least one of kruise, volcano and kueue" }}{{ end }}
{{- range .Values.takeover }}{{ if or $.Values.hub.enabled (not (has . $.Values.apis)) }}{{ fail (printf "takeover: the %s API is not on" .) }}{{ end }}{{ end }}
{{- if and .Values.agent.enabled (not $kruise) }}{{ fail "agent.enabled: the agent serves the kruise API, which is not on" }}{{ end }}
{{- if and .Values.kruise.gates (not $kruise) }}{{ fail "kruise.gates: the kruise API is not on" }}{{ end }}
{{- if and .Values.kueue.config (not $kueue) }}{{ fail "kueue.config: the kueue API is not on" }}{{ end }}
{{- if and .Values.hub.contents (not .Values.hub.enabled) }}{{ fail "hub.contents: needs hub.enabled" }}{{ end }}
{{- if and .Values.pull.cluster .Values.hub.enabled }}{{ fail "pull.cluster: the agent belongs in a member's release, not in the hub's" }}{{ end }}
{{- if eq .Values.certificates.source "cert-manager" }}
{{- if or .Values.hub.enabled .Values.standalone }}{{ fail "certificates.source: a hub, and a standalone manager, issue their own" }}{{ end }}
{{- else if .Values.certificates.issuerRef }}{{ fail "certificates.issuerRef: needs certificates.source=cert-manager" }}
{{- end }}
