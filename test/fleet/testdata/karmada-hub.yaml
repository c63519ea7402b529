# Manifests of our own, as Karmada 1.18.2 left them in its hub. huge fits nowhere, and cache is in mid-rollout.
# Dates are moved. Secrets and the upstreams' messages are blanked.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:41Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a}
  name: api
  namespace: work
  uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: api}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - envFrom:
        - configMapRef: {name: settings}
        image: reg.test/app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 2, observedGeneration: 2, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:42Z'
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc}
  name: cache
  namespace: work
  uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: cache}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      annotations: {sandbox.fairlead.dev/unready: 'true'}
      labels: {app: cache}
    spec:
      containers:
      - envFrom:
        - configMapRef: {name: settings}
        image: reg.test/app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 4, unavailableReplicas: 2, updatedReplicas: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:41Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a}
  name: huge
  namespace: work
  uid: fb797ada-cb17-4aa4-9d47-7b8ffb0abc60
spec:
  progressDeadlineSeconds: 600
  replicas: 9
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: huge}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: huge}
    spec:
      containers:
      - envFrom:
        - configMapRef: {name: settings}
        image: reg.test/app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: '60'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:41Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd}
  name: web
  namespace: work
  uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f
spec:
  progressDeadlineSeconds: 600
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - envFrom:
        - configMapRef: {name: settings}
        image: reg.test/app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 3, observedGeneration: 2, readyReplicas: 3, replicas: 3, updatedReplicas: 3}
---
apiVersion: v1
data: {mode: fast}
kind: ConfigMap
metadata: {creationTimestamp: '2026-01-02T18:06:40Z', name: settings, namespace: work, uid: 9107f90d-442a-4799-b869-07b60e8ae556}
---
apiVersion: v1
kind: Service
metadata:
  annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:42Z'
  labels: {propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc}
  name: web
  namespace: work
  uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d
spec:
  clusterIP: 10.96.38.217
  clusterIPs: [10.96.38.217]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
  - {port: 80, protocol: TCP, targetPort: 80}
  selector: {app: web}
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render, propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd}
  name: render
  namespace: work
  uid: 576df060-8ac1-495f-9d3b-066a8a4621d8
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 4
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8}
  suspend: false
  template:
    metadata:
      labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render}
    spec:
      containers:
      - envFrom:
        - configMapRef: {name: settings}
        image: reg.test/app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {active: 2, startTime: '2026-01-02T18:06:49Z'}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd}
  name: train
  namespace: work
  uid: 12f64807-d187-4c84-bd5d-c53e955d2d12
spec:
  tasks:
  - name: w
    replicas: 2
    template:
      metadata:
        labels: {app: train}
      spec:
        containers:
        - envFrom:
          - configMapRef: {name: settings}
          image: reg.test/app:1
          name: app
          resources:
            requests: {cpu: 100m}
        restartPolicy: Never
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: '2026-01-02T18:06:41Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc}
  name: all
  namespace: work
  uid: 23fbb6e2-cbf7-47c7-9bd4-e8a3f0da05c0
spec:
  conflictResolution: Abort
  placement: {}
  preemption: Never
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: cache, namespace: work}
  - {apiVersion: v1, kind: Service, namespace: work}
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: '2026-01-02T18:06:41Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd}
  name: even
  namespace: work
  uid: 3d1da2bd-4b89-4d75-8ff1-ee020a10c369
spec:
  conflictResolution: Abort
  placement:
    replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided}
  preemption: Never
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: work}
  - {apiVersion: batch/v1, kind: Job, namespace: work}
  - {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, namespace: work}
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: '2026-01-02T18:06:41Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a}
  name: room
  namespace: work
  uid: 30796b20-8979-4b0d-92b1-be8ecc817272
