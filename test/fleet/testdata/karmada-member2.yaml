# What Karmada 1.18.2 sent to member2 from karmada-hub.yaml, and the pods that came of it.
apiVersion: v1
kind: Node
metadata:
  annotations: {sandbox.fairlead.dev/simulated: 'true'}
  creationTimestamp: '2026-01-02T18:06:25Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-00, kubernetes.io/os: linux, sandbox.fairlead.dev/rack: rack-0, topology.kubernetes.io/zone: zone-a}
  name: node-00
  uid: c93449dd-4b0d-493f-80e0-fcd0b57583de
spec: {}
status:
  addresses:
  - {address: 10.7.80.25, type: InternalIP}
  - {address: node-00, type: Hostname}
  allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  capacity: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-01-02T18:06:25Z', lastTransitionTime: '2026-01-02T18:06:25Z', reason: KubeletReady, status: 'True', type: Ready}
  daemonEndpoints:
    kubeletEndpoint: {Port: 0}
  nodeInfo: {architecture: amd64, bootID: '', containerRuntimeVersion: 'simulated://1', kernelVersion: '', kubeProxyVersion: '', kubeletVersion: v1.37.2, machineID: '', operatingSystem: linux, osImage: '', systemUUID: ''}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {resourcetemplate.karmada.io/managed-annotations: 'resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,kubernetes.io/metadata.name,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: cd9266bd-580e-4c1b-add7-4440a9bb6669, work.karmada.io/name: work-77599f9f8b, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:40Z'
  labels: {karmada.io/managed: 'true', kubernetes.io/metadata.name: work, work.karmada.io/permanent-id: 1cd23919-8e12-46a8-aa8c-22453b2ca2fa}
  name: work
  uid: a6229893-6978-465b-b72c-b24638fedca9
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:44Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: fae8b729-61bb-42f5-a411-01242366c33a}
  name: api
  namespace: work
  uid: 010de35f-d755-46a6-b8fb-29f827dbe066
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
  availableReplicas: 1
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:45Z', lastUpdateTime: '2026-01-02T18:06:45Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T18:06:44Z', lastUpdateTime: '2026-01-02T18:06:45Z', message: ReplicaSet "api-c6767b9d7" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '2', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:46Z'
  generation: 2
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: f3607824-f553-41b1-8e33-33bf2c879220}
  name: cache
  namespace: work
  uid: e2b4b225-6c4a-48e7-8cb8-6197806d6225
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
  availableReplicas: 1
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:47Z', lastUpdateTime: '2026-01-02T18:06:47Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T18:06:47Z', lastUpdateTime: '2026-01-02T18:06:53Z', message: ReplicaSet "cache-86688fd7f" is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
  observedGeneration: 2
  readyReplicas: 1
  replicas: 2
  terminatingReplicas: 0
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: 3b2a7efb-4c86-46bf-aee2-f126453bb06a}
  name: web
  namespace: work
  uid: 68a205b2-6dd9-4e27-9964-06e1be4ecfc0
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
  availableReplicas: 1
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:44Z', lastUpdateTime: '2026-01-02T18:06:44Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T18:06:43Z', lastUpdateTime: '2026-01-02T18:06:44Z', message: ReplicaSet "web-548bff4866" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:44Z'
  generation: 1
  labels: {app: api, pod-template-hash: c6767b9d7}
  name: api-c6767b9d7
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: api, uid: 010de35f-d755-46a6-b8fb-29f827dbe066}
  uid: f0290403-cc21-4cfa-95a6-89a1b792c81f
spec:
  replicas: 1
  selector:
    matchLabels: {app: api, pod-template-hash: c6767b9d7}
  template:
    metadata:
      labels: {app: api, pod-template-hash: c6767b9d7}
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
status: {availableReplicas: 1, fullyLabeledReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, terminatingReplicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:47Z'
  generation: 1
  labels: {app: cache, pod-template-hash: 794b76dfcc}
  name: cache-794b76dfcc
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: cache, uid: e2b4b225-6c4a-48e7-8cb8-6197806d6225}
  uid: 1b98d250-e60e-484b-9674-5a43d592c9ca
