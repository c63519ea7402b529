{{- if include "fairlead.serves" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-questions") | nindent 2 }}
rules: [{apiGroups: [fairlead.dev], resources: [questions], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-questions") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fairlead-questions}
{{- with .Values.rbac.askers }}
subjects: {{ toJson . }}
{{- end }}
---
{{- /* By default a ServiceAccount's questions would share the API server's seats with the manager's bindings. */}}
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-questions") | nindent 2 }}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5
    lendablePercent: 0
    borrowingLimitPercent: 0
    limitResponse: {type: Queue, queuing: {queues: 64, handSize: 4, queueLengthLimit: 10}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-questions") | nindent 2 }}
spec:
  priorityLevelConfiguration: {name: fairlead-questions}
  matchingPrecedence: 850
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects: [{kind: Group, group: {name: "system:authenticated"}}]
      resourceRules: [{apiGroups: [fairlead.dev], resources: [questions], verbs: [create], clusterScope: true}]
{{- end }}
