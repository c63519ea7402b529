{{- if and (include "fairlead.runs" .) (eq .Values.certificates.source "cert-manager") }}
{{- if not .Values.certificates.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "fairlead.metadata" (list . "fairlead-self-signed") | nindent 2 }}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "fairlead.metadata" (list . "fairlead-authority") | nindent 2 }}
spec:
  isCA: true
  commonName: fairlead-authority
  secretName: fairlead-authority
  duration: 87600h0m0s
  {{- /* With the same key, a renewed authority still vouches for what it signed before. */}}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: fairlead-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "fairlead.metadata" (list . "fairlead-authority") | nindent 2 }}
spec: {ca: {secretName: fairlead-authority}}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "fairlead.metadata" (list . "fairlead-webhook") | nindent 2 }}
spec:
  secretName: fairlead-webhook-tls
  dnsNames: [fairlead-webhook.{{ .Release.Namespace }}.svc]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ default (dict "kind" "Issuer" "name" "fairlead-authority") .Values.certificates.issuerRef | toJson }}
{{- end }}