spec:
  conflictResolution: Abort
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  preemption: Never
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: api, namespace: work}
  - {apiVersion: apps/v1, kind: Deployment, name: huge, namespace: work}
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {creationTimestamp: '2026-01-02T18:06:40Z', generation: 1, name: mirror, namespace: work, uid: 81002432-e5e1-4fd6-ab6e-69e55bfac202}
spec:
  overrideRules:
  - overriders:
      imageOverrider:
      - {component: Registry, operator: replace, value: mirror.test}
    targetCluster:
      clusterNames: [member2]
  overriders: {}
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: work}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}', propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"work","name":"settings"}]'}
  creationTimestamp: '2026-01-02T18:06:41Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815}
  name: api-deployment
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: api, uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d}
  uid: 274b52df-b694-44c2-9a8b-e564ca7e98e9
spec:
  clusters:
  - {name: member1, replicas: 1}
  - {name: member2, replicas: 1}
  conflictResolution: Abort
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  propagateDeps: true
  replicaRequirements:
    resourceRequest: {cpu: 100m}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: api, namespace: work, resourceVersion: '352', uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
  - applied: true
    clusterName: member2
    health: Healthy
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:42Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:42Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{}', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"work","name":"settings"}]'}
  creationTimestamp: '2026-01-02T18:06:42Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd}
  name: cache-deployment
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: cache, uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b}
  uid: 665fd528-d2be-4cb1-9390-777d68b48708
spec:
  clusters:
  - {name: member2, replicas: 1}
  - {name: member1, replicas: 1}
  conflictResolution: Abort
  placement: {}
  propagateDeps: true
  replicaRequirements:
    resourceRequest: {cpu: 100m}
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: cache, namespace: work, resourceVersion: '539', uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
    status: {availableReplicas: 1, generation: 2, observedGeneration: 2, readyReplicas: 1, replicas: 2, resourceTemplateGeneration: 3, unavailableReplicas: 1, updatedReplicas: 1}
  - applied: true
    clusterName: member2
    health: Healthy
    status: {availableReplicas: 1, generation: 2, observedGeneration: 2, readyReplicas: 1, replicas: 2, resourceTemplateGeneration: 3, unavailableReplicas: 1, updatedReplicas: 1}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:45Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:51Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:52Z'
  schedulerObservedGeneration: 3
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:42Z'
  finalizers: [karmada.io/binding-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 20d6c2d7-f04e-4947-9c72-4917f0ae4c3d}
  name: huge-deployment
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: huge, uid: fb797ada-cb17-4aa4-9d47-7b8ffb0abc60}
  uid: 187b8afc-10df-4c9a-a1a0-b3272885ad15
spec:
  conflictResolution: Abort
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  propagateDeps: true
  replicaRequirements:
    resourceRequest: {cpu: '60'}
  replicas: 9
  resource: {apiVersion: apps/v1, kind: Deployment, name: huge, namespace: work, resourceVersion: '360', uid: fb797ada-cb17-4aa4-9d47-7b8ffb0abc60}
  schedulerName: default-scheduler
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:44Z', message: '', reason: Unschedulable, status: 'False', type: Scheduled}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"work","name":"settings"}]'}
  creationTimestamp: '2026-01-02T18:06:44Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72}
  name: render-job
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 576df060-8ac1-495f-9d3b-066a8a4621d8}
  uid: 27f77ced-5616-4ba3-b646-2073f7fb518d
