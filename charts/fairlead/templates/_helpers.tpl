{{/* A hub has names of its own, so that it can share a cluster with a manager of workloads. */}}
{{- define "fairlead.name" -}}
{{ if .Values.hub.enabled }}fairlead-hub{{ else }}fairlead{{ end }}
{{- end }}

{{/* Every object has these. By them `fairlead install` and `uninstall` find what is theirs. */}}
{{- define "fairlead.labels" -}}
app.kubernetes.io/name: {{ include "fairlead.name" . }}
app.kubernetes.io/part-of: fairlead
fairlead.dev/installed-in: {{ .Release.Namespace | quote }}
{{- end }}

{{/* The name and labels of a cluster-scoped object. Takes (list $ NAME). */}}
{{- define "fairlead.clusterMetadata" -}}
name: {{ index . 1 }}
labels: {{- include "fairlead.labels" (first .) | nindent 2 }}
{{- end }}

{{/* The same for an object in the release's namespace. */}}
{{- define "fairlead.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "fairlead.clusterMetadata" . }}
{{- end }}

{{/* The labels of one component's pods. Takes (list $ COMPONENT). */}}
{{- define "fairlead.selector" -}}
{app.kubernetes.io/name: {{ include "fairlead.name" (first .) }}, app.kubernetes.io/component: {{ index . 1 }}}
{{- end }}

{{/* The annotations that keep Helm, Argo CD and Flux from deleting an object. */}}
{{- define "fairlead.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}

{{/* Not empty if the release goes to the API server that the manager serves. */}}
{{- define "fairlead.serves" -}}
{{- if .Values.hub.enabled }}{{ if or .Values.hub.contents .Values.standalone }}yes{{ end }}
{{- else if .Values.apis }}yes{{ end }}
{{- end }}

{{/* Not empty if the release runs the manager's pods. */}}
{{- define "fairlead.runs" -}}
{{- if and (or .Values.hub.enabled .Values.apis) (not .Values.standalone) (not .Values.hub.contents) }}yes{{ end }}
{{- end }}

{{/* Not empty if the release has the agent, which must not work beside OpenKruise's daemon. */}}
{{- define "fairlead.hasAgent" -}}
{{- if and .Values.agent.enabled (not (has "kruise" (default (list) .Values.takeover))) }}yes{{ end }}
{{- end }}

{{/* Not empty if the release runs a hub's pods. */}}
{{- define "fairlead.runsHub" -}}
{{- if .Values.hub.enabled }}{{ include "fairlead.runs" . }}{{ end }}
{{- end }}

{{/* The files that define the chosen APIs' kinds, separated by spaces. Each is named GROUP_PLURAL.yaml. */}}
{{- define "fairlead.definitions" -}}
{{- $groups := dict "kruise" "*.kruise.io" "volcano" "*.volcano.sh" "kueue" "kueue.x-k8s.io" "karmada" "{*.karmada.io,multicluster.x-k8s.io,store.fairlead.dev}" }}
{{- $paths := list }}
{{- range ternary (list "karmada") .Values.apis .Values.hub.enabled }}
{{- range $path, $_ := $.Files.Glob (printf "definitions/%s_*.yaml" (get $groups .)) }}{{ $paths = append $paths $path }}{{ end }}
{{- end }}
{{- sortAlpha $paths | join " " }}
{{- end }}

{{/* Those kinds, as JSON under the key "kinds". Parsing the files would take far longer than searching them. */}}
{{- define "fairlead.kinds" -}}
{{- $kinds := list }}
{{- range splitList " " (include "fairlead.definitions" .) }}
{{- $name := base . | trimSuffix ".yaml" | splitList "_" }}
{{- $text := $.Files.Get . }}
{{- $kinds = append $kinds (dict "group" (first $name) "plural" (last $name) "namespaced" (contains "\n  scope: Namespaced" $text) "scales" (contains "specReplicasPath:" $text) "converted" (contains "\n    storage: false" $text)) }}
{{- end }}
{{- dict "kinds" $kinds | toJson }}
{{- end }}
