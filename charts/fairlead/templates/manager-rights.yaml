{{- if include "fairlead.serves" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "fairlead.metadata" (list . "fairlead-manager") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-manager") | nindent 2 }}
rules:
{{- include "fairlead.rights.own" . }}
{{- if .Values.hub.enabled }}
{{- include "fairlead.rights.karmada" . }}
{{- else }}
{{- include "fairlead.rights.scheduler" . }}
{{- range sortAlpha .Values.apis }}{{ include (print "fairlead.rights." .) $ }}{{ end }}
{{- end }}
{{- if .Values.standalone }}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [create, update]}
{{- end }}
{{- include "fairlead.more" .Values.rbac.extraRules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-manager") | nindent 2 }}
{{ include "fairlead.binds" (list . "ClusterRole" "fairlead-manager") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "fairlead.metadata" (list . "fairlead-manager") | nindent 2 }}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
{{- /* Its certificates, and MultiKueue's kubeconfigs. */}}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create]}
- {apiGroups: [""], resources: [secrets], resourceNames: [fairlead-webhook-certificates], verbs: [update, delete]}
{{- if .Values.hub.enabled }}
- {apiGroups: [""], resources: [serviceaccounts], resourceNames: [fairlead-manager], verbs: [impersonate]}
{{- /* The canaries, which show that nothing runs the hub's templates. */}}
- {apiGroups: [apps], resources: [replicasets], verbs: [create, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [create, delete]}
{{- else if not .Values.standalone }}
{{- /* Uninstalling stops the managers before it releases what they hold. */}}
- {apiGroups: [apps], resources: [deployments], resourceNames: [fairlead-manager], verbs: [delete]}
{{- end }}
{{- if .Values.standalone }}
- {apiGroups: [""], resources: [services], verbs: [create, update]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "fairlead.metadata" (list . "fairlead-manager") | nindent 2 }}
{{ include "fairlead.binds" (list . "Role" "fairlead-manager") }}
{{- end }}