spec:
  clusters:
  - {name: member1, replicas: 1}
  - {name: member2, replicas: 1}
  conflictResolution: Abort
  placement:
    replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided}
  propagateDeps: true
  replicaRequirements:
    resourceRequest: {cpu: 100m}
  replicas: 2
  resource: {apiVersion: batch/v1, kind: Job, name: render, namespace: work, resourceVersion: '398', uid: 576df060-8ac1-495f-9d3b-066a8a4621d8}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
    status: {active: 1, startTime: '2026-01-02T18:06:49Z'}
  - applied: true
    clusterName: member2
    health: Healthy
    status: {active: 1, startTime: '2026-01-02T18:06:50Z'}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:48Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:51Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:48Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-01-02T18:06:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 4
  labels: {resourcebinding.karmada.io/depended-by-54d8b57d8c: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, resourcebinding.karmada.io/depended-by-6fb85bffd5: 40decdda-d812-4f25-8bba-bfd936199815, resourcebinding.karmada.io/depended-by-7d5584d655: 985b3b2e-5aad-4477-a085-cc6b1233bc65, resourcebinding.karmada.io/depended-by-7d8f4479f9: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55}
  name: settings-configmap
  namespace: work
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: ConfigMap, name: settings, uid: 9107f90d-442a-4799-b869-07b60e8ae556}
  uid: 04e0785d-a308-41db-b796-bfb1fd2a7c0e
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - {name: member1, replicas: 2}
    - {name: member2, replicas: 1}
    name: web-deployment
    namespace: work
  - clusters:
    - {name: member1, replicas: 1}
    - {name: member2, replicas: 1}
    name: api-deployment
    namespace: work
  - clusters:
    - {name: member2, replicas: 1}
    - {name: member1, replicas: 1}
    name: cache-deployment
    namespace: work
  - clusters:
    - {name: member1, replicas: 1}
    - {name: member2, replicas: 1}
    name: render-job
    namespace: work
  resource: {apiVersion: v1, kind: ConfigMap, name: settings, namespace: work, resourceVersion: '326', uid: 9107f90d-442a-4799-b869-07b60e8ae556}
status:
  aggregatedStatus:
  - {applied: true, clusterName: member1, health: Healthy}
  - {applied: true, clusterName: member2, health: Healthy}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:47Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:46Z'
  finalizers: [karmada.io/binding-controller]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5}
  name: train-job
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 12f64807-d187-4c84-bd5d-c53e955d2d12}
  uid: 2f9ae95c-b4fb-4183-8365-19491301a4ad
spec:
  clusters:
  - {name: member1}
  - {name: member2}
  conflictResolution: Abort
  placement:
    replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided}
  propagateDeps: true
  resource: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: train, namespace: work, resourceVersion: '417', uid: 12f64807-d187-4c84-bd5d-c53e955d2d12}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Unhealthy
    status: {}
  - applied: true
    clusterName: member2
    health: Unhealthy
    status: {}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:50Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:52Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:51Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"work","name":"settings"}]'}
  creationTimestamp: '2026-01-02T18:06:41Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65}
  name: web-deployment
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f}
  uid: 4d5566da-9454-4df7-9a46-48b4462afe2d
spec:
  clusters:
  - {name: member1, replicas: 2}
  - {name: member2, replicas: 1}
  conflictResolution: Abort
  placement:
    replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided}
  propagateDeps: true
  replicaRequirements:
    resourceRequest: {cpu: 100m}
  replicas: 3
  resource: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: work, resourceVersion: '349', uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
    status: {availableReplicas: 2, generation: 1, observedGeneration: 1, readyReplicas: 2, replicas: 2, resourceTemplateGeneration: 2, updatedReplicas: 2}
  - applied: true
    clusterName: member2
    health: Healthy
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:42Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:42Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{}', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work}
  creationTimestamp: '2026-01-02T18:06:43Z'
  finalizers: [karmada.io/binding-controller]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0}
  name: web-service
  namespace: work
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: Service, name: web, uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d}
  uid: 49b8e744-26ba-43a0-bdf4-698bebaf5f8a