spec:
  replicas: 1
  selector:
    matchLabels: {app: cache, pod-template-hash: 794b76dfcc}
  template:
    metadata:
      labels: {app: cache, pod-template-hash: 794b76dfcc}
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
status: {availableReplicas: 1, fullyLabeledReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, terminatingReplicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '2', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:52Z'
  generation: 1
  labels: {app: cache, pod-template-hash: 86688fd7f}
  name: cache-86688fd7f
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: cache, uid: e2b4b225-6c4a-48e7-8cb8-6197806d6225}
  uid: e3daab0c-4b92-40a0-9e3f-52891cf31d37
spec:
  replicas: 1
  selector:
    matchLabels: {app: cache, pod-template-hash: 86688fd7f}
  template:
    metadata:
      annotations: {sandbox.fairlead.dev/unready: 'true'}
      labels: {app: cache, pod-template-hash: 86688fd7f}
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
status: {fullyLabeledReplicas: 1, observedGeneration: 1, replicas: 1, terminatingReplicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {app: web, pod-template-hash: 548bff4866}
  name: web-548bff4866
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 68a205b2-6dd9-4e27-9964-06e1be4ecfc0}
  uid: 22abe769-7732-4292-917d-316fd021ca79
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 548bff4866}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 548bff4866}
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
status: {availableReplicas: 1, fullyLabeledReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, terminatingReplicas: 0}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:44Z'
  generateName: api-c6767b9d7-
  generation: 1
  labels: {app: api, pod-template-hash: c6767b9d7, topology.kubernetes.io/zone: zone-a}
  name: api-c6767b9d7-9rr4p
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: api-c6767b9d7, uid: f0290403-cc21-4cfa-95a6-89a1b792c81f}
  uid: f1f70090-603c-4ce4-9fe3-271a7e195808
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
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-lp5c6, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-lp5c6
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:45Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:45Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:45Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:45Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:45Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://f1f70090-603c-4ce4-9fe3-271a7e195808-app-1798913205473484344
    image: reg.test/app:1
    imageID: sha256:a0c32b33fdeb108f004e5290194683dc8f45ca40aeca24eabb80f944fb6490c0
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T18:06:45Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.2
  podIPs:
  - {ip: 10.128.0.2}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:45Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:47Z'
  generateName: cache-794b76dfcc-
  generation: 1
  labels: {app: cache, pod-template-hash: 794b76dfcc, topology.kubernetes.io/zone: zone-a}
  name: cache-794b76dfcc-lwhnl
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: cache-794b76dfcc, uid: 1b98d250-e60e-484b-9674-5a43d592c9ca}
  uid: 77e26350-10d8-4b43-8f94-014893e2955e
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
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-5f2lg, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-5f2lg
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:47Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:47Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:47Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:47Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:47Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://77e26350-10d8-4b43-8f94-014893e2955e-app-1798913207397963435
    image: reg.test/app:1
    imageID: sha256:a0c32b33fdeb108f004e5290194683dc8f45ca40aeca24eabb80f944fb6490c0
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T18:06:47Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.3
  podIPs:
  - {ip: 10.128.0.3}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:47Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {sandbox.fairlead.dev/unready: 'true'}
  creationTimestamp: '2026-01-02T18:06:52Z'
  generateName: cache-86688fd7f-
  generation: 1
  labels: {app: cache, pod-template-hash: 86688fd7f, topology.kubernetes.io/zone: zone-a}
  name: cache-86688fd7f-m694g
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: cache-86688fd7f, uid: e3daab0c-4b92-40a0-9e3f-52891cf31d37}
  uid: e6fb70ca-0dc4-435a-81a5-ee3cf611cc2e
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
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vkr8r, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-vkr8r
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:52Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:52Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:52Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:52Z', message: 'waiting for [app]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:52Z', message: 'waiting for [app]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://e6fb70ca-0dc4-435a-81a5-ee3cf611cc2e-app-1798913212943915977
    image: reg.test/app:1
    imageID: sha256:a0c32b33fdeb108f004e5290194683dc8f45ca40aeca24eabb80f944fb6490c0
    lastState: {}
    name: app
    ready: false
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T18:06:52Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.5
  podIPs:
  - {ip: 10.128.0.5}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:52Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:50Z'
  finalizers: [batch.kubernetes.io/job-tracking]
  generateName: render-
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 85823ad1-4004-46c5-894c-a059ef72f573, batch.kubernetes.io/job-name: render, controller-uid: 85823ad1-4004-46c5-894c-a059ef72f573, job-name: render, topology.kubernetes.io/zone: zone-a}
  name: render-2vrhj
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 85823ad1-4004-46c5-894c-a059ef72f573}
  uid: 0b867029-e490-4364-9036-b1e520defb32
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
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-9rll9, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-9rll9
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:50Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:50Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:50Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:50Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:50Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://0b867029-e490-4364-9036-b1e520defb32-app-1798913210798117252
    image: reg.test/app:1
    imageID: sha256:a0c32b33fdeb108f004e5290194683dc8f45ca40aeca24eabb80f944fb6490c0
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T18:06:50Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.4
  podIPs:
  - {ip: 10.128.0.4}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:50Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:43Z'
  generateName: web-548bff4866-
  generation: 1
  labels: {app: web, pod-template-hash: 548bff4866, topology.kubernetes.io/zone: zone-a}
  name: web-548bff4866-cc58x
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-548bff4866, uid: 22abe769-7732-4292-917d-316fd021ca79}
  uid: de75d7ec-cf74-43fc-8a39-80cf42d6cf05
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
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-kss7p, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-kss7p
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:43Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:43Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:43Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:43Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:43Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://de75d7ec-cf74-43fc-8a39-80cf42d6cf05-app-1798913203832328852
    image: mirror.test/app:1
    imageID: sha256:561cddc919bcc4f10be3cb27cea31fe47526a1e0d3bcfb196e76bfc5eb5adbad
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T18:06:43Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.1
  podIPs:
  - {ip: 10.128.0.1}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:43Z'
