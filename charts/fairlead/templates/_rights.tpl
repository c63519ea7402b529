{{/* What the manager needs whatever it serves. */}}
{{- define "fairlead.rights.own" }}
{{- $converted := list }}
{{- range (include "fairlead.kinds" . | fromJson).kinds }}
{{- if .converted }}{{ $converted = append $converted (printf "%s.%s" .plural .group) }}{{ end }}
- apiGroups: [{{ .group }}]
  resources: [{{ .plural }}, {{ .plural }}/status, {{ .plural }}/finalizers]
  verbs: [get, list, watch, create, update, patch, delete]
{{- end }}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
{{- with $converted }}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions, customresourcedefinitions/status], resourceNames: {{ toJson . }}, verbs: [update, patch]}
{{- end }}
{{- /* Creation cannot be limited to a name. */}}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [create]}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [fairlead], verbs: [get, list, watch, update, delete]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles, clusterrolebindings], resourceNames: [fairlead-manager, fairlead-questions], verbs: [get]}
{{- end }}

{{/* Scheduling, and explaining. */}}
{{- define "fairlead.rights.scheduler" }}
- apiGroups: [""]
  resources: [pods, nodes, namespaces, services, replicationcontrollers, persistentvolumes, persistentvolumeclaims, limitranges]
  verbs: [get, list, watch]
{{- /* These show an upstream that is at work. */}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kruise-manager, volcano, vc-controller-manager, c1f6bfd2.kueue.x-k8s.io]
  verbs: [get, watch]
- {apiGroups: [""], resources: [pods/binding, pods/eviction], verbs: [create]}
- {apiGroups: [""], resources: [pods/status], verbs: [patch, update]}
- {apiGroups: [""], resources: [pods/finalizers, persistentvolumes, persistentvolumeclaims], verbs: [update]}
- {apiGroups: [""], resources: [pods], verbs: [patch, delete]}
- {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [get, list, watch]}
- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses, csinodes, csidrivers, csistoragecapacities, volumeattachments], verbs: [get, list, watch]}
- {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceslices, devicetaintrules, resourceclaimtemplates], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims/status, resourceclaims/binding], verbs: [update, patch]}
{{- /* An API that was turned off must be withdrawn, or no namespace can be deleted. */}}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: {{ include "fairlead.visibility" . }}, verbs: [get, delete]}
{{- end }}

{{- define "fairlead.rights.kruise" }}
- {apiGroups: [""], resources: [pods], verbs: [create, update]}
- {apiGroups: [""], resources: [pods/resize, pods/ephemeralcontainers], verbs: [patch]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create, patch, delete]}
{{- /* Distributions, pull Secrets and launch priorities. */}}
- {apiGroups: [""], resources: [secrets, configmaps], verbs: [get, list, watch, create, update, delete]}
- {apiGroups: [""], resources: [namespaces], verbs: [create]}
- {apiGroups: [apps], resources: [controllerrevisions, deployments, statefulsets], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [apps], resources: [statefulsets/finalizers], verbs: [update]}
- {apiGroups: [batch], resources: [jobs], verbs: [create, patch, delete]}
{{- end }}

{{- define "fairlead.rights.volcano" }}
- {apiGroups: [""], resources: [pods, persistentvolumeclaims], verbs: [create]}
- {apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}
{{- /* The plugins svc and ssh. */}}
- {apiGroups: [""], resources: [services, configmaps, secrets], verbs: [get, create, update, delete]}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, create, update, delete]}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [volcano-scheduler-configmap, volcano-scheduler-configmap-last-good, volcano-controller-configmap, volcano-controller-configmap-last-good]
  verbs: [list, watch]
{{- /* A PodGroup holds back the deletion of the workload that it was made for. */}}
- {apiGroups: [apps], resources: [replicasets/finalizers, statefulsets/finalizers, daemonsets/finalizers], verbs: [update]}
- {apiGroups: [batch], resources: [jobs/finalizers], verbs: [update]}
{{- end }}

