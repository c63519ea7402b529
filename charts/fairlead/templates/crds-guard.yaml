{{- /* kubectl heeds no annotation. It deletes in the order of the file, where the CRDs come before this. */}}
{{- if and (include "fairlead.runs" .) (not .Values.hub.enabled) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-crds") | nindent 2 }}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {app.kubernetes.io/part-of: fairlead}}
    resourceRules:
      - {apiGroups: [apiextensions.k8s.io], apiVersions: [v1], resources: [customresourcedefinitions], operations: [DELETE]}
  validations:
    - expression: "!oldObject.metadata.?annotations[?'helm.sh/resource-policy'].hasValue()"
      message: this would delete all objects of the kind, and their pods; use `fairlead uninstall`, with --purge for the CRDs
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- include "fairlead.clusterMetadata" (list . "fairlead-crds") | nindent 2 }}
spec: {policyName: fairlead-crds, validationActions: [Deny]}
{{- end }}