spec:
  clusters:
  - {name: member1}
  - {name: member2}
  conflictResolution: Abort
  placement: {}
  propagateDeps: true
  resource: {apiVersion: v1, kind: Service, name: web, namespace: work, resourceVersion: '380', uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - {applied: true, clusterName: member1, health: Healthy}
  - {applied: true, clusterName: member2, health: Healthy}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: Success, status: 'True', type: Scheduled}
  - {lastTransitionTime: '2026-01-02T18:06:50Z', message: '', reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
  lastScheduledTime: '2026-01-02T18:06:51Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:43Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: 9f8b977d-fc05-4649-9080-680f07826cce}
  name: api-54bf9c6547
  namespace: karmada-es-member1
  uid: c2a060f9-3b7a-4f1d-b8fa-21e48b591f4b
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: 9f8b977d-fc05-4649-9080-680f07826cce}
        name: api
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: api}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            labels: {app: api}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:43Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:43Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: api, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:46Z'
  finalizers: [karmada.io/execution-controller]
  generation: 2
  labels: {resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: d197e63a-1412-45dc-b3da-5fca2cd34783}
  name: cache-546c6fcd77
  namespace: karmada-es-member1
  uid: ff256d31-6204-45d0-b351-11ceea36e034
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: d197e63a-1412-45dc-b3da-5fca2cd34783}
        name: cache
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: cache}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            annotations: {sandbox.fairlead.dev/unready: 'true'}
            labels: {app: cache}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:47Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:47Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: cache, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 1, generation: 2, observedGeneration: 2, readyReplicas: 1, replicas: 2, resourceTemplateGeneration: 3, unavailableReplicas: 1, updatedReplicas: 1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:48Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 1cd8f557-02e0-4cd9-98c9-afdc2893529d}
  name: render-6fb4ccc745
  namespace: karmada-es-member1
  uid: 6437af9a-3982-4bca-b2aa-dc9f53d82083
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: batch/v1
      kind: Job
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'app,batch.kubernetes.io/controller-uid,batch.kubernetes.io/job-name,controller-uid,job-name,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: render-6fb4ccc745, work.karmada.io/namespace: karmada-es-member1}
        labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render, karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 1cd8f557-02e0-4cd9-98c9-afdc2893529d}
        name: render
        namespace: work
      spec:
        backoffLimit: 6
        completionMode: NonIndexed
        completions: 2
        manualSelector: false
        parallelism: 1
        podReplacementPolicy: TerminatingOrFailed
        selector:
          matchLabels: {}
        suspend: false
        template:
          metadata:
            labels: {app: render}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:48Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:49Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: batch, kind: Job, name: render, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {active: 1, startTime: '2026-01-02T18:06:49Z'}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:45Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: c03c3556-0390-4b79-ac59-b7eff4a89dc8}
  name: settings-6f7cf8c4cf
  namespace: karmada-es-member1
  uid: d6d816bc-8c9c-495c-9dc0-6b336aa5e822
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      data: {mode: fast}
      kind: ConfigMap
      metadata:
        annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 9107f90d-442a-4799-b869-07b60e8ae556, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: settings-6f7cf8c4cf, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: c03c3556-0390-4b79-ac59-b7eff4a89dc8}
        name: settings
        namespace: work
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:45Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: ConfigMap, name: settings, namespace: work, ordinal: 0, resource: '', version: v1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:51Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: a63720ac-1d87-47bd-92b3-fb84e944072f}
  name: train-77bfb94597
  namespace: karmada-es-member1
  uid: 1d68c51c-2fd0-49b4-8f71-e31760f4e488
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 12f64807-d187-4c84-bd5d-c53e955d2d12, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: train-77bfb94597, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: a63720ac-1d87-47bd-92b3-fb84e944072f}
        name: train
        namespace: work
      spec:
        tasks:
        - name: w
          replicas: 2
          template:
            metadata:
              labels: {app: train}
            spec:
              containers:
              - envFrom:
                - configMapRef: {name: settings}
                image: reg.test/app:1
                name: app
                resources:
                  requests: {cpu: 100m}
              restartPolicy: Never
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:51Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:51Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Unhealthy
    identifier: {group: batch.volcano.sh, kind: Job, name: train, namespace: work, ordinal: 0, resource: '', version: v1alpha1}
    status: {}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:42Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: ee1c1e98-6c1e-434b-9877-27f6806f429a}
  name: web-5455485f85
  namespace: karmada-es-member1
  uid: 69069542-b129-434f-b46d-c5f020f61f9f
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: ee1c1e98-6c1e-434b-9877-27f6806f429a}
        name: web
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 2
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: web}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:42Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:42Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: web, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 2, generation: 1, observedGeneration: 1, readyReplicas: 2, replicas: 2, resourceTemplateGeneration: 2, updatedReplicas: 2}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:47Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 991fc577-26e7-42b7-84f9-0cb526184563}
  name: web-58dcc85c5c
  namespace: karmada-es-member1
  uid: 9653e1aa-cae9-46d3-8650-7318aec3a722
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: Service
      metadata:
        annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-58dcc85c5c, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 991fc577-26e7-42b7-84f9-0cb526184563}
        name: web
        namespace: work
      spec:
        internalTrafficPolicy: Cluster
        ipFamilies: [IPv4]
        ipFamilyPolicy: SingleStack
        ports:
        - {port: 80, protocol: TCP, targetPort: 80}
        selector: {app: web}
        sessionAffinity: None
        type: ClusterIP
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:47Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:48Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: Service, name: web, namespace: work, ordinal: 0, resource: '', version: v1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  creationTimestamp: '2026-01-02T18:06:40Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {work.karmada.io/permanent-id: caa0b318-01e8-45a8-b93d-d94d8cd03e2e}
  name: work-77599f9f8b
  namespace: karmada-es-member1
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: Namespace, name: work, uid: cd9266bd-580e-4c1b-add7-4440a9bb6669}
  uid: 3469f3b2-4304-43cd-9017-5949663aad04
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations: {resourcetemplate.karmada.io/managed-annotations: 'resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,kubernetes.io/metadata.name,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: cd9266bd-580e-4c1b-add7-4440a9bb6669, work.karmada.io/name: work-77599f9f8b, work.karmada.io/namespace: karmada-es-member1}
        labels: {karmada.io/managed: 'true', kubernetes.io/metadata.name: work, work.karmada.io/permanent-id: caa0b318-01e8-45a8-b93d-d94d8cd03e2e}
        name: work
      spec:
        finalizers: [kubernetes]
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:40Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:41Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: Namespace, name: work, ordinal: 0, resource: '', version: v1}
    status: {phase: Active}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:43Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: fae8b729-61bb-42f5-a411-01242366c33a}
  name: api-54bf9c6547
  namespace: karmada-es-member2
  uid: 64692fdd-0ff9-486a-9dfc-ed1463fccb40
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: fae8b729-61bb-42f5-a411-01242366c33a}
        name: api
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: api}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            labels: {app: api}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:43Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:44Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: api, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:46Z'
  finalizers: [karmada.io/execution-controller]
  generation: 2
  labels: {resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: f3607824-f553-41b1-8e33-33bf2c879220}
  name: cache-546c6fcd77
  namespace: karmada-es-member2
  uid: f55b812d-3b46-4f2c-b1e8-cf3338099886
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: f3607824-f553-41b1-8e33-33bf2c879220}
        name: cache
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: cache}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            annotations: {sandbox.fairlead.dev/unready: 'true'}
            labels: {app: cache}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: cache, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 1, generation: 2, observedGeneration: 2, readyReplicas: 1, replicas: 2, resourceTemplateGeneration: 3, unavailableReplicas: 1, updatedReplicas: 1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:49Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 89480723-6f77-4e28-b021-c99683443621}
  name: render-6fb4ccc745
  namespace: karmada-es-member2
  uid: 1c1d4b87-94f9-4682-9ca5-8f80f2be864d
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: batch/v1
      kind: Job
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'app,batch.kubernetes.io/controller-uid,batch.kubernetes.io/job-name,controller-uid,job-name,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: render-6fb4ccc745, work.karmada.io/namespace: karmada-es-member2}
        labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render, karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 89480723-6f77-4e28-b021-c99683443621}
        name: render
        namespace: work
      spec:
        backoffLimit: 6
        completionMode: NonIndexed
        completions: 2
        manualSelector: false
        parallelism: 1
        podReplacementPolicy: TerminatingOrFailed
        selector:
          matchLabels: {}
        suspend: false
        template:
          metadata:
            labels: {app: render}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: reg.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:49Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:50Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: batch, kind: Job, name: render, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {active: 1, startTime: '2026-01-02T18:06:50Z'}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:45Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: cd56cd63-1ca9-4caf-b19d-38728b31ccaa}
  name: settings-6f7cf8c4cf
  namespace: karmada-es-member2
  uid: 9e333707-9f8f-41d2-9ebb-eba2b0f2849f
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      data: {mode: fast}
      kind: ConfigMap
      metadata:
        annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 9107f90d-442a-4799-b869-07b60e8ae556, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: settings-6f7cf8c4cf, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: cd56cd63-1ca9-4caf-b19d-38728b31ccaa}
        name: settings
        namespace: work
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:46Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: ConfigMap, name: settings, namespace: work, ordinal: 0, resource: '', version: v1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:51Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: 5c2ce44f-f1d0-42df-9f78-6ae73576549d}
  name: train-77bfb94597
  namespace: karmada-es-member2
  uid: 210192e5-a957-44d9-a40d-865479b57859
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 12f64807-d187-4c84-bd5d-c53e955d2d12, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: train-77bfb94597, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: 5c2ce44f-f1d0-42df-9f78-6ae73576549d}
        name: train
        namespace: work
      spec:
        tasks:
        - name: w
          replicas: 2
          template:
            metadata:
              labels: {app: train}
            spec:
              containers:
              - envFrom:
                - configMapRef: {name: settings}
                image: reg.test/app:1
                name: app
                resources:
                  requests: {cpu: 100m}
              restartPolicy: Never
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:51Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:52Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Unhealthy
    identifier: {group: batch.volcano.sh, kind: Job, name: train, namespace: work, ordinal: 0, resource: '', version: v1alpha1}
    status: {}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {policy.karmada.io/applied-overrides: '[{"policyName":"mirror","overriders":{"imageOverrider":[{"component":"Registry","operator":"replace","value":"mirror.test"}]}}]', resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:42Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: 3b2a7efb-4c86-46bf-aee2-f126453bb06a}
  name: web-5455485f85
  namespace: karmada-es-member2
  uid: b9db18b2-afb9-45bc-a366-afd6bfd19265
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: 3b2a7efb-4c86-46bf-aee2-f126453bb06a}
        name: web
        namespace: work
      spec:
        progressDeadlineSeconds: 600
        replicas: 1
        revisionHistoryLimit: 10
        selector:
          matchLabels: {app: web}
        strategy:
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
          type: RollingUpdate
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - envFrom:
              - configMapRef: {name: settings}
              image: mirror.test/app:1
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests: {cpu: 100m}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:42Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:43Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {group: apps, kind: Deployment, name: web, namespace: work, ordinal: 0, resource: '', version: v1}
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, resourceTemplateGeneration: 2, updatedReplicas: 1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-01-02T18:06:47Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 0064ec6f-b6ee-47d6-90e0-87e66ff06be4}
  name: web-58dcc85c5c
  namespace: karmada-es-member2
  uid: 94a9ff10-5cbd-4d63-a386-0c02dab55663
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: Service
      metadata:
        annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-58dcc85c5c, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 0064ec6f-b6ee-47d6-90e0-87e66ff06be4}
        name: web
        namespace: work
      spec:
        internalTrafficPolicy: Cluster
        ipFamilies: [IPv4]
        ipFamilyPolicy: SingleStack
        ports:
        - {port: 80, protocol: TCP, targetPort: 80}
        selector: {app: web}
        sessionAffinity: None
        type: ClusterIP
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:48Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:49Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: Service, name: web, namespace: work, ordinal: 0, resource: '', version: v1}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  creationTimestamp: '2026-01-02T18:06:40Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {work.karmada.io/permanent-id: 1cd23919-8e12-46a8-aa8c-22453b2ca2fa}
  name: work-77599f9f8b
  namespace: karmada-es-member2
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: Namespace, name: work, uid: cd9266bd-580e-4c1b-add7-4440a9bb6669}
  uid: ad6968e8-c480-44cc-9189-6b72bd7e7064
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: Namespace
      metadata:
        annotations: {resourcetemplate.karmada.io/managed-annotations: 'resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,kubernetes.io/metadata.name,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: cd9266bd-580e-4c1b-add7-4440a9bb6669, work.karmada.io/name: work-77599f9f8b, work.karmada.io/namespace: karmada-es-member2}
        labels: {karmada.io/managed: 'true', kubernetes.io/metadata.name: work, work.karmada.io/permanent-id: 1cd23919-8e12-46a8-aa8c-22453b2ca2fa}
        name: work
      spec:
        finalizers: [kubernetes]
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:40Z', message: '', reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-01-02T18:06:41Z', message: '', reason: AppliedSuccessful, status: 'True', type: Applied}
  manifestStatuses:
  - health: Healthy
    identifier: {kind: Namespace, name: work, ordinal: 0, resource: '', version: v1}
    status: {phase: Active}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-01-02T18:06:36Z'
  finalizers: [karmada.io/cluster-controller]
  generation: 3
  name: member1
  uid: a23eb972-5cae-4ce3-b42e-3fe0c8fb85e7