{{- define "fairlead.rights.kueue" }}
{{- $config := default (dict) .Values.kueue.config }}
{{- $queued := dict
  "batch" (list "jobs")
  "jobset.x-k8s.io" (list "jobsets")
  "kubeflow.org" (list "mpijobs" "pytorchjobs" "xgboostjobs" "paddlejobs" "jaxjobs" "tfjobs")
  "trainer.kubeflow.org" (list "trainjobs")
  "ray.io" (list "rayclusters" "rayjobs" "rayservices")
  "workload.codeflare.dev" (list "appwrappers")
  "sparkoperator.k8s.io" (list "sparkapplications") }}
{{- range dig "fairlead" "kinds" nil $config }}
{{- $group := dir .apiVersion | trimAll "." }}
{{- $_ := set $queued $group (append (default (list) (get $queued $group)) (default (include "fairlead.plural" .kind) .resource)) }}
{{- end }}
{{- range $group, $plurals := $queued }}
- {apiGroups: [{{ quote $group }}], resources: {{ toJson $plurals }}, verbs: [get, list, watch, patch, delete]}
- {apiGroups: [{{ quote $group }}], resources: [{{ range $plurals }}{{ print . "/status" | quote }}, {{ print . "/finalizers" | quote }}, {{ end }}], verbs: [update, patch]}
{{- end }}
{{- range dig "integrations" "externalFrameworks" nil $config }}
{{- $parts := splitn "." 3 . }}
- {apiGroups: [{{ quote $parts._2 }}], resources: [{{ include "fairlead.plural" $parts._0 | quote }}], verbs: [get]}
{{- end }}
- {apiGroups: [trainer.kubeflow.org], resources: [trainingruntimes, clustertrainingruntimes], verbs: [get, list, watch]}
- {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [get, list, watch]}
- {apiGroups: [apps.kruise.io], resources: [clonesets, statefulsets], verbs: [get, list, watch]}
- {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: [get, list, watch, create, delete]}
- {apiGroups: [""], resources: [podtemplates], verbs: [get, create, update, delete]}
{{- if dig "fairlead" "visibility" false $config }}
{{- include "fairlead.rights.aggregation" (include "fairlead.visibility" . | fromJsonArray) }}
{{- end }}
{{- end }}

{{- define "fairlead.visibility" -}}
["v1beta1.visibility.kueue.x-k8s.io", "v1beta2.visibility.kueue.x-k8s.io"]
{{- end }}

{{/* Any object of a hub may be a template, which the manager reads and marks. */}}
{{- define "fairlead.rights.karmada" }}
- {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch, update, patch]}
- {apiGroups: [""], resources: [namespaces, services], verbs: [create, delete]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [create, delete]}
{{- include "fairlead.rights.aggregation" (list "v1alpha1.cluster.karmada.io") }}
{{- /* It stores Clusters as itself, with an attribute that names the caller. */}}
- {apiGroups: [""], resources: [groups], resourceNames: ["system:serviceaccounts", "system:serviceaccounts:{{ .Release.Namespace }}", "system:authenticated"], verbs: [impersonate]}
- {apiGroups: [authentication.k8s.io], resources: [userextras/fairlead.dev/on-behalf-of], verbs: [impersonate]}
{{- if .Values.hub.propagateRBAC }}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles, clusterroles], verbs: [escalate, bind]}
{{- end }}
{{- end }}

{{/* Serving aggregated APIs. Takes the names of their APIServices. */}}
{{- define "fairlead.rights.aggregation" }}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [create]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: {{ toJson . }}, verbs: [get, list, watch, update, delete]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [list, watch]}
{{- end }}

{{/* A kind's resource, as Kubernetes' clients guess it. */}}
{{- define "fairlead.plural" -}}
{{- $kind := lower . }}
{{- if hasSuffix "s" $kind }}{{ $kind }}es{{ else if hasSuffix "y" $kind }}{{ trimSuffix "y" $kind }}ies{{ else }}{{ $kind }}s{{ end }}
{{- end }}

{{/* The rest of a binding of a role to an account of the same name. Takes (list $ ROLE-KIND NAME). */}}
{{- define "fairlead.binds" -}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ index . 1 }}, name: {{ index . 2 }}}
subjects: [{kind: ServiceAccount, namespace: {{ (first .).Release.Namespace | quote }}, name: {{ index . 2 }}}]
{{- end }}
