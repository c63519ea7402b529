# What Karmada 1.18.2 sent to member1 from karmada-hub.yaml, and the pods that came of it.
apiVersion: v1
kind: Node
metadata:
  annotations: {sandbox.fairlead.dev/simulated: 'true'}
  creationTimestamp: '2026-01-02T18:06:24Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-00, kubernetes.io/os: linux, sandbox.fairlead.dev/rack: rack-0, topology.kubernetes.io/zone: zone-a}
  name: node-00
  uid: a8652c61-bd5d-4148-b573-a5c280ce3459
spec: {}
status:
  addresses:
  - {address: 10.7.80.25, type: InternalIP}
  - {address: node-00, type: Hostname}
  allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  capacity: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-01-02T18:06:24Z', lastTransitionTime: '2026-01-02T18:06:24Z', reason: KubeletReady, status: 'True', type: Ready}
  daemonEndpoints:
    kubeletEndpoint: {Port: 0}
  nodeInfo: {architecture: amd64, bootID: '', containerRuntimeVersion: 'simulated://1', kernelVersion: '', kubeProxyVersion: '', kubeletVersion: v1.37.2, machineID: '', operatingSystem: linux, osImage: '', systemUUID: ''}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {resourcetemplate.karmada.io/managed-annotations: 'resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,kubernetes.io/metadata.name,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: cd9266bd-580e-4c1b-add7-4440a9bb6669, work.karmada.io/name: work-77599f9f8b, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:41Z'
  labels: {karmada.io/managed: 'true', kubernetes.io/metadata.name: work, work.karmada.io/permanent-id: caa0b318-01e8-45a8-b93d-d94d8cd03e2e}
  name: work
  uid: 772238ee-66c6-481e-920f-302222ef4602
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 399fdfde-dbff-4587-b463-52795e97be3a, resourcebinding.karmada.io/permanent-id: 40decdda-d812-4f25-8bba-bfd936199815, work.karmada.io/permanent-id: 9f8b977d-fc05-4649-9080-680f07826cce}
  name: api
  namespace: work
  uid: 9ad7ac56-fb00-4b4b-bd0e-ccedda6f4d92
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
  annotations: {deployment.kubernetes.io/revision: '2', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:47Z'
  generation: 2
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 0e98dd44-c9a2-4653-b7f1-e41c431d67fd, work.karmada.io/permanent-id: d197e63a-1412-45dc-b3da-5fca2cd34783}
  name: cache
  namespace: work
  uid: 7cbddcc5-9bee-4f67-965f-d2c190ac5f20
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
  - {lastTransitionTime: '2026-01-02T18:06:48Z', lastUpdateTime: '2026-01-02T18:06:48Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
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
  annotations: {deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:42Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 985b3b2e-5aad-4477-a085-cc6b1233bc65, work.karmada.io/permanent-id: ee1c1e98-6c1e-434b-9877-27f6806f429a}
  name: web
  namespace: work
  uid: 0dab85d8-2760-4cac-ade3-922c67edf452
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
  availableReplicas: 2
  conditions:
  - {lastTransitionTime: '2026-01-02T18:06:43Z', lastUpdateTime: '2026-01-02T18:06:43Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T18:06:42Z', lastUpdateTime: '2026-01-02T18:06:43Z', message: ReplicaSet "web-5b7f49b977" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  terminatingReplicas: 0
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: room, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 4f6d3c07-b61d-4886-a40b-3ed95b3a7f5d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: api-54bf9c6547, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:43Z'
  generation: 1
  labels: {app: api, pod-template-hash: c6767b9d7}
  name: api-c6767b9d7
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: api, uid: 9ad7ac56-fb00-4b4b-bd0e-ccedda6f4d92}
  uid: 6b5c69cf-a649-4da1-bcb3-35a7f0ad6938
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
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:47Z'
  generation: 1
  labels: {app: cache, pod-template-hash: 794b76dfcc}
  name: cache-794b76dfcc
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: cache, uid: 7cbddcc5-9bee-4f67-965f-d2c190ac5f20}
  uid: 6836cf78-f064-405d-9414-956a01cb2bee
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
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '2', propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: cache-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '3', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: c6a2ee8d-72ac-407a-9aa3-1cbce160909b, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: cache-546c6fcd77, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:52Z'
  generation: 1
  labels: {app: cache, pod-template-hash: 86688fd7f}
  name: cache-86688fd7f
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: cache, uid: 7cbddcc5-9bee-4f67-965f-d2c190ac5f20}
  uid: 143cf259-ee26-49cd-a1e2-6ba4dac3559a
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
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1', propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '2', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 76ad5030-25e0-48f2-b7a3-6bb2bb8ad52f, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-5455485f85, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:42Z'
  generation: 1
  labels: {app: web, pod-template-hash: 5b7f49b977}
  name: web-5b7f49b977
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 0dab85d8-2760-4cac-ade3-922c67edf452}
  uid: 453e5dc1-ec30-4ab0-9761-2096334f22e5