spec:
  apiEndpoint: https://member1.test
  resourceModels:
  - grade: 0
    ranges:
    - {max: '1', min: '0', name: cpu}
    - {max: 4Gi, min: '0', name: memory}
  - grade: 1
    ranges:
    - {max: '2', min: '1', name: cpu}
    - {max: 16Gi, min: 4Gi, name: memory}
  - grade: 2
    ranges:
    - {max: '4', min: '2', name: cpu}
    - {max: 32Gi, min: 16Gi, name: memory}
  - grade: 3
    ranges:
    - {max: '8', min: '4', name: cpu}
    - {max: 64Gi, min: 32Gi, name: memory}
  - grade: 4
    ranges:
    - {max: '16', min: '8', name: cpu}
    - {max: 128Gi, min: 64Gi, name: memory}
  - grade: 5
    ranges:
    - {max: '32', min: '16', name: cpu}
    - {max: 256Gi, min: 128Gi, name: memory}
  - grade: 6
    ranges:
    - {max: '64', min: '32', name: cpu}
    - {max: 512Gi, min: 256Gi, name: memory}
  - grade: 7
    ranges:
    - {max: '128', min: '64', name: cpu}
    - {max: 1Ti, min: 512Gi, name: memory}
  - grade: 8
    ranges:
    - {max: '9223372036854775807', min: '128', name: cpu}
    - {max: '9223372036854775807', min: 1Ti, name: memory}
  secretRef: {name: member1, namespace: karmada-cluster}
  syncMode: Push
