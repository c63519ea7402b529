# Stand-ins for the installations of OpenKruise, Volcano and Kueue. Their pods are simulated, and their webhooks never called.
{apiVersion: v1, kind: Namespace, metadata: {name: kruise-system}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: kruise-daemon-config}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: volcano-system}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: kueue-system}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upstreams}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
- {kind: ServiceAccount, name: default, namespace: kruise-system}
- {kind: ServiceAccount, name: default, namespace: volcano-system}
- {kind: ServiceAccount, name: default, namespace: kueue-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kruise-controller-manager, namespace: kruise-system, labels: {control-plane: controller-manager}}
spec:
  selector: {matchLabels: {control-plane: controller-manager}}
  template:
    metadata: {labels: {control-plane: controller-manager}}
    spec:
      containers:
      - name: main
        image: mirror.test/kruise-manager:v1
        args: [--feature-gates, CloneSetShortHash=true]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kruise-daemon, namespace: kruise-system, labels: {control-plane: daemon}}
spec:
  selector: {matchLabels: {control-plane: daemon}}
  template:
    metadata: {labels: {control-plane: daemon}}
    spec:
      containers:
      - name: main
        image: mirror.test/kruise-manager:v1
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kruise-configuration, namespace: kruise-system}, data: {SidecarSet_PatchPodMetadata_WhiteList: '{"rules": []}'}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vc-scheduler, namespace: volcano-system, labels: {app: volcano-scheduler}}
spec:
  selector: {matchLabels: {app: volcano-scheduler}}
  template:
    metadata: {labels: {app: volcano-scheduler}}
    spec:
      containers:
      - name: main
        image: mirror.test/vc-scheduler:v1
        args: [--scheduler-conf=/conf/scheduler.conf]
        volumeMounts: [{name: config, mountPath: /conf}]
      volumes: [{name: config, configMap: {name: vc-scheduler-configmap}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vc-admission, namespace: volcano-system, labels: {app: volcano-admission}}
spec:
  selector: {matchLabels: {app: volcano-admission}}
  template:
    metadata: {labels: {app: volcano-admission}}
    spec:
      containers:
      - name: main
        image: mirror.test/vc-webhook-manager:v1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kueue-controller-manager, namespace: kueue-system, labels: {control-plane: controller-manager}}
spec:
  selector: {matchLabels: {control-plane: controller-manager}}
  template:
    metadata: {labels: {control-plane: controller-manager}}
    spec:
      containers:
      - name: main
        image: mirror.test/kueue:v1
        args: [--config=/kueue.yaml]
        volumeMounts: [{name: config, mountPath: /kueue.yaml, subPath: file}]
      volumes: [{name: config, configMap: {name: settings}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: kueue-system}
data:
  file: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    integrations: {frameworks: [batch/job, pod, deployment, statefulset], labelKeysToCopy: [team]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: tenant}}
---
# It has no rights, so it is not Kueue.
apiVersion: apps/v1
kind: Deployment
metadata: {name: lookalike, namespace: tenant, labels: {control-plane: controller-manager}}
spec:
  selector: {matchLabels: {control-plane: controller-manager}}
  template:
    metadata: {labels: {control-plane: controller-manager}}
    spec:
      containers:
      - name: main
        image: mirror.test/kueue:v1
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kruise}
webhooks:
- name: vsidecarset.kb.io
  rules: [{apiGroups: [apps.kruise.io], apiVersions: ["*"], resources: ["*"], operations: [CREATE]}]
  objectSelector: {matchLabels: {called: never}}
  clientConfig: {service: {name: webhook, namespace: tenant}}
  admissionReviewVersions: [v1]
  sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kueue}
webhooks:
- name: vclusterqueue.kb.io
  rules: [{apiGroups: [kueue.x-k8s.io], apiVersions: ["*"], resources: ["*"], operations: [CREATE]}]
  objectSelector: {matchLabels: {called: never}}
  clientConfig: {service: {name: webhook, namespace: tenant}}
  admissionReviewVersions: [v1]
  sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: volcano}
webhooks:
- name: jobs.volcano.sh
  rules: [{apiGroups: [batch.volcano.sh], apiVersions: ["*"], resources: ["*"], operations: [CREATE]}]
  objectSelector: {matchLabels: {called: never}}
  clientConfig: {service: {name: webhook, namespace: tenant}}
  admissionReviewVersions: [v1]
  sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy-engine}
webhooks:
- name: all.policy.test
  rules: [{apiGroups: [apps.kruise.io], apiVersions: ["*"], resources: ["*"], operations: [CREATE]}]
  objectSelector: {matchLabels: {called: never}}
  clientConfig: {service: {name: webhook, namespace: tenant}}
  admissionReviewVersions: [v1]
  sideEffects: None
