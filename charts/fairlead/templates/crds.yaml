{{- if and .Values.crds.install (include "fairlead.serves" .) (not .Values.standalone) }}
{{- $apis := .Values.apis }}
{{- range .Values.takeover }}{{ $apis = without $apis . }}{{ end }}
{{- $own := dict "Files" .Files "Values" (dict "apis" $apis "hub" .Values.hub) }}
{{- range append (compact (splitList " " (include "fairlead.definitions" $own))) "files/questions.yaml" }}
{{- $crd := $.Files.Get . | fromYaml }}
{{- $_ := set $crd.metadata "labels" (dict "app.kubernetes.io/part-of" "fairlead") }}
{{- $_ = set $crd.metadata "annotations" (include "fairlead.keep" $ | fromYaml) }}
{{- if gt (len $crd.spec.versions) 1 }}
{{- /* The manager adds its certificates. */}}
{{- $service := dict "namespace" $.Release.Namespace "name" "fairlead-webhook" "port" 443 "path" (print "/convert/" $crd.spec.group) }}
{{- $_ = set $crd.spec "conversion" (dict "strategy" "Webhook" "webhook" (dict "conversionReviewVersions" (list "v1") "clientConfig" (dict "service" $service))) }}
{{- end }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