status:
  apiEnablements:
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: batch.volcano.sh/v1alpha1
    resources:
    - {kind: Job, name: jobs}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:39Z', message: '', reason: Complete, status: 'True', type: CompleteAPIEnablements}
  - {lastTransitionTime: '2026-01-02T18:06:39Z', message: '', reason: ClusterReady, status: 'True', type: Ready}
  kubernetesVersion: v1.37.2
  nodeSummary: {readyNum: 1, totalNum: 1}
  resourceSummary:
    allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
    allocatableModelings:
    - {count: 0, grade: 0}
    - {count: 0, grade: 1}
    - {count: 0, grade: 2}
    - {count: 0, grade: 3}
    - {count: 0, grade: 4}
    - {count: 0, grade: 5}
    - {count: 1, grade: 6}
    - {count: 0, grade: 7}
    - {count: 0, grade: 8}
    allocated: {cpu: 600m, pods: '10'}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-01-02T18:06:37Z'
  finalizers: [karmada.io/cluster-controller]
  generation: 3
  name: member2
  uid: fce05a04-21a2-40a4-a729-4da726293347
spec:
  apiEndpoint: https://member2.test
  resourceModels:
  - grade: 0
    ranges:
    - {max: '1', min: '0', name: cpu}
    - {max: 4Gi, min: '0', name: memory}
  - grade: 1
    ranges:
    - {max: '2', min: '1', name: cpu}
    - {max: 16Gi, min: 4Gi, name: memory}
  - grade: 2
    ranges:
    - {max: '4', min: '2', name: cpu}
    - {max: 32Gi, min: 16Gi, name: memory}
  - grade: 3
    ranges:
    - {max: '8', min: '4', name: cpu}
    - {max: 64Gi, min: 32Gi, name: memory}
  - grade: 4
    ranges:
    - {max: '16', min: '8', name: cpu}
    - {max: 128Gi, min: 64Gi, name: memory}
  - grade: 5
    ranges:
    - {max: '32', min: '16', name: cpu}
    - {max: 256Gi, min: 128Gi, name: memory}
  - grade: 6
    ranges:
    - {max: '64', min: '32', name: cpu}
    - {max: 512Gi, min: 256Gi, name: memory}
  - grade: 7
    ranges:
    - {max: '128', min: '64', name: cpu}
    - {max: 1Ti, min: 512Gi, name: memory}
  - grade: 8
    ranges:
    - {max: '9223372036854775807', min: '128', name: cpu}
    - {max: '9223372036854775807', min: 1Ti, name: memory}
  secretRef: {name: member2, namespace: karmada-cluster}
  syncMode: Push
