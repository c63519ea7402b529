{{/*
What every pod of a hub has. Takes (list $ PART). Its first container issues the part's certificates
from the authorities in a Secret, so rendering needs no secret. Only that container gets a token to read it.
*/}}
{{- define "fairlead.hub.pod" -}}
{{- $root := first . -}}
{{ include "fairlead.pod" (list $root (dict "runAsGroup" 65532 "fsGroup" 65532 "fsGroupChangePolicy" "OnRootMismatch")) }}
serviceAccountName: fairlead-hub
automountServiceAccountToken: false
initContainers:
  - name: prepare
    {{- include "fairlead.container" $root | nindent 4 }}
    args:
      - prepare-hub
      - {{ index . 1 }}
      - --namespace={{ $root.Release.Namespace }}
      - --dir=/pki
      {{- if ne (index . 1) "etcd" }}
      - {{ print "--endpoint=" $root.Values.hub.endpoint | quote }}
      {{- end }}
      {{- if eq (index . 1) "manager" }}
      {{- $values := dict "hub" (pick $root.Values.hub "propagateRBAC") "rbac" $root.Values.rbac "crds" $root.Values.crds }}
      - {{ print "--values=" (toJson $values) | quote }}
      {{- end }}
    resources: {requests: {cpu: 50m, memory: 64Mi}}
    volumeMounts:
      - {name: pki, mountPath: /pki}
      - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
{{- end }}

{{- define "fairlead.hub.mount" -}}
{name: pki, mountPath: /pki, readOnly: true}
{{- end }}

{{- define "fairlead.hub.volumes" -}}
- {name: pki, emptyDir: {medium: Memory}}
- name: token
  projected:
    sources:
      - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
{{- end }}

{{/* The URL of one member of etcd, less its port. Takes (list $ POD). */}}
{{- define "fairlead.hub.member" -}}
https://{{ index . 1 }}.fairlead-hub-etcd.{{ (first .).Release.Namespace }}.svc
{{- end }}
