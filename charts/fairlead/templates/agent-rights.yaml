{{- if include "fairlead.hasAgent" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "fairlead.metadata" (list . "fairlead-agent") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-agent") | nindent 2 }}
{{- /* Admission confines these writes to the agent's own node. */}}
rules:
- {apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [apps.kruise.io], resources: [containerrecreaterequests, nodepodprobes, nodeimages], verbs: [list, watch]}
- {apiGroups: [apps.kruise.io], resources: [containerrecreaterequests/status, nodepodprobes/status, nodeimages/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-agent") | nindent 2 }}
{{ include "fairlead.binds" (list . "ClusterRole" "fairlead-agent") }}
{{- if .Values.agent.createSecretsNamespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: kruise-daemon-config
  {{- /* OpenKruise's own daemon needs it after a handback. */}}
  annotations: {{- include "fairlead.keep" . | nindent 4 }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-agent") | nindent 2 }}
  namespace: kruise-daemon-config
rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-agent") | nindent 2 }}
  namespace: kruise-daemon-config
{{ include "fairlead.binds" (list . "Role" "fairlead-agent") }}
{{- end }}