status:
  apiEnablements:
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: batch.volcano.sh/v1alpha1
    resources:
    - {kind: Job, name: jobs}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:39Z', message: '', reason: Complete, status: 'True', type: CompleteAPIEnablements}
  - {lastTransitionTime: '2026-01-02T18:06:39Z', message: '', reason: ClusterReady, status: 'True', type: Ready}
  kubernetesVersion: v1.37.2
  nodeSummary: {readyNum: 1, totalNum: 1}
  resourceSummary:
    allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
    allocatableModelings:
    - {count: 0, grade: 0}
    - {count: 0, grade: 1}
    - {count: 0, grade: 2}
    - {count: 0, grade: 3}
    - {count: 0, grade: 4}
    - {count: 0, grade: 5}
    - {count: 1, grade: 6}
    - {count: 0, grade: 7}
    - {count: 0, grade: 8}
    allocated: {cpu: 500m, pods: '5'}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-01-02T18:06:27Z'
  labels: {kubernetes.io/metadata.name: karmada-cluster}
  name: karmada-cluster
  uid: e6ad93eb-a6cc-4510-9726-cfcb26010084
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-01-02T18:06:38Z'
  labels: {karmada.io/system: 'true', kubernetes.io/metadata.name: karmada-es-member1}
  name: karmada-es-member1
  uid: 9eb84f69-b8fe-49b0-9180-6dcbcf72317b
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-01-02T18:06:38Z'
  labels: {karmada.io/system: 'true', kubernetes.io/metadata.name: karmada-es-member2}
  name: karmada-es-member2
  uid: 6aeb22dc-deef-4e59-b673-a2126a09bb07
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-01-02T18:06:27Z'
  labels: {kubernetes.io/metadata.name: karmada-system}
  name: karmada-system
  uid: c8a98a72-0c2d-4493-b80b-4ce35e100ef6
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-01-02T18:06:40Z'
  labels: {kubernetes.io/metadata.name: work}
  name: work
  uid: cd9266bd-580e-4c1b-add7-4440a9bb6669
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
data: {caBundle: eA==, token: eA==}
kind: Secret
metadata:
  creationTimestamp: '2026-01-02T18:06:36Z'
  name: member1
  namespace: karmada-cluster
  ownerReferences:
  - {apiVersion: cluster.karmada.io/v1alpha1, controller: true, kind: Cluster, name: member1, uid: a23eb972-5cae-4ce3-b42e-3fe0c8fb85e7}
  uid: 92e42548-aa2f-4b3e-b1ea-fa7f18ea91ca
type: Opaque
---
apiVersion: v1
data: {caBundle: eA==, token: eA==}
kind: Secret
metadata:
  creationTimestamp: '2026-01-02T18:06:37Z'
  name: member2
  namespace: karmada-cluster
  ownerReferences:
  - {apiVersion: cluster.karmada.io/v1alpha1, controller: true, kind: Cluster, name: member2, uid: fce05a04-21a2-40a4-a729-4da726293347}
  uid: f6785628-e6ec-4228-a90f-7fd27e2021b5
type: Opaque