spec:
  replicas: 2
  selector:
    matchLabels: {app: web, pod-template-hash: 5b7f49b977}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 5b7f49b977}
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
status: {availableReplicas: 2, fullyLabeledReplicas: 2, observedGeneration: 1, readyReplicas: 2, replicas: 2, terminatingReplicas: 0}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:44Z'
  generateName: api-c6767b9d7-
  generation: 1
  labels: {app: api, pod-template-hash: c6767b9d7, topology.kubernetes.io/zone: zone-a}
  name: api-c6767b9d7-8cqmw
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: api-c6767b9d7, uid: 6b5c69cf-a649-4da1-bcb3-35a7f0ad6938}
  uid: beec4160-014c-45b5-91da-e7c53c588a6f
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-b65jq, readOnly: true}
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
  - name: kube-api-access-b65jq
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:44Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:44Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:44Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:44Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:44Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://beec4160-014c-45b5-91da-e7c53c588a6f-app-1798913204421468584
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
      running: {startedAt: '2026-01-02T18:06:44Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.7
  podIPs:
  - {ip: 10.128.0.7}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:44Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:47Z'
  generateName: cache-794b76dfcc-
  generation: 1
  labels: {app: cache, pod-template-hash: 794b76dfcc, topology.kubernetes.io/zone: zone-a}
  name: cache-794b76dfcc-f2kl9
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: cache-794b76dfcc, uid: 6836cf78-f064-405d-9414-956a01cb2bee}
  uid: cf446abc-8ea3-4a93-8e52-bb15f8697040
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-hpdkp, readOnly: true}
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
  - name: kube-api-access-hpdkp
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:48Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:48Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:48Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:48Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:48Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://cf446abc-8ea3-4a93-8e52-bb15f8697040-app-1798913208227234446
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
      running: {startedAt: '2026-01-02T18:06:48Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.8
  podIPs:
  - {ip: 10.128.0.8}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:48Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {sandbox.fairlead.dev/unready: 'true'}
  creationTimestamp: '2026-01-02T18:06:52Z'
  generateName: cache-86688fd7f-
  generation: 1
  labels: {app: cache, pod-template-hash: 86688fd7f, topology.kubernetes.io/zone: zone-a}
  name: cache-86688fd7f-ccgk2
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: cache-86688fd7f, uid: 143cf259-ee26-49cd-a1e2-6ba4dac3559a}
  uid: dc2ab127-7d56-4c13-8fe0-621557592f9b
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-ljq98, readOnly: true}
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
  - name: kube-api-access-ljq98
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:53Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:53Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:53Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:53Z', message: 'waiting for [app]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:53Z', message: 'waiting for [app]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://dc2ab127-7d56-4c13-8fe0-621557592f9b-app-1798913213179774115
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
      running: {startedAt: '2026-01-02T18:06:53Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.10
  podIPs:
  - {ip: 10.128.0.10}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:53Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:49Z'
  finalizers: [batch.kubernetes.io/job-tracking]
  generateName: render-
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 019825a7-053f-4e2f-b4e6-f99343561c37, batch.kubernetes.io/job-name: render, controller-uid: 019825a7-053f-4e2f-b4e6-f99343561c37, job-name: render, topology.kubernetes.io/zone: zone-a}
  name: render-bsjg6
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 019825a7-053f-4e2f-b4e6-f99343561c37}
  uid: 51c1c9d3-fcb8-44d7-a645-f17f99812097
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vlt8g, readOnly: true}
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
  - name: kube-api-access-vlt8g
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:49Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:49Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:49Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:49Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T18:06:49Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://51c1c9d3-fcb8-44d7-a645-f17f99812097-app-1798913209916303517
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
      running: {startedAt: '2026-01-02T18:06:49Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.9
  podIPs:
  - {ip: 10.128.0.9}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:49Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:42Z'
  generateName: web-5b7f49b977-
  generation: 1
  labels: {app: web, pod-template-hash: 5b7f49b977, topology.kubernetes.io/zone: zone-a}
  name: web-5b7f49b977-g8gml
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5b7f49b977, uid: 453e5dc1-ec30-4ab0-9761-2096334f22e5}
  uid: 32014059-b0bd-47e4-9de6-202493c0bac5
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bsncq, readOnly: true}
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
  - name: kube-api-access-bsncq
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
    containerID: simulated://32014059-b0bd-47e4-9de6-202493c0bac5-app-1798913203337356626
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
      running: {startedAt: '2026-01-02T18:06:43Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.6
  podIPs:
  - {ip: 10.128.0.6}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:43Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T18:06:42Z'
  generateName: web-5b7f49b977-
  generation: 1
  labels: {app: web, pod-template-hash: 5b7f49b977, topology.kubernetes.io/zone: zone-a}
  name: web-5b7f49b977-z4ktd
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5b7f49b977, uid: 453e5dc1-ec30-4ab0-9761-2096334f22e5}
  uid: 77edf0bf-8024-486c-9962-15fdb14447f5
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
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-v25l9, readOnly: true}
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
  - name: kube-api-access-v25l9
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
    containerID: simulated://77edf0bf-8024-486c-9962-15fdb14447f5-app-1798913203336923886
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
      running: {startedAt: '2026-01-02T18:06:43Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.5
  podIPs:
  - {ip: 10.128.0.5}
  qosClass: Burstable
  startTime: '2026-01-02T18:06:43Z'
---
apiVersion: v1
data: {mode: fast}
kind: ConfigMap
metadata:
  annotations: {resourcebinding.karmada.io/name: settings-configmap, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 9107f90d-442a-4799-b869-07b60e8ae556, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: settings-6f7cf8c4cf, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:46Z'
  labels: {karmada.io/managed: 'true', resourcebinding.karmada.io/permanent-id: 4b42ea76-4e11-4215-ab26-c862b199ba55, work.karmada.io/permanent-id: c03c3556-0390-4b79-ac59-b7eff4a89dc8}
  name: settings
  namespace: work
  uid: e3cfa319-4f14-427a-961f-bded702a3f28
---
apiVersion: v1
kind: Service
metadata:
  annotations: {propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: web-service, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 55c8c58d-c6bc-4f3b-9ddf-ef845801cf3d, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: web-58dcc85c5c, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:48Z'
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 439dca55-5e37-4b64-9f55-857ab7cb19dc, resourcebinding.karmada.io/permanent-id: 38dad412-d9af-4be8-97be-5b6a8ec96cc0, work.karmada.io/permanent-id: 991fc577-26e7-42b7-84f9-0cb526184563}
  name: web
  namespace: work
  uid: 813d30ff-8b03-4e8d-89a1-044f70d65b31
spec:
  clusterIP: 10.96.84.244
  clusterIPs: [10.96.84.244]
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
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: render-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'app,batch.kubernetes.io/controller-uid,batch.kubernetes.io/job-name,controller-uid,job-name,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: render-6fb4ccc745, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:49Z'
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, batch.kubernetes.io/job-name: render, controller-uid: 576df060-8ac1-495f-9d3b-066a8a4621d8, job-name: render, karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 0d973a0b-8ca2-4c69-96f1-e768c3d41b72, work.karmada.io/permanent-id: 1cd8f557-02e0-4cd9-98c9-afdc2893529d}
  name: render
  namespace: work
  uid: 019825a7-053f-4e2f-b4e6-f99343561c37
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 019825a7-053f-4e2f-b4e6-f99343561c37}
  suspend: false
  template:
    metadata:
      labels: {app: render, batch.kubernetes.io/controller-uid: 019825a7-053f-4e2f-b4e6-f99343561c37, batch.kubernetes.io/job-name: render, controller-uid: 019825a7-053f-4e2f-b4e6-f99343561c37, job-name: render}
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
  startTime: '2026-01-02T18:06:49Z'
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  annotations: {propagationpolicy.karmada.io/name: even, propagationpolicy.karmada.io/namespace: work, resourcebinding.karmada.io/name: train-job, resourcebinding.karmada.io/namespace: work, resourcetemplate.karmada.io/generation: '1', resourcetemplate.karmada.io/managed-annotations: 'propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace', resourcetemplate.karmada.io/managed-labels: 'karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,work.karmada.io/permanent-id', resourcetemplate.karmada.io/uid: 12f64807-d187-4c84-bd5d-c53e955d2d12, work.karmada.io/conflict-resolution: abort, work.karmada.io/name: train-77bfb94597, work.karmada.io/namespace: karmada-es-member1}
  creationTimestamp: '2026-01-02T18:06:51Z'
  generation: 1
  labels: {karmada.io/managed: 'true', propagationpolicy.karmada.io/permanent-id: 30f32d32-bfbd-41f3-9bac-178611479cfd, resourcebinding.karmada.io/permanent-id: 97a765db-61b9-4975-ac85-91ec074942b5, work.karmada.io/permanent-id: a63720ac-1d87-47bd-92b3-fb84e944072f}
  name: train
  namespace: work
  uid: e940057d-a150-4b2d-ab1c-fc04c419e184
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
