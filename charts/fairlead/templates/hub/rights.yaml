{{- if include "fairlead.runsHub" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub") | nindent 2 }}
rules:
- {apiGroups: [""], resources: [secrets], verbs: [create]}
- {apiGroups: [""], resources: [secrets], resourceNames: [fairlead-hub-authorities], verbs: [get]}
- {apiGroups: [""], resources: [secrets], resourceNames: [fairlead-hub-kubeconfig], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "fairlead.metadata" (list . "fairlead-hub") | nindent 2 }}
{{ include "fairlead.binds" (list . "Role" "fairlead-hub") }}
{{- end }}