---
apiVersion: v1
data: {mode: fast}
kind: ConfigMap
metadata:
  annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 9107f90d-442a-4799-b869-07b60e8ae556, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: settings-6f7cf8c4cf, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:46Z'
  labels: {karmada.io/managed: 'true', resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: cd56cd63-1ca9-4caf-b19d-38728b31ccaa}
  name: settings
  namespace: work
  uid: 3f23d733-17ee-42ae-970e-b5eb5212d127
---
apiVersion: v1
kind: Service
metadata:
  annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-58dcc85c5c, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:49Z'
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 0064ec6f-b6ee-47d6-90e0-87e66ff06be4}
  name: web
  namespace: work
  uid: bf951772-c5f8-4c47-9c91-33eda3c92b4b
spec:
  clusterIP: 10.96.155.26
  clusterIPs: [10.96.155.26]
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
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'app,batch.kubernetes.io/controller-uid,batch.kubernetes.io/job-name,controller-uid,job-name,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: render-6fb4ccc745, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:50Z'
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render, karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 89480723-6f77-4e28-b021-c99683443621}
  name: render
  namespace: work
  uid: 85823ad1-4004-46c5-894c-a059ef72f573
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 85823ad1-4004-46c5-894c-a059ef72f573}
  suspend: false
  template:
    metadata:
      labels: {app: render, batch.kubernetes.io/controller-uid: 85823ad1-4004-46c5-894c-a059ef72f573, batch.kubernetes.io/job-name: render, controller-uid: 85823ad1-4004-46c5-894c-a059ef72f573, job-name: render}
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
  active: 1
  ready: 1
  startTime: '2026-01-02T18:06:50Z'
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 12f64807-d187-4c84-bd5d-c53e955d2d12, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: train-77bfb94597, work.karmada.io/namespace: karmada-es-member2}
  creationTimestamp: '2026-01-02T18:06:52Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: 5c2ce44f-f1d0-42df-9f78-6ae73576549d}
  name: train
  namespace: work
  uid: a581975b-9166-47fc-9f01-f95b393edd1c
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
