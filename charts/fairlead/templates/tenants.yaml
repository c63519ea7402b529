{{- if and (include "fairlead.serves" .) (not .Values.hub.enabled) }}
{{- $read := list "get" "list" "watch" }}
{{- $write := concat $read (list "create" "update" "patch" "delete" "deletecollection") }}
{{- $roles := dict "view" (list) "edit" (list) "queue-viewer" (list) "queue-admin" (list) }}
{{- range (include "fairlead.kinds" . | fromJson).kinds }}
{{- $kind := dict "apiGroups" (list .group) "resources" (ternary (list .plural (print .plural "/scale")) (list .plural) .scales) }}
{{- $verbs := dict }}
{{- if .namespaced }}{{ $verbs = dict "view" $read "edit" $write }}{{ end }}
{{- if hasPrefix "multikueue" .plural }}
{{- /* These say where the manager sends jobs, and with which credentials. */}}
{{- $verbs = dict "queue-admin" $read }}
{{- else if or (eq .group "kueue.x-k8s.io") (has .plural (list "queues" "hypernodes")) }}
{{- /* A tenant who could write a Workload or a LocalQueue could choose what it is charged, and where. */}}
{{- $verbs = ternary (dict "view" $read "edit" $read) (dict "queue-viewer" $read) .namespaced | merge (dict "queue-admin" $write) }}
{{- end }}
{{- range $role, $allowed := $verbs }}
{{- $_ := set $roles $role (append (get $roles $role) (merge (dict "verbs" $allowed) $kind)) }}
{{- end }}
{{- end }}
{{- if has "kueue" .Values.apis }}
{{- range $role, $queues := dict "view" "localqueues" "edit" "localqueues" "queue-admin" "clusterqueues" }}
{{- $_ := set $roles $role (append (get $roles $role) (dict "apiGroups" (list "visibility.kueue.x-k8s.io") "resources" (list (print $queues "/pendingworkloads")) "verbs" (list "get"))) }}
{{- end }}
{{- end }}
{{- range $role, $rules := $roles }}
{{- if $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fairlead.clusterMetadata" (list $ (print "fairlead-" $role)) | nindent 2 }}
  {{- if and $.Values.rbac.aggregate (has $role (list "view" "edit")) }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
  {{- end }}
rules: {{- toYaml $rules | nindent 0 }}
{{- end }}
{{- end }}
{{- end }}
