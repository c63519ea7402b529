# Manifests of our own, as OpenKruise 1.9.0, Volcano 1.15.1 and Kueue 0.19.2 left them on simulated nodes.
# web, api, db, probe and logs are in mid-rollout; later and encode are queued; half has one pod that succeeded.
# Dates are moved. Secrets and the upstreams' messages are blanked.
apiVersion: v1
kind: Namespace
metadata:
  labels: {kubernetes.io/metadata.name: work}
  name: work
  uid: work
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  labels: {kubernetes.io/metadata.name: kruise-system}
  name: kruise-system
  uid: kruise-system
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Node
metadata:
  annotations: {sandbox.fairlead.dev/simulated: 'true'}
  creationTimestamp: '2026-01-02T17:23:08Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-00, kubernetes.io/os: linux, sandbox.fairlead.dev/rack: rack-0, topology.kubernetes.io/zone: zone-a}
  name: node-00
  uid: 67e41410-d3a7-43f7-a231-20ec75cb2ca8
spec: {}
status:
  addresses:
  - {address: 10.7.80.25, type: InternalIP}
  - {address: node-00, type: Hostname}
  allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  capacity: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-01-02T17:23:08Z', lastTransitionTime: '2026-01-02T17:23:08Z', reason: KubeletReady, status: 'True', type: Ready}
  daemonEndpoints:
    kubeletEndpoint: {Port: 0}
  nodeInfo: {architecture: amd64, bootID: '', containerRuntimeVersion: 'simulated://1', kernelVersion: '', kubeProxyVersion: '', kubeletVersion: v1.37.2, machineID: '', operatingSystem: linux, osImage: '', systemUUID: ''}
---
apiVersion: v1
kind: Node
metadata:
  annotations: {sandbox.fairlead.dev/simulated: 'true'}
  creationTimestamp: '2026-01-02T17:23:08Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-01, kubernetes.io/os: linux, sandbox.fairlead.dev/rack: rack-0, topology.kubernetes.io/zone: zone-a}
  name: node-01
  uid: 8149b04c-928c-4aa3-9527-2878ff687102
spec: {}
status:
  addresses:
  - {address: 10.0.96.143, type: InternalIP}
  - {address: node-01, type: Hostname}
  allocatable: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  capacity: {cpu: '64', ephemeral-storage: 2Ti, memory: 512Gi, nvidia.com/gpu: '8', pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-01-02T17:23:08Z', lastTransitionTime: '2026-01-02T17:23:08Z', reason: KubeletReady, status: 'True', type: Ready}
  daemonEndpoints:
    kubeletEndpoint: {Port: 0}
  nodeInfo: {architecture: amd64, bootID: '', containerRuntimeVersion: 'simulated://1', kernelVersion: '', kubeProxyVersion: '', kubeletVersion: v1.37.2, machineID: '', operatingSystem: linux, osImage: '', systemUUID: ''}
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:40Z'}
  creationTimestamp: '2026-01-02T17:33:39Z'
  generateName: api-
  generation: 1
  labels: {app: api, apps.kruise.io/cloneset-instance-id: 4vf55, controller-revision-hash: api-59cb657b65, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 59cb657b65, topology.kubernetes.io/zone: zone-a}
  name: api-4vf55
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: api, uid: 6e0bb480-5336-4b89-a697-db3564860759}
  uid: 2e28e8c6-849e-46e2-83ad-b5382f585c1b
spec:
  containers:
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-7n6rt, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-7n6rt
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:40Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://2e28e8c6-849e-46e2-83ad-b5382f585c1b-app-1798911220154715098
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:40Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.57
  podIPs:
  - {ip: 10.128.0.57}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:40Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:37Z'}
  creationTimestamp: '2026-01-02T17:33:36Z'
  generateName: api-
  generation: 1
  labels: {app: api, apps.kruise.io/cloneset-instance-id: fj2ln, controller-revision-hash: api-59cb657b65, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 59cb657b65, topology.kubernetes.io/zone: zone-a}
  name: api-fj2ln
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: api, uid: 6e0bb480-5336-4b89-a697-db3564860759}
  uid: d7025159-f68a-4558-a2d5-786476aaca6c
spec:
  containers:
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-878z4, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-878z4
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:36Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:36Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://d7025159-f68a-4558-a2d5-786476aaca6c-app-1798911217095292870
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:37Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.55
  podIPs:
  - {ip: 10.128.0.55}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:37Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:18Z'}
  creationTimestamp: '2026-01-02T17:33:15Z'
  generateName: api-
  generation: 1
  labels: {app: api, apps.kruise.io/cloneset-instance-id: zt97n, controller-revision-hash: api-f9884f98, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: f9884f98, topology.kubernetes.io/zone: zone-a}
  name: api-zt97n
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: api, uid: 6e0bb480-5336-4b89-a697-db3564860759}
  uid: 1c784877-0d3f-42cc-a94c-d0005903c2c3
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-x48bq, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-x48bq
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:16Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', status: 'True', type: InPlaceUpdateReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://1c784877-0d3f-42cc-a94c-d0005903c2c3-app-1798911199608196048
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:19Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.35
  podIPs:
  - {ip: 10.128.0.35}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:19Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/pod-group-fast-admission: 'true', kueue.x-k8s.io/pod-group-name: statefulset-cache-ddde6, kueue.x-k8s.io/pod-group-pod-index-label: apps.kubernetes.io/pod-index, kueue.x-k8s.io/pod-group-serving: 'true', kueue.x-k8s.io/pod-group-total-count: '2', kueue.x-k8s.io/pod-suspending-parent: statefulset, kueue.x-k8s.io/prebuilt-workload-name: statefulset-cache-ddde6, kueue.x-k8s.io/role-hash: main, kueue.x-k8s.io/workload: statefulset-cache-ddde6}
  creationTimestamp: '2026-01-02T17:33:22Z'
  generateName: cache-
  generation: 2
  labels: {app: cache, apps.kubernetes.io/pod-index: '0', controller-revision-hash: cache-778db57bb6, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/podset: main, kueue.x-k8s.io/queue-name: main, statefulset.kubernetes.io/pod-name: cache-0, topology.kubernetes.io/zone: zone-a}
  name: cache-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: cache, uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a}
  uid: 7ff5c720-ae09-4cf4-a8c2-26d6b5390370
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-ztn9w, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: cache-0
  nodeName: node-01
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
  - name: kube-api-access-ztn9w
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://7ff5c720-ae09-4cf4-a8c2-26d6b5390370-app-1798911212117154388
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:32Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.49
  podIPs:
  - {ip: 10.128.0.49}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:32Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/pod-group-fast-admission: 'true', kueue.x-k8s.io/pod-group-name: statefulset-cache-ddde6, kueue.x-k8s.io/pod-group-pod-index-label: apps.kubernetes.io/pod-index, kueue.x-k8s.io/pod-group-serving: 'true', kueue.x-k8s.io/pod-group-total-count: '2', kueue.x-k8s.io/pod-suspending-parent: statefulset, kueue.x-k8s.io/prebuilt-workload-name: statefulset-cache-ddde6, kueue.x-k8s.io/role-hash: main, kueue.x-k8s.io/workload: statefulset-cache-ddde6}
  creationTimestamp: '2026-01-02T17:33:33Z'
  generateName: cache-
  generation: 2
  labels: {app: cache, apps.kubernetes.io/pod-index: '1', controller-revision-hash: cache-778db57bb6, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/podset: main, kueue.x-k8s.io/queue-name: main, statefulset.kubernetes.io/pod-name: cache-1, topology.kubernetes.io/zone: zone-a}
  name: cache-1
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: cache, uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a}
  uid: dfe4095f-14a5-42a5-853f-4864771271c5
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-kwwvj, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: cache-1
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
  - name: kube-api-access-kwwvj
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 2, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://dfe4095f-14a5-42a5-853f-4864771271c5-app-1798911213968793102
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:33Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.53
  podIPs:
  - {ip: 10.128.0.53}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:33Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:15Z'}
  creationTimestamp: '2026-01-02T17:33:15Z'
  generateName: db-
  generation: 1
  labels: {app: db, apps.kubernetes.io/pod-index: '0', controller-revision-hash: db-74846778d9, lifecycle.apps.kruise.io/state: Normal, statefulset.kubernetes.io/pod-name: db-0, topology.kubernetes.io/zone: zone-a}
  name: db-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: db, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
  uid: 6d0ce063-b74f-46c4-a83e-6aa7a3e6dbac
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-2r2zn, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: db-0
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: db
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-2r2zn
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:16Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://6d0ce063-b74f-46c4-a83e-6aa7a3e6dbac-app-1798911197767795779
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:17Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.22
  podIPs:
  - {ip: 10.128.0.22}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:17Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {apps.kruise.io/inplace-update-state: '{"revision":"db-6fb8c78dc8","updateTimestamp":"2026-01-02T17:33:38Z","lastContainerStatuses":{"app":{"imageID":"sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1"}},"updateImages":true,"containerBatchesRecord":[{"timestamp":"2026-01-02T17:33:38Z","containers":["app"]}]}', lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:39Z'}
  creationTimestamp: '2026-01-02T17:33:16Z'
  generateName: db-
  generation: 2
  labels: {app: db, apps.kubernetes.io/pod-index: '1', controller-revision-hash: db-6fb8c78dc8, lifecycle.apps.kruise.io/state: Normal, statefulset.kubernetes.io/pod-name: db-1, topology.kubernetes.io/zone: zone-a}
  name: db-1
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: db, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
  uid: c32ed2b4-b202-4f7d-95be-0a5e8cded080
spec:
  containers:
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qf2rs, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: db-1
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: db
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-qf2rs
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:39Z', observedGeneration: 2, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:39Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://c32ed2b4-b202-4f7d-95be-0a5e8cded080-app-1798911218901342350
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState:
      terminated: {containerID: 'simulated://c32ed2b4-b202-4f7d-95be-0a5e8cded080-app-1798911199081017383', exitCode: 143, finishedAt: '2026-01-02T17:33:38Z', reason: Error, startedAt: '2026-01-02T17:33:19Z'}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:38Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.31
  podIPs:
  - {ip: 10.128.0.31}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:19Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {apps.kruise.io/inplace-update-state: '{"revision":"db-6fb8c78dc8","updateTimestamp":"2026-01-02T17:33:36Z","lastContainerStatuses":{"app":{"imageID":"sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1"}},"updateImages":true,"containerBatchesRecord":[{"timestamp":"2026-01-02T17:33:36Z","containers":["app"]}]}', lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:37Z'}
  creationTimestamp: '2026-01-02T17:33:17Z'
  generateName: db-
  generation: 2
  labels: {app: db, apps.kubernetes.io/pod-index: '2', controller-revision-hash: db-6fb8c78dc8, lifecycle.apps.kruise.io/state: Normal, statefulset.kubernetes.io/pod-name: db-2, topology.kubernetes.io/zone: zone-a}
  name: db-2
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: db, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
  uid: 34ed02f1-2a62-43b2-b6ad-a2e367970d3a
spec:
  containers:
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-8j4xj, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: db-2
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: db
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-8j4xj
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', observedGeneration: 2, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:36Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://34ed02f1-2a62-43b2-b6ad-a2e367970d3a-app-1798911216550331313
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState:
      terminated: {containerID: 'simulated://34ed02f1-2a62-43b2-b6ad-a2e367970d3a-app-1798911199426500296', exitCode: 143, finishedAt: '2026-01-02T17:33:36Z', reason: Error, startedAt: '2026-01-02T17:33:19Z'}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:36Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.34
  podIPs:
  - {ip: 10.128.0.34}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:19Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2', kueue.x-k8s.io/role-hash: 5949e52e, kueue.x-k8s.io/workload: group}
  creationTimestamp: '2026-01-02T17:33:23Z'
  finalizers: [kueue.x-k8s.io/managed]
  generation: 2
  labels: {app: group, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/pod-group-name: group, kueue.x-k8s.io/podset: 5949e52e, kueue.x-k8s.io/queue-name: main, topology.kubernetes.io/zone: zone-a}
  name: group-0
  namespace: work
  uid: af000abd-2437-40c4-8a25-9ae6d5747e32
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-xjqms, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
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
  - name: kube-api-access-xjqms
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://af000abd-2437-40c4-8a25-9ae6d5747e32-app-1798911212545373493
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:32Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.52
  podIPs:
  - {ip: 10.128.0.52}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:32Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2', kueue.x-k8s.io/role-hash: 5949e52e, kueue.x-k8s.io/workload: group}
  creationTimestamp: '2026-01-02T17:33:24Z'
  finalizers: [kueue.x-k8s.io/managed]
  generation: 2
  labels: {app: group, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/pod-group-name: group, kueue.x-k8s.io/podset: 5949e52e, kueue.x-k8s.io/queue-name: main, topology.kubernetes.io/zone: zone-a}
  name: group-1
  namespace: work
  uid: 9c1d52ff-8bc4-4ff2-a738-f2378ebb8d51
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-564t2, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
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
  - name: kube-api-access-564t2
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 2, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://9c1d52ff-8bc4-4ff2-a738-f2378ebb8d51-app-1798911212513129327
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:32Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.51
  podIPs:
  - {ip: 10.128.0.51}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:32Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {sandbox.fairlead.dev/run-for: 0s, scheduling.k8s.io/group-name: half-dccb3a9a-0908-4630-8f2a-8d06f8a53c04, volcano.sh/job-name: half, volcano.sh/job-retry-count: '0', volcano.sh/job-version: '0', volcano.sh/queue-name: research, volcano.sh/task-index: '0', volcano.sh/task-spec: worker, volcano.sh/template-uid: half-worker}
  creationTimestamp: '2026-01-02T17:33:23Z'
  generation: 1
  labels: {app: half, topology.kubernetes.io/zone: zone-a, volcano.sh/job-name: half, volcano.sh/job-namespace: work, volcano.sh/queue-name: research, volcano.sh/task-index: '0', volcano.sh/task-spec: worker}
  name: half-worker-0
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: half, uid: dccb3a9a-0908-4630-8f2a-8d06f8a53c04}
  uid: 1af01b95-76af-4133-8d18-683402c90835
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bj4fb, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-bj4fb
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:25Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:25Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 1, reason: PodCompleted, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:33Z', observedGeneration: 1, reason: PodCompleted, status: 'False', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '1'}
    containerID: simulated://1af01b95-76af-4133-8d18-683402c90835-app-1798911205599114641
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: false
    resources:
      requests: {cpu: '1'}
    restartCount: 0
    started: false
    state:
      terminated: {containerID: 'simulated://1af01b95-76af-4133-8d18-683402c90835-app-1798911205599114641', exitCode: 0, finishedAt: '2026-01-02T17:33:33Z', reason: Completed, startedAt: '2026-01-02T17:33:25Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Succeeded
  podIP: 10.128.0.42
  podIPs:
  - {ip: 10.128.0.42}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:25Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {scheduling.k8s.io/group-name: half-dccb3a9a-0908-4630-8f2a-8d06f8a53c04, volcano.sh/job-name: half, volcano.sh/job-retry-count: '0', volcano.sh/job-version: '0', volcano.sh/queue-name: research, volcano.sh/task-index: '1', volcano.sh/task-spec: worker, volcano.sh/template-uid: half-worker}
  creationTimestamp: '2026-01-02T17:33:24Z'
  generation: 1
  labels: {app: half, topology.kubernetes.io/zone: zone-a, volcano.sh/job-name: half, volcano.sh/job-namespace: work, volcano.sh/queue-name: research, volcano.sh/task-index: '1', volcano.sh/task-spec: worker}
  name: half-worker-1
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: half, uid: dccb3a9a-0908-4630-8f2a-8d06f8a53c04}
  uid: 9a6e5ae1-6e86-425c-a4ac-012b77e28d2a
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qzpgl, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-qzpgl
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '1'}
    containerID: simulated://9a6e5ae1-6e86-425c-a4ac-012b77e28d2a-app-1798911211265190177
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '1'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:31Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.45
  podIPs:
  - {ip: 10.128.0.45}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:31Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {scheduling.k8s.io/group-name: podgroup-21dae5c4-a775-45b8-b19c-e8659184c32e}
  creationTimestamp: '2026-01-02T17:33:25Z'
  generateName: infer-6dc85bbcf9-
  generation: 1
  labels: {app: infer, pod-template-hash: 6dc85bbcf9, topology.kubernetes.io/zone: zone-a}
  name: infer-6dc85bbcf9-95ndn
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: infer-6dc85bbcf9, uid: 21dae5c4-a775-45b8-b19c-e8659184c32e}
  uid: 5da68608-7771-4d9e-ae9e-21fb88a79484
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-sh7g2, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-sh7g2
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:34Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:34Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:34Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:34Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:34Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://5da68608-7771-4d9e-ae9e-21fb88a79484-app-1798911214624753247
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:34Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.54
  podIPs:
  - {ip: 10.128.0.54}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:34Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:33:17Z'
  generateName: probe-
  generation: 1
  labels: {app: probe, controller-revision-hash: d9578955f, topology.kubernetes.io/zone: zone-a}
  name: probe-bdpl7
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: DaemonSet, name: probe, uid: 9d7f66e8-0b7c-4060-a08d-45472c88cae0}
  uid: 4b34014b-42c3-4eec-a47b-0a902f61896e
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values: [node-00]
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-x5cnb, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: KruisePodReady}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/disk-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/memory-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/pid-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/unschedulable, operator: Exists}
  volumes:
  - name: kube-api-access-x5cnb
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://4b34014b-42c3-4eec-a47b-0a902f61896e-app-1798911198440935556
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:18Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.27
  podIPs:
  - {ip: 10.128.0.27}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:18Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:33:37Z'
  generateName: probe-
  generation: 1
  labels: {app: probe, controller-revision-hash: 758d994b94, topology.kubernetes.io/zone: zone-a}
  name: probe-ldjmt
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: DaemonSet, name: probe, uid: 9d7f66e8-0b7c-4060-a08d-45472c88cae0}
  uid: 243ccfa8-6b2d-4e3e-a813-a5f902113c12
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values: [node-01]
  containers:
  - image: app:2
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-wt85q, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: KruisePodReady}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/disk-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/memory-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/pid-pressure, operator: Exists}
  - {effect: NoSchedule, key: node.kubernetes.io/unschedulable, operator: Exists}
  volumes:
  - name: kube-api-access-wt85q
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://243ccfa8-6b2d-4e3e-a813-a5f902113c12-app-1798911218333540788
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:38Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.56
  podIPs:
  - {ip: 10.128.0.56}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:38Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/workload: job-render-2464d}
  creationTimestamp: '2026-01-02T17:33:25Z'
  finalizers: [batch.kubernetes.io/job-tracking]
  generateName: render-
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, batch.kubernetes.io/job-name: render, controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, job-name: render, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main, topology.kubernetes.io/zone: zone-a}
  name: render-pqhwh
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e}
  uid: 3cf2cf25-3cef-42c9-9f24-43ee56d654f0
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '2'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-dsv22, readOnly: true}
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
  - name: kube-api-access-dsv22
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:28Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:28Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:28Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:28Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:28Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '2'}
    containerID: simulated://3cf2cf25-3cef-42c9-9f24-43ee56d654f0-app-1798911208842531139
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '2'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:28Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.43
  podIPs:
  - {ip: 10.128.0.43}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:28Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/workload: job-render-2464d}
  creationTimestamp: '2026-01-02T17:33:29Z'
  finalizers: [batch.kubernetes.io/job-tracking]
  generateName: render-
  generation: 1
  labels: {app: render, batch.kubernetes.io/controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, batch.kubernetes.io/job-name: render, controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, job-name: render, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main, topology.kubernetes.io/zone: zone-a}
  name: render-xbc4d
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e}
  uid: 602f28f9-dce4-4522-a8ec-e6a0d9f39bbd
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '2'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-mllhb, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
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
  - name: kube-api-access-mllhb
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:32Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '2'}
    containerID: simulated://602f28f9-dce4-4522-a8ec-e6a0d9f39bbd-app-1798911212131815512
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '2'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:32Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.50
  podIPs:
  - {ip: 10.128.0.50}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:32Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kueue.x-k8s.io/pod-suspending-parent: deployment, kueue.x-k8s.io/role-hash: 5949e52e, kueue.x-k8s.io/workload: pod-serve-66946d776d-jlpzj-93161}
  creationTimestamp: '2026-01-02T17:33:22Z'
  generateName: serve-66946d776d-
  generation: 2
  labels: {app: serve, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/podset: main, kueue.x-k8s.io/queue-name: main, pod-template-hash: 66946d776d, topology.kubernetes.io/zone: zone-a}
  name: serve-66946d776d-jlpzj
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: serve-66946d776d, uid: 6fea50b6-78f7-474b-bde5-89b1144895b1}
  uid: 4a93070b-4422-4db7-9077-59519457771f
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-kzbbw, readOnly: true}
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
  - name: kube-api-access-kzbbw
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 2, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 2, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 2, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 2, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 2, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://4a93070b-4422-4db7-9077-59519457771f-app-1798911210984047437
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:30Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.44
  podIPs:
  - {ip: 10.128.0.44}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:30Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {scheduling.k8s.io/group-name: train-5b4699f5-06d7-4390-a864-214dc61e7b0f, volcano.sh/job-name: train, volcano.sh/job-retry-count: '0', volcano.sh/job-version: '0', volcano.sh/queue-name: research, volcano.sh/task-index: '0', volcano.sh/task-spec: worker, volcano.sh/template-uid: train-worker}
  creationTimestamp: '2026-01-02T17:33:28Z'
  generation: 1
  labels: {app: train, topology.kubernetes.io/zone: zone-a, volcano.sh/job-name: train, volcano.sh/job-namespace: work, volcano.sh/queue-name: research, volcano.sh/task-index: '0', volcano.sh/task-spec: worker}
  name: train-worker-0
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: d2533fe3-268d-4152-93e4-af0cbcb5f3cd
spec:
  containers:
  - env:
    - {name: VK_TASK_INDEX, value: '0'}
    - {name: VC_TASK_INDEX, value: '0'}
    - name: VC_WORKER_HOSTS
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_HOSTS, name: train-svc}
    - name: VC_WORKER_NUM
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_NUM, name: train-svc}
    image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '2'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /root/.ssh, name: train-ssh, subPath: .ssh}
    - {mountPath: /etc/volcano, name: train-svc}
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-lkgw2, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-0
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: train
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: train-ssh
    secret:
      defaultMode: 384
      items:
      - {key: id_rsa, path: .ssh/id_rsa}
      - {key: id_rsa.pub, path: .ssh/id_rsa.pub}
      - {key: authorized_keys, path: .ssh/authorized_keys}
      - {key: config, path: .ssh/config}
      secretName: train-ssh
  - configMap: {defaultMode: 420, name: train-svc}
    name: train-svc
  - name: kube-api-access-lkgw2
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '2'}
    containerID: simulated://d2533fe3-268d-4152-93e4-af0cbcb5f3cd-app-1798911211313540357
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '2'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:31Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.48
  podIPs:
  - {ip: 10.128.0.48}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:31Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {scheduling.k8s.io/group-name: train-5b4699f5-06d7-4390-a864-214dc61e7b0f, volcano.sh/job-name: train, volcano.sh/job-retry-count: '0', volcano.sh/job-version: '0', volcano.sh/queue-name: research, volcano.sh/task-index: '1', volcano.sh/task-spec: worker, volcano.sh/template-uid: train-worker}
  creationTimestamp: '2026-01-02T17:33:27Z'
  generation: 1
  labels: {app: train, topology.kubernetes.io/zone: zone-a, volcano.sh/job-name: train, volcano.sh/job-namespace: work, volcano.sh/queue-name: research, volcano.sh/task-index: '1', volcano.sh/task-spec: worker}
  name: train-worker-1
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: 82ccf469-7ec9-4951-928a-8d56bf4551b7
spec:
  containers:
  - env:
    - {name: VK_TASK_INDEX, value: '1'}
    - {name: VC_TASK_INDEX, value: '1'}
    - name: VC_WORKER_HOSTS
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_HOSTS, name: train-svc}
    - name: VC_WORKER_NUM
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_NUM, name: train-svc}
    image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '2'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /root/.ssh, name: train-ssh, subPath: .ssh}
    - {mountPath: /etc/volcano, name: train-svc}
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-kk6mw, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-1
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: train
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: train-ssh
    secret:
      defaultMode: 384
      items:
      - {key: id_rsa, path: .ssh/id_rsa}
      - {key: id_rsa.pub, path: .ssh/id_rsa.pub}
      - {key: authorized_keys, path: .ssh/authorized_keys}
      - {key: config, path: .ssh/config}
      secretName: train-ssh
  - configMap: {defaultMode: 420, name: train-svc}
    name: train-svc
  - name: kube-api-access-kk6mw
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '2'}
    containerID: simulated://82ccf469-7ec9-4951-928a-8d56bf4551b7-app-1798911211301719247
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '2'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:31Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.47
  podIPs:
  - {ip: 10.128.0.47}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:31Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {scheduling.k8s.io/group-name: train-5b4699f5-06d7-4390-a864-214dc61e7b0f, volcano.sh/job-name: train, volcano.sh/job-retry-count: '0', volcano.sh/job-version: '0', volcano.sh/queue-name: research, volcano.sh/task-index: '2', volcano.sh/task-spec: worker, volcano.sh/template-uid: train-worker}
  creationTimestamp: '2026-01-02T17:33:27Z'
  generation: 1
  labels: {app: train, topology.kubernetes.io/zone: zone-a, volcano.sh/job-name: train, volcano.sh/job-namespace: work, volcano.sh/queue-name: research, volcano.sh/task-index: '2', volcano.sh/task-spec: worker}
  name: train-worker-2
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: 9449ebd7-7020-407d-90ce-d796ee8358d6
spec:
  containers:
  - env:
    - name: VC_WORKER_HOSTS
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_HOSTS, name: train-svc}
    - name: VC_WORKER_NUM
      valueFrom:
        configMapKeyRef: {key: VC_WORKER_NUM, name: train-svc}
    - {name: VK_TASK_INDEX, value: '2'}
    - {name: VC_TASK_INDEX, value: '2'}
    image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: '2'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /root/.ssh, name: train-ssh, subPath: .ssh}
    - {mountPath: /etc/volcano, name: train-svc}
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-fjqnf, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-worker-2
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: volcano
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: train
  terminationGracePeriodSeconds: 30
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: train-ssh
    secret:
      defaultMode: 384
      items:
      - {key: id_rsa, path: .ssh/id_rsa}
      - {key: id_rsa.pub, path: .ssh/id_rsa.pub}
      - {key: authorized_keys, path: .ssh/authorized_keys}
      - {key: config, path: .ssh/config}
      secretName: train-ssh
  - configMap: {defaultMode: 420, name: train-svc}
    name: train-svc
  - name: kube-api-access-fjqnf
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:30Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:31Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: '2'}
    containerID: simulated://9449ebd7-7020-407d-90ce-d796ee8358d6-app-1798911211301251124
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: '2'}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:31Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.46
  podIPs:
  - {ip: 10.128.0.46}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:31Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kruise.io/related-pub: web, kruise.io/sidecarset-hash: '{"logs":{"updateTimestamp":"2026-01-02T17:33:14Z","hash":"b49vx87w9xx74567cxc256dz49z6w49c7wfzccv9dz68z452xv4v65d44b69c44x","sidecarSetName":"logs","sidecarList":["logs"],"controllerRevision":"logs-5b6968bf9f"}}', kruise.io/sidecarset-hash-without-image: '{"logs":{"updateTimestamp":"2026-01-02T17:33:14Z","hash":"z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4","sidecarSetName":"logs","sidecarList":["logs"]}}', kruise.io/sidecarset-injected-list: logs, lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:21Z'}
  creationTimestamp: '2026-01-02T17:33:14Z'
  generateName: web-
  generation: 1
  labels: {app: web, apps.kruise.io/cloneset-instance-id: h4qxq, controller-revision-hash: web-5fb77c4d4, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 5fb77c4d4, topology.kubernetes.io/zone: zone-a}
  name: web-h4qxq
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 1dece5f3-7c92-434e-b95e-75438e23f5c9
spec:
  containers:
  - env:
    - {name: IS_INJECTED, value: 'true'}
    image: logs:1
    imagePullPolicy: IfNotPresent
    name: logs
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vfhtp, readOnly: true}
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vfhtp, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-vfhtp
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:14Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:14Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:21Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - containerID: simulated://1dece5f3-7c92-434e-b95e-75438e23f5c9-logs-1798911195124774775
    image: logs:1
    imageID: sha256:a9d8b758bd4fe71df3848c414a3393c5448a30faf0e00b3f92357c3dda28bed3
    lastState: {}
    name: logs
    ready: true
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:15Z'}
  - allocatedResources: {cpu: 100m}
    containerID: simulated://1dece5f3-7c92-434e-b95e-75438e23f5c9-app-1798911195124774775
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:15Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.8
  podIPs:
  - {ip: 10.128.0.8}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:15Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {apps.kruise.io/inplace-update-state: '{"revision":"web-98ccb8555","updateTimestamp":"2026-01-02T17:33:37Z","lastContainerStatuses":{"app":{"imageID":"sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1"}},"updateImages":true,"containerBatchesRecord":[{"timestamp":"2026-01-02T17:33:37Z","containers":["app"]}]}', kruise.io/related-pub: web, kruise.io/sidecarset-hash: '{"logs":{"updateTimestamp":"2026-01-02T17:33:38Z","hash":"z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw","sidecarSetName":"logs","sidecarList":["logs"],"controllerRevision":"logs-6bc9854944"}}', kruise.io/sidecarset-hash-without-image: '{"logs":{"updateTimestamp":"2026-01-02T17:33:14Z","hash":"z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4","sidecarSetName":"logs","sidecarList":["logs"]}}', kruise.io/sidecarset-injected-list: logs, kruise.io/sidecarset-inplace-update-state: '{"logs":{"revision":"z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw","updateTimestamp":"2026-01-02T17:33:38Z","lastContainerStatuses":{"logs":{"imageID":"sha256:a9d8b758bd4fe71df3848c414a3393c5448a30faf0e00b3f92357c3dda28bed3"}}}}', lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:38Z'}
  creationTimestamp: '2026-01-02T17:33:14Z'
  generateName: web-
  generation: 3
  labels: {app: web, apps.kruise.io/cloneset-instance-id: rzw5m, controller-revision-hash: web-98ccb8555, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 98ccb8555, topology.kubernetes.io/zone: zone-a}
  name: web-rzw5m
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 61f2d769-1719-4c74-a5ff-8571eaa7ff2b
spec:
  containers:
  - env:
    - {name: IS_INJECTED, value: 'true'}
    image: logs:2
    imagePullPolicy: IfNotPresent
    name: logs
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-sspdx, readOnly: true}
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-sspdx, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-sspdx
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:39Z', message: '{"logs":true}', reason: AllSidecarsetUpgradable, status: 'True', type: SidecarSetUpgradable}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 3, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 3, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 3, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 3, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:38Z', observedGeneration: 3, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - containerID: simulated://61f2d769-1719-4c74-a5ff-8571eaa7ff2b-logs-1798911219684994338
    image: logs:2
    imageID: sha256:ef99c178e36397b8b65c21df9b29b0e67178efd697136907c2fb83c0e9f32b28
    lastState:
      terminated: {containerID: 'simulated://61f2d769-1719-4c74-a5ff-8571eaa7ff2b-logs-1798911197128050176', exitCode: 143, finishedAt: '2026-01-02T17:33:39Z', reason: Error, startedAt: '2026-01-02T17:33:17Z'}
    name: logs
    ready: true
    resources: {}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:39Z'}
  - allocatedResources: {cpu: 100m}
    containerID: simulated://61f2d769-1719-4c74-a5ff-8571eaa7ff2b-app-1798911217580248546
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState:
      terminated: {containerID: 'simulated://61f2d769-1719-4c74-a5ff-8571eaa7ff2b-app-1798911197128050176', exitCode: 143, finishedAt: '2026-01-02T17:33:37Z', reason: Error, startedAt: '2026-01-02T17:33:17Z'}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:37Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 3
  phase: Running
  podIP: 10.128.0.17
  podIPs:
  - {ip: 10.128.0.17}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:17Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {kruise.io/related-pub: web, kruise.io/sidecarset-hash: '{"logs":{"updateTimestamp":"2026-01-02T17:33:14Z","hash":"b49vx87w9xx74567cxc256dz49z6w49c7wfzccv9dz68z452xv4v65d44b69c44x","sidecarSetName":"logs","sidecarList":["logs"],"controllerRevision":"logs-5b6968bf9f"}}', kruise.io/sidecarset-hash-without-image: '{"logs":{"updateTimestamp":"2026-01-02T17:33:14Z","hash":"z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4","sidecarSetName":"logs","sidecarList":["logs"]}}', kruise.io/sidecarset-injected-list: logs, lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:18Z'}
  creationTimestamp: '2026-01-02T17:33:14Z'
  generateName: web-
  generation: 1
  labels: {app: web, apps.kruise.io/cloneset-instance-id: v7jtk, controller-revision-hash: web-5fb77c4d4, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 5fb77c4d4, topology.kubernetes.io/zone: zone-a}
  name: web-v7jtk
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 82040b55-da8b-49bd-b71f-730c80775cdc
spec:
  containers:
  - env:
    - {name: IS_INJECTED, value: 'true'}
    image: logs:1
    imagePullPolicy: IfNotPresent
    name: logs
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-lvjjg, readOnly: true}
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-lvjjg, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-lvjjg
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:15Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:18Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - containerID: simulated://82040b55-da8b-49bd-b71f-730c80775cdc-logs-1798911197383798455
    image: logs:1
    imageID: sha256:a9d8b758bd4fe71df3848c414a3393c5448a30faf0e00b3f92357c3dda28bed3
    lastState: {}
    name: logs
    ready: true
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:17Z'}
  - allocatedResources: {cpu: 100m}
    containerID: simulated://82040b55-da8b-49bd-b71f-730c80775cdc-app-1798911197383798455
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:17Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.19
  podIPs:
  - {ip: 10.128.0.19}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:17Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {apps.kruise.io/inplace-update-state: '{"revision":"web-98ccb8555","updateTimestamp":"2026-01-02T17:33:35Z","lastContainerStatuses":{"app":{"imageID":"sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1"}},"updateImages":true,"containerBatchesRecord":[{"timestamp":"2026-01-02T17:33:35Z","containers":["app"]}]}', kruise.io/related-pub: web, kruise.io/sidecarset-hash: '{"logs":{"updateTimestamp":"2026-01-02T17:33:37Z","hash":"z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw","sidecarSetName":"logs","sidecarList":["logs"],"controllerRevision":"logs-6bc9854944"}}', kruise.io/sidecarset-hash-without-image: '{"logs":{"updateTimestamp":"2026-01-02T17:33:15Z","hash":"z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4","sidecarSetName":"logs","sidecarList":["logs"]}}', kruise.io/sidecarset-injected-list: logs, kruise.io/sidecarset-inplace-update-state: '{"logs":{"revision":"z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw","updateTimestamp":"2026-01-02T17:33:37Z","lastContainerStatuses":{"logs":{"imageID":"sha256:a9d8b758bd4fe71df3848c414a3393c5448a30faf0e00b3f92357c3dda28bed3"}}}}', lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:35Z'}
  creationTimestamp: '2026-01-02T17:33:15Z'
  generateName: web-
  generation: 3
  labels: {app: web, apps.kruise.io/cloneset-instance-id: x9ssk, controller-revision-hash: web-98ccb8555, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 98ccb8555, topology.kubernetes.io/zone: zone-a}
  name: web-x9ssk
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 51dfdc85-65a3-41f1-8f72-a8d8bd9008af
spec:
  containers:
  - env:
    - {name: IS_INJECTED, value: 'true'}
    image: logs:2
    imagePullPolicy: IfNotPresent
    name: logs
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-46495, readOnly: true}
  - image: app:2
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-46495, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-46495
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:37Z', message: '{"logs":true}', reason: AllSidecarsetUpgradable, status: 'True', type: SidecarSetUpgradable}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:17Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:16Z', observedGeneration: 3, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 3, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 3, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:19Z', observedGeneration: 3, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:35Z', observedGeneration: 3, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:35Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - containerID: simulated://51dfdc85-65a3-41f1-8f72-a8d8bd9008af-logs-1798911218179155624
    image: logs:2
    imageID: sha256:ef99c178e36397b8b65c21df9b29b0e67178efd697136907c2fb83c0e9f32b28
    lastState:
      terminated: {containerID: 'simulated://51dfdc85-65a3-41f1-8f72-a8d8bd9008af-logs-1798911199236370727', exitCode: 143, finishedAt: '2026-01-02T17:33:38Z', reason: Error, startedAt: '2026-01-02T17:33:19Z'}
    name: logs
    ready: true
    resources: {}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:38Z'}
  - allocatedResources: {cpu: 100m}
    containerID: simulated://51dfdc85-65a3-41f1-8f72-a8d8bd9008af-app-1798911215346377979
    image: app:2
    imageID: sha256:4de49711cc131b353bd57a72ebb66e1041cf40660a5c4e205d73bbae2af1d96f
    lastState:
      terminated: {containerID: 'simulated://51dfdc85-65a3-41f1-8f72-a8d8bd9008af-app-1798911199236370727', exitCode: 143, finishedAt: '2026-01-02T17:33:35Z', reason: Error, startedAt: '2026-01-02T17:33:19Z'}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 1
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:35Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 3
  phase: Running
  podIP: 10.128.0.33
  podIPs:
  - {ip: 10.128.0.33}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:19Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:22Z'}
  creationTimestamp: '2026-01-02T17:33:19Z'
  generateName: zones-a-fdlw9-
  generation: 1
  labels: {app: zones, apps.kruise.io/cloneset-instance-id: 2h2pb, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: a, controller-revision-hash: zones-a-fdlw9-7ff648cbcc, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 7ff648cbcc, topology.kubernetes.io/zone: zone-a}
  name: zones-a-fdlw9-2h2pb
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: zones-a-fdlw9, uid: d6489750-c8ed-4b31-ba1e-9297569c302f}
  uid: 980a2d58-1f1b-4a7e-a4c4-61bad039796c
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-cl4z6, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-cl4z6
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:20Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:23Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:22Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://980a2d58-1f1b-4a7e-a4c4-61bad039796c-app-1798911200839216264
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:20Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.37
  podIPs:
  - {ip: 10.128.0.37}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:20Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:33:27Z'}
  creationTimestamp: '2026-01-02T17:33:21Z'
  generateName: zones-b-kp8ds-
  generation: 1
  labels: {app: zones, apps.kruise.io/cloneset-instance-id: dpdqs, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: b, controller-revision-hash: zones-b-kp8ds-65b694d9bd, lifecycle.apps.kruise.io/state: Normal, pod-template-hash: 65b694d9bd, topology.kubernetes.io/zone: zone-a}
  name: zones-b-kp8ds-dpdqs
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: zones-b-kp8ds, uid: ddb52a49-f9e2-4f56-a9cc-4b1e8c8c5a93}
  uid: 2019d8c3-57fb-4f16-b7c1-9aee569d2fbe
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-5v92w, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-00
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: InPlaceUpdateReady}
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-5v92w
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:22Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:21Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:24Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:24Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:24Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:27Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:33:25Z', status: 'True', type: InPlaceUpdateReady}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://2019d8c3-57fb-4f16-b7c1-9aee569d2fbe-app-1798911204253614130
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:33:24Z'}
  hostIP: 10.7.80.25
  hostIPs:
  - {ip: 10.7.80.25}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.41
  podIPs:
  - {ip: 10.128.0.41}
  qosClass: Burstable
  startTime: '2026-01-02T17:33:24Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:38:59Z'}
  creationTimestamp: '2026-01-02T17:39:00Z'
  generateName: zonesa-a-tnmdj-
  generation: 1
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: a, apps.kubernetes.io/pod-index: '0', controller-revision-hash: zonesa-a-tnmdj-6b54c45d94, lifecycle.apps.kruise.io/state: Normal, statefulset.kubernetes.io/pod-name: zonesa-a-tnmdj-0, topology.kubernetes.io/zone: zone-a}
  name: zonesa-a-tnmdj-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zonesa-a-tnmdj, uid: 79fcd320-7e99-498e-8766-0741e247d7d0}
  uid: 619e49da-0249-46bb-bff4-a31b31484119
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vcnl2, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: zonesa-a-tnmdj-0
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-vcnl2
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://619e49da-0249-46bb-bff4-a31b31484119-app-1798911541473093044
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:01Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.62
  podIPs:
  - {ip: 10.128.0.62}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:01Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations: {lifecycle.apps.kruise.io/timestamp: '2026-01-02T17:39:00Z'}
  creationTimestamp: '2026-01-02T17:39:00Z'
  generateName: zonesa-b-8b9jk-
  generation: 1
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: b, apps.kubernetes.io/pod-index: '0', controller-revision-hash: zonesa-b-8b9jk-569996f647, lifecycle.apps.kruise.io/state: Normal, statefulset.kubernetes.io/pod-name: zonesa-b-8b9jk-0, topology.kubernetes.io/zone: zone-a}
  name: zonesa-b-8b9jk-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zonesa-b-8b9jk, uid: 0b5fae67-0555-4c35-a131-f4c9bafb353b}
  uid: 2e4de8b0-4651-4774-bb32-92a8fadbf6ab
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-v8cwr, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: zonesa-b-8b9jk-0
  nodeName: node-01
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: KruisePodReady}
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
  - name: kube-api-access-v8cwr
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', status: 'True', type: KruisePodReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:01Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://2e4de8b0-4651-4774-bb32-92a8fadbf6ab-app-1798911541793591302
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:01Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.63
  podIPs:
  - {ip: 10.128.0.63}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:01Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:38:58Z'
  generateName: zonesd-a-t5jmp-7d8686fdfb-
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: a, pod-template-hash: 7d8686fdfb, topology.kubernetes.io/zone: zone-a}
  name: zonesd-a-t5jmp-7d8686fdfb-hm6hp
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: zonesd-a-t5jmp-7d8686fdfb, uid: 4a9721b2-9861-4199-8a83-a32554103056}
  uid: e31bbdeb-13e6-4a9e-9ceb-fdf5be3a54ed
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bq9m7, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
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
  - name: kube-api-access-bq9m7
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://e31bbdeb-13e6-4a9e-9ceb-fdf5be3a54ed-app-1798911540841564684
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:00Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.61
  podIPs:
  - {ip: 10.128.0.61}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:38:58Z'
  generateName: zonesd-b-2hlhw-58cf7d5bcf-
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: b, pod-template-hash: 58cf7d5bcf, topology.kubernetes.io/zone: zone-a}
  name: zonesd-b-2hlhw-58cf7d5bcf-2sdwv
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: zonesd-b-2hlhw-58cf7d5bcf, uid: 0390ec1f-6868-4fd7-b62c-283e5bd6844d}
  uid: 38c057b8-c2bd-4c64-bdbe-e101cc557e38
spec:
  containers:
  - image: app:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-wnwtw, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-01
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
  - name: kube-api-access-wnwtw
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://38c057b8-c2bd-4c64-bdbe-e101cc557e38-app-1798911540654730457
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:00Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.60
  podIPs:
  - {ip: 10.128.0.60}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:38:59Z'
  generateName: zoness-a-qcz7v-
  generation: 1
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: a, apps.kubernetes.io/pod-index: '0', controller-revision-hash: zoness-a-qcz7v-8bf58f4c5, statefulset.kubernetes.io/pod-name: zoness-a-qcz7v-0, topology.kubernetes.io/zone: zone-a}
  name: zoness-a-qcz7v-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zoness-a-qcz7v, uid: b91f749e-2e81-4487-9f29-0509f86fec79}
  uid: 8ec662c2-7b58-44b0-96ef-3f484e0440a1
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qj9wd, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: zoness-a-qcz7v-0
  nodeName: node-01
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
  - name: kube-api-access-qj9wd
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://8ec662c2-7b58-44b0-96ef-3f484e0440a1-app-1798911540629950759
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:00Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.58
  podIPs:
  - {ip: 10.128.0.58}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-01-02T17:38:59Z'
  generateName: zoness-b-8sk6f-
  generation: 1
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: b, apps.kubernetes.io/pod-index: '0', controller-revision-hash: zoness-b-8sk6f-56f75cd79d, statefulset.kubernetes.io/pod-name: zoness-b-8sk6f-0, topology.kubernetes.io/zone: zone-a}
  name: zoness-b-8sk6f-0
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zoness-b-8sk6f, uid: 4c2eb73f-2008-4ce3-822b-9fbc46a23165}
  uid: 194a507f-dada-4bf2-a034-80dc80a19533
spec:
  containers:
  - image: app:1
    imagePullPolicy: Always
    name: app
    resources:
      requests: {cpu: 100m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-vxkm8, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: zoness-b-8sk6f-0
  nodeName: node-01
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
  - name: kube-api-access-vxkm8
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
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-01-02T17:39:00Z', observedGeneration: 1, status: 'True', type: Ready}
  containerStatuses:
  - allocatedResources: {cpu: 100m}
    containerID: simulated://194a507f-dada-4bf2-a034-80dc80a19533-app-1798911540654449906
    image: app:1
    imageID: sha256:d2bb92ca7c6d792d8403126683c765d9803c413c0d528e8bef979c138e93a0a1
    lastState: {}
    name: app
    ready: true
    resources:
      requests: {cpu: 100m}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-01-02T17:39:00Z'}
  hostIP: 10.0.96.143
  hostIPs:
  - {ip: 10.0.96.143}
  observedGeneration: 1
  phase: Running
  podIP: 10.128.0.59
  podIPs:
  - {ip: 10.128.0.59}
  qosClass: Burstable
  startTime: '2026-01-02T17:39:00Z'
---
apiVersion: v1
data: {VC_WORKER_HOSTS: 'train-worker-0.train,train-worker-1.train,train-worker-2.train', VC_WORKER_NUM: '3', worker.host: 'train-worker-0.train

    train-worker-1.train

    train-worker-2.train'}
kind: ConfigMap
metadata:
  creationTimestamp: '2026-01-02T17:33:20Z'
  name: train-svc
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: e06728e7-0d5d-41d5-98a4-4b25cfe052f1
---
apiVersion: v1
data: {authorized_keys: eA==, config: eA==, id_rsa: eA==, id_rsa.pub: eA==}
kind: Secret
metadata:
  creationTimestamp: '2026-01-02T17:33:22Z'
  name: train-ssh
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: d4194f93-06fd-4032-80f1-b72d19bc0bd5
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2026-01-02T17:33:21Z'
  name: train
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: f1ae361b-79a1-4ea1-ac39-5e5bcd49fcde
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  selector: {volcano.sh/job-name: train, volcano.sh/job-namespace: work}
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: '2026-01-02T17:33:21Z'
  generation: 1
  name: train
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: 13e8a4cb-2d16-4010-b744-6083a6cac9c4
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels: {volcano.sh/job-name: train, volcano.sh/job-namespace: work}
  podSelector:
    matchLabels: {volcano.sh/job-name: train, volcano.sh/job-namespace: work}
  policyTypes: [Ingress]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:33:22Z'
  generation: 1
  name: infer
  namespace: work
  uid: 12926f81-ad4f-4790-a605-330a8b766ca8
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: infer}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: infer}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: volcano
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:34Z', lastUpdateTime: '2026-01-02T17:33:34Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T17:33:23Z', lastUpdateTime: '2026-01-02T17:33:34Z', message: ReplicaSet "infer-6dc85bbcf9" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:33:20Z'
  generation: 1
  labels: {kueue.x-k8s.io/queue-name: main}
  name: serve
  namespace: work
  uid: d2ae2722-bc11-49bd-8e54-4299543ab0a3
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: serve}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      annotations: {kueue.x-k8s.io/pod-suspending-parent: deployment}
      labels: {app: serve, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/queue-name: main}
    spec:
      containers:
      - image: app:1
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
  - {lastTransitionTime: '2026-01-02T17:33:32Z', lastUpdateTime: '2026-01-02T17:33:32Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T17:33:21Z', lastUpdateTime: '2026-01-02T17:33:32Z', message: ReplicaSet "serve-66946d776d" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {apps.kruise.io/subset-patch: '', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:38:57Z'
  generateName: zonesd-a-
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: a}
  name: zonesd-a-t5jmp
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesd, uid: 52a3868b-421f-4a81-88f2-f5c9d7bac739}
  uid: e886e5ba-2d12-4f36-a85e-e864b0a64b37
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesd, apps.kruise.io/subset-name: a}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: a}
    spec:
      containers:
      - image: app:1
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
  - {lastTransitionTime: '2026-01-02T17:39:01Z', lastUpdateTime: '2026-01-02T17:39:01Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', lastUpdateTime: '2026-01-02T17:39:01Z', message: ReplicaSet "zonesd-a-t5jmp-7d8686fdfb" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {apps.kruise.io/subset-patch: '', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:38:57Z'
  generateName: zonesd-b-
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: b}
  name: zonesd-b-2hlhw
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesd, uid: 52a3868b-421f-4a81-88f2-f5c9d7bac739}
  uid: abcc1d1b-de11-479e-9769-d337449f94fc
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesd, apps.kruise.io/subset-name: b}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: b}
    spec:
      containers:
      - image: app:1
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
  - {lastTransitionTime: '2026-01-02T17:39:01Z', lastUpdateTime: '2026-01-02T17:39:01Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', lastUpdateTime: '2026-01-02T17:39:01Z', message: ReplicaSet "zonesd-b-2hlhw-58cf7d5bcf" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  terminatingReplicas: 0
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:33:22Z'
  generation: 1
  labels: {app: infer, pod-template-hash: 6dc85bbcf9}
  name: infer-6dc85bbcf9
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: infer, uid: 12926f81-ad4f-4790-a605-330a8b766ca8}
  uid: 21dae5c4-a775-45b8-b19c-e8659184c32e
spec:
  replicas: 1
  selector:
    matchLabels: {app: infer, pod-template-hash: 6dc85bbcf9}
  template:
    metadata:
      labels: {app: infer, pod-template-hash: 6dc85bbcf9}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: volcano
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 1, fullyLabeledReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, terminatingReplicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:33:21Z'
  generation: 1
  labels: {app: serve, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/queue-name: main, pod-template-hash: 66946d776d}
  name: serve-66946d776d
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: serve, uid: d2ae2722-bc11-49bd-8e54-4299543ab0a3}
  uid: 6fea50b6-78f7-474b-bde5-89b1144895b1
spec:
  replicas: 1
  selector:
    matchLabels: {app: serve, pod-template-hash: 66946d776d}
  template:
    metadata:
      annotations: {kueue.x-k8s.io/pod-suspending-parent: deployment}
      labels: {app: serve, kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/queue-name: main, pod-template-hash: 66946d776d}
    spec:
      containers:
      - image: app:1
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
  annotations: {apps.kruise.io/subset-patch: '', deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:38:57Z'
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: a, pod-template-hash: 7d8686fdfb}
  name: zonesd-a-t5jmp-7d8686fdfb
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: zonesd-a-t5jmp, uid: e886e5ba-2d12-4f36-a85e-e864b0a64b37}
  uid: 4a9721b2-9861-4199-8a83-a32554103056
spec:
  replicas: 1
  selector:
    matchLabels: {app: zonesd, apps.kruise.io/subset-name: a, pod-template-hash: 7d8686fdfb}
  template:
    metadata:
      labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: a, pod-template-hash: 7d8686fdfb}
    spec:
      containers:
      - image: app:1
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
  annotations: {apps.kruise.io/subset-patch: '', deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-01-02T17:38:58Z'
  generation: 1
  labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: b, pod-template-hash: 58cf7d5bcf}
  name: zonesd-b-2hlhw-58cf7d5bcf
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: zonesd-b-2hlhw, uid: abcc1d1b-de11-479e-9769-d337449f94fc}
  uid: 0390ec1f-6868-4fd7-b62c-283e5bd6844d
spec:
  replicas: 1
  selector:
    matchLabels: {app: zonesd, apps.kruise.io/subset-name: b, pod-template-hash: 58cf7d5bcf}
  template:
    metadata:
      labels: {app: zonesd, apps.kruise.io/controller-revision-hash: zonesd-95574f467, apps.kruise.io/subset-name: b, pod-template-hash: 58cf7d5bcf}
    spec:
      containers:
      - image: app:1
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
kind: StatefulSet
metadata:
  creationTimestamp: '2026-01-02T17:33:21Z'
  generation: 1
  labels: {kueue.x-k8s.io/queue-name: main}
  name: cache
  namespace: work
  uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: cache}
  serviceName: ''
  template:
    metadata:
      annotations: {kueue.x-k8s.io/pod-suspending-parent: statefulset}
      labels: {app: cache}
    spec:
      containers:
      - image: app:1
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
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, partition: 0}
    type: RollingUpdate
status: {availableReplicas: 2, collisionCount: 0, currentReplicas: 2, currentRevision: cache-778db57bb6, observedGeneration: 1, readyReplicas: 2, replicas: 2, updateRevision: cache-778db57bb6, updatedReplicas: 2}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:57Z'
  generateName: zoness-a-
  generation: 1
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: a}
  name: zoness-a-qcz7v
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zoness, uid: 3694edb1-2fee-43c8-a9e1-63999ddb0cb6}
  uid: b91f749e-2e81-4487-9f29-0509f86fec79
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zoness, apps.kruise.io/subset-name: a}
  serviceName: ''
  template:
    metadata:
      labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: a}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, partition: 0}
    type: RollingUpdate
status: {availableReplicas: 1, collisionCount: 0, currentReplicas: 1, currentRevision: zoness-a-qcz7v-8bf58f4c5, observedGeneration: 1, readyReplicas: 1, replicas: 1, updateRevision: zoness-a-qcz7v-8bf58f4c5, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:57Z'
  generateName: zoness-b-
  generation: 1
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: b}
  name: zoness-b-8sk6f
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zoness, uid: 3694edb1-2fee-43c8-a9e1-63999ddb0cb6}
  uid: 4c2eb73f-2008-4ce3-822b-9fbc46a23165
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zoness, apps.kruise.io/subset-name: b}
  serviceName: ''
  template:
    metadata:
      labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: b}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, partition: 0}
    type: RollingUpdate
status: {availableReplicas: 1, collisionCount: 0, currentReplicas: 1, currentRevision: zoness-b-8sk6f-56f75cd79d, observedGeneration: 1, readyReplicas: 1, replicas: 1, updateRevision: zoness-b-8sk6f-56f75cd79d, updatedReplicas: 1}
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: api}
      spec:
        containers:
        - image: app:2
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:35Z'
  labels: {app: api, controller.kubernetes.io/hash: 59cb657b65}
  name: api-59cb657b65
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: api, uid: 6e0bb480-5336-4b89-a697-db3564860759}
  uid: 8a18f5af-6c41-4604-85a9-8f547e86458d
revision: 2
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: api}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:14Z'
  labels: {app: api, controller.kubernetes.io/hash: f9884f98}
  name: api-f9884f98
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: api, uid: 6e0bb480-5336-4b89-a697-db3564860759}
  uid: 6a1125ec-98c1-4633-bd9c-82e3107b2f54
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        annotations: {kueue.x-k8s.io/pod-suspending-parent: statefulset}
        labels: {app: cache}
      spec:
        containers:
        - image: app:1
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
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:21Z'
  labels: {app: cache, controller.kubernetes.io/hash: 778db57bb6}
  name: cache-778db57bb6
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: cache, uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a}
  uid: 9346c5d4-ac25-471d-8c01-0191366bc3a3
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: db}
      spec:
        containers:
        - image: app:2
          imagePullPolicy: Always
          name: app
          resources:
            requests: {cpu: 100m}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        readinessGates:
        - {conditionType: InPlaceUpdateReady}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:35Z'
  labels: {app: db, controller.kubernetes.io/hash: 6fb8c78dc8}
  name: db-6fb8c78dc8
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: db, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
  uid: b1815f01-9934-4252-97ce-851dd94acbf5
revision: 2
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: db}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
          name: app
          resources:
            requests: {cpu: 100m}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        readinessGates:
        - {conditionType: InPlaceUpdateReady}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:14Z'
  labels: {app: db, controller.kubernetes.io/hash: 74846778d9}
  name: db-74846778d9
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: db, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
  uid: 72815974-3684-4755-abde-0179aef929f8
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: probe}
      spec:
        containers:
        - image: app:2
          name: app
          resources:
            requests: {cpu: 100m}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:35Z'
  labels: {app: probe, controller-revision-hash: 758d994b94}
  name: probe-758d994b94
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: DaemonSet, name: probe, uid: 9d7f66e8-0b7c-4060-a08d-45472c88cae0}
  uid: 4cd45e34-b390-4727-9654-eb57d55573a5
revision: 2
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: probe}
      spec:
        containers:
        - image: app:1
          name: app
          resources:
            requests: {cpu: 100m}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:15Z'
  labels: {app: probe, controller-revision-hash: d9578955f}
  name: probe-d9578955f
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: DaemonSet, name: probe, uid: 9d7f66e8-0b7c-4060-a08d-45472c88cae0}
  uid: 9623f0cc-13a9-46fc-9ef9-ac30e3606757
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: web}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:14Z'
  labels: {app: web, controller.kubernetes.io/hash: 5fb77c4d4}
  name: web-5fb77c4d4
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 84f4de6f-62ef-4925-a572-76469e87b2df
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: web}
      spec:
        containers:
        - image: app:2
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:34Z'
  labels: {app: web, controller.kubernetes.io/hash: 98ccb8555}
  name: web-98ccb8555
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: web, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
  uid: 49bd097b-3d89-4305-89bd-0af35a32f67d
revision: 2
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      cloneSetTemplate:
        metadata:
          creationTimestamp: null
          labels: {app: zones}
        spec:
          scaleStrategy: {}
          selector:
            matchLabels: {app: zones}
          template:
            metadata:
              creationTimestamp: null
              labels: {app: zones}
            spec:
              containers:
              - image: app:1
                name: app
                resources:
                  requests: {cpu: 100m}
          updateStrategy: {}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:33:18Z'
  labels: {controller.kubernetes.io/hash: 59d84d8f4f}
  name: zones-59d84d8f4f
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zones, uid: e16d8b73-803e-4703-a7e0-d9e3f795dd8d}
  uid: e2e7a98b-7bdf-499a-87c1-4611d885be4f
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: a}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: '', kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:19Z'
  labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: a, controller.kubernetes.io/hash: 7ff648cbcc}
  name: zones-a-fdlw9-7ff648cbcc
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: zones-a-fdlw9, uid: d6489750-c8ed-4b31-ba1e-9297569c302f}
  uid: 78bae566-9468-41df-86f2-b034d414c022
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: b}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: '', kruise.io/cloneset-volumeclaimtemplate-hash: ''}
  creationTimestamp: '2026-01-02T17:33:20Z'
  labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: b, controller.kubernetes.io/hash: 65b694d9bd}
  name: zones-b-kp8ds-65b694d9bd
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: CloneSet, name: zones-b-kp8ds, uid: ddb52a49-f9e2-4f56-a9cc-4b1e8c8c5a93}
  uid: e70a334c-a419-4bcc-8cdb-996ea075f907
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      advancedStatefulSetTemplate:
        metadata:
          creationTimestamp: null
          labels: {app: zonesa}
        spec:
          selector:
            matchLabels: {app: zonesa}
          template:
            metadata:
              creationTimestamp: null
              labels: {app: zonesa}
            spec:
              containers:
              - image: app:1
                name: app
                resources:
                  requests: {cpu: 100m}
          updateStrategy: {}
          volumeClaimUpdateStrategy: {}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:38:58Z'
  labels: {app: zonesa, controller.kubernetes.io/hash: 7f649fdcd8}
  name: zonesa-7f649fdcd8
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesa, uid: 49fc152a-0107-4683-be8f-4eedf92a6f0d}
  uid: 5a246b0c-5db6-4433-a0e7-c40ca4346ed3
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: a}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:59Z'
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: a, controller.kubernetes.io/hash: 6b54c45d94}
  name: zonesa-a-tnmdj-6b54c45d94
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zonesa-a-tnmdj, uid: 79fcd320-7e99-498e-8766-0741e247d7d0}
  uid: 11660caf-783a-40d3-a709-760e64781d08
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        creationTimestamp: null
        labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: b}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:59Z'
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: b, controller.kubernetes.io/hash: 569996f647}
  name: zonesa-b-8b9jk-569996f647
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zonesa-b-8b9jk, uid: 0b5fae67-0555-4c35-a131-f4c9bafb353b}
  uid: 77972281-7b6b-477d-943b-0642af1ef0d9
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      deploymentTemplate:
        metadata:
          creationTimestamp: null
          labels: {app: zonesd}
        spec:
          selector:
            matchLabels: {app: zonesd}
          strategy: {}
          template:
            metadata:
              creationTimestamp: null
              labels: {app: zonesd}
            spec:
              containers:
              - image: app:1
                name: app
                resources:
                  requests: {cpu: 100m}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:38:57Z'
  labels: {app: zonesd, controller.kubernetes.io/hash: 95574f467}
  name: zonesd-95574f467
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesd, uid: 52a3868b-421f-4a81-88f2-f5c9d7bac739}
  uid: 52ab48bc-8935-45bf-99e6-14184d08143c
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      statefulSetTemplate:
        metadata:
          creationTimestamp: null
          labels: {app: zoness}
        spec:
          selector:
            matchLabels: {app: zoness}
          serviceName: ''
          template:
            metadata:
              creationTimestamp: null
              labels: {app: zoness}
            spec:
              containers:
              - image: app:1
                imagePullPolicy: Always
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
          updateStrategy: {}
kind: ControllerRevision
metadata:
  creationTimestamp: '2026-01-02T17:38:57Z'
  labels: {app: zoness, controller.kubernetes.io/hash: 786b799ccd}
  name: zoness-786b799ccd
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zoness, uid: 3694edb1-2fee-43c8-a9e1-63999ddb0cb6}
  uid: 81f8d4b6-c9ff-40d9-bc52-cc0348d99c2a
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: a}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:57Z'
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: a, controller.kubernetes.io/hash: 8bf58f4c5}
  name: zoness-a-qcz7v-8bf58f4c5
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zoness-a-qcz7v, uid: b91f749e-2e81-4487-9f29-0509f86fec79}
  uid: d49f23a3-8730-499f-bd9c-46830513db3e
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: b}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: Always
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
kind: ControllerRevision
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:58Z'
  labels: {app: zoness, apps.kruise.io/controller-revision-hash: zoness-786b799ccd, apps.kruise.io/subset-name: b, controller.kubernetes.io/hash: 56f75cd79d}
  name: zoness-b-8sk6f-56f75cd79d
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: StatefulSet, name: zoness-b-8sk6f, uid: 4c2eb73f-2008-4ce3-822b-9fbc46a23165}
  uid: 9daba951-a4ad-495e-bad8-aea631f60853
revision: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: '2026-01-02T17:33:33Z'
  generation: 1
  labels: {kueue.x-k8s.io/queue-name: main}
  name: encode
  namespace: work
  uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c}
  suspend: true
  template:
    metadata:
      labels: {app: encode, batch.kubernetes.io/controller-uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c, batch.kubernetes.io/job-name: encode, controller-uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c, job-name: encode}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: '4'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - {lastProbeTime: '2026-01-02T17:33:33Z', lastTransitionTime: '2026-01-02T17:33:33Z', message: Job suspended, reason: JobSuspended, status: 'True', type: Suspended}
  ready: 0
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: '2026-01-02T17:33:20Z'
  generation: 2
  labels: {kueue.x-k8s.io/queue-name: main}
  name: render
  namespace: work
  uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e}
  suspend: false
  template:
    metadata:
      annotations: {kueue.x-k8s.io/workload: job-render-2464d}
      labels: {app: render, batch.kubernetes.io/controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, batch.kubernetes.io/job-name: render, controller-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e, job-name: render, kueue.x-k8s.io/cluster-queue-name: main, kueue.x-k8s.io/local-queue-name: main, kueue.x-k8s.io/podset: main}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests: {cpu: '2'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 2
  conditions:
  - {lastProbeTime: '2026-01-02T17:33:31Z', lastTransitionTime: '2026-01-02T17:33:31Z', message: Job resumed, reason: JobResumed, status: 'False', type: Suspended}
  ready: 2
  startTime: '2026-01-02T17:33:31Z'
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata: {creationTimestamp: '2026-01-02T17:33:14Z', generation: 2, name: api, namespace: work, uid: 6e0bb480-5336-4b89-a697-db3564860759}
spec:
  replicas: 3
  revisionHistoryLimit: 10
  scaleStrategy: {}
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: api}
    spec:
      containers:
      - image: app:2
        imagePullPolicy: Always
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
  updateStrategy: {maxSurge: 0, maxUnavailable: 20%, partition: 1, type: ReCreate}
status:
  availableReplicas: 3
  collisionCount: 0
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:17Z', message: 'Operation cannot be fulfilled on pods "api-4rrjq": the object has been modified; please apply your changes to the latest version and try again', status: 'True', type: FailedUpdate}
  currentRevision: api-f9884f98
  expectedUpdatedReplicas: 2
  labelSelector: app=api
  observedGeneration: 2
  readyReplicas: 3
  replicas: 3
  updateRevision: api-59cb657b65
  updatedAvailableReplicas: 2
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata: {creationTimestamp: '2026-01-02T17:33:14Z', generation: 2, name: web, namespace: work, uid: d1cdfe95-7faf-48d7-a93b-0467ff87cc10}
spec:
  replicas: 4
  revisionHistoryLimit: 10
  scaleStrategy: {}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: web}
    spec:
      containers:
      - image: app:2
        imagePullPolicy: Always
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
  updateStrategy:
    inPlaceUpdateStrategy: {}
    maxSurge: 0
    maxUnavailable: 20%
    partition: 2
    type: InPlaceIfPossible
status:
  availableReplicas: 4
  collisionCount: 0
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:17Z', message: 'Operation cannot be fulfilled on pods "web-rzw5m": the object has been modified; please apply your changes to the latest version and try again', status: 'True', type: FailedUpdate}
  currentRevision: web-5fb77c4d4
  expectedUpdatedReplicas: 2
  labelSelector: app=web
  observedGeneration: 2
  readyReplicas: 4
  replicas: 4
  updateRevision: web-98ccb8555
  updatedAvailableReplicas: 2
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:33:18Z'
  generateName: zones-a-
  generation: 1
  labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: a}
  name: zones-a-fdlw9
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zones, uid: e16d8b73-803e-4703-a7e0-d9e3f795dd8d}
  uid: d6489750-c8ed-4b31-ba1e-9297569c302f
spec:
  replicas: 1
  revisionHistoryLimit: 10
  scaleStrategy: {}
  selector:
    matchLabels: {app: zones, apps.kruise.io/subset-name: a}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: a}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy: {maxSurge: 0, maxUnavailable: 20%, partition: 0, type: ReCreate}
status: {availableReplicas: 1, collisionCount: 0, currentRevision: zones-a-fdlw9-7ff648cbcc, expectedUpdatedReplicas: 1, labelSelector: 'app=zones,apps.kruise.io/subset-name=a', observedGeneration: 1, readyReplicas: 1, replicas: 1, updateRevision: zones-a-fdlw9-7ff648cbcc, updatedAvailableReplicas: 1, updatedReadyReplicas: 1, updatedReplicas: 1}
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:33:19Z'
  generateName: zones-b-
  generation: 1
  labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: b}
  name: zones-b-kp8ds
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zones, uid: e16d8b73-803e-4703-a7e0-d9e3f795dd8d}
  uid: ddb52a49-f9e2-4f56-a9cc-4b1e8c8c5a93
spec:
  replicas: 1
  revisionHistoryLimit: 10
  scaleStrategy: {}
  selector:
    matchLabels: {app: zones, apps.kruise.io/subset-name: b}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: zones, apps.kruise.io/controller-revision-hash: zones-59d84d8f4f, apps.kruise.io/subset-name: b}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy: {maxSurge: 0, maxUnavailable: 20%, partition: 0, type: ReCreate}
status:
  availableReplicas: 1
  collisionCount: 0
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:24Z', message: 'Operation cannot be fulfilled on pods "zones-b-kp8ds-dpdqs": the object has been modified; please apply your changes to the latest version and try again', status: 'True', type: FailedUpdate}
  currentRevision: zones-b-kp8ds-65b694d9bd
  expectedUpdatedReplicas: 1
  labelSelector: app=zones,apps.kruise.io/subset-name=b
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updateRevision: zones-b-kp8ds-65b694d9bd
  updatedAvailableReplicas: 1
  updatedReadyReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps.kruise.io/v1alpha1
kind: UnitedDeployment
metadata: {creationTimestamp: '2026-01-02T17:33:17Z', generation: 1, name: zones, namespace: work, uid: e16d8b73-803e-4703-a7e0-d9e3f795dd8d}
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zones}
  template:
    cloneSetTemplate:
      metadata:
        creationTimestamp: null
        labels: {app: zones}
      spec:
        scaleStrategy: {}
        selector:
          matchLabels: {app: zones}
        template:
          metadata:
            creationTimestamp: null
            labels: {app: zones}
          spec:
            containers:
            - image: app:1
              name: app
              resources:
                requests: {cpu: 100m}
        updateStrategy: {}
  topology:
    scheduleStrategy: {}
    subsets:
    - name: a
      nodeSelectorTerm: {}
    - name: b
      nodeSelectorTerm: {}
  updateStrategy:
    manualUpdate: {}
    type: Manual
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:17Z', message: '', reason: UnitedDeploymentRevisionUpdated, status: 'True', type: UnitedDeploymentUpdated}
  - {lastTransitionTime: '2026-01-02T17:33:19Z', status: 'True', type: SubsetProvisioned}
  - {lastTransitionTime: '2026-01-02T17:33:19Z', status: 'True', type: SubsetUpdated}
  currentRevision: zones-59d84d8f4f
  labelSelector: app=zones
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  subsetReplicas: {a: 1, b: 1}
  subsetStatuses:
  - {name: a, readyReplicas: 1, replicas: 1}
  - {name: b, readyReplicas: 1, replicas: 1}
  updateStatus:
    currentPartitions: {a: 0, b: 0}
    updatedRevision: zones-59d84d8f4f
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1alpha1
kind: UnitedDeployment
metadata: {creationTimestamp: '2026-01-02T17:38:57Z', generation: 1, name: zonesa, namespace: work, uid: 49fc152a-0107-4683-be8f-4eedf92a6f0d}
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesa}
  template:
    advancedStatefulSetTemplate:
      metadata:
        creationTimestamp: null
        labels: {app: zonesa}
      spec:
        selector:
          matchLabels: {app: zonesa}
        template:
          metadata:
            creationTimestamp: null
            labels: {app: zonesa}
          spec:
            containers:
            - image: app:1
              name: app
              resources:
                requests: {cpu: 100m}
        updateStrategy: {}
        volumeClaimUpdateStrategy: {}
  topology:
    scheduleStrategy: {}
    subsets:
    - name: a
      nodeSelectorTerm: {}
    - name: b
      nodeSelectorTerm: {}
  updateStrategy:
    manualUpdate: {}
    type: Manual
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:38:57Z', message: '', reason: UnitedDeploymentRevisionUpdated, status: 'True', type: UnitedDeploymentUpdated}
  - {lastTransitionTime: '2026-01-02T17:38:59Z', status: 'True', type: SubsetProvisioned}
  - {lastTransitionTime: '2026-01-02T17:38:59Z', status: 'True', type: SubsetUpdated}
  currentRevision: zonesa-7f649fdcd8
  labelSelector: app=zonesa
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  subsetReplicas: {a: 1, b: 1}
  subsetStatuses:
  - {name: a, readyReplicas: 1, replicas: 1}
  - {name: b, readyReplicas: 1, replicas: 1}
  updateStatus:
    currentPartitions: {a: 0, b: 0}
    updatedRevision: zonesa-7f649fdcd8
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1alpha1
kind: UnitedDeployment
metadata: {creationTimestamp: '2026-01-02T17:38:57Z', generation: 1, name: zonesd, namespace: work, uid: 52a3868b-421f-4a81-88f2-f5c9d7bac739}
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesd}
  template:
    deploymentTemplate:
      metadata:
        creationTimestamp: null
        labels: {app: zonesd}
      spec:
        selector:
          matchLabels: {app: zonesd}
        strategy: {}
        template:
          metadata:
            creationTimestamp: null
            labels: {app: zonesd}
          spec:
            containers:
            - image: app:1
              name: app
              resources:
                requests: {cpu: 100m}
  topology:
    scheduleStrategy: {}
    subsets:
    - name: a
      nodeSelectorTerm: {}
    - name: b
      nodeSelectorTerm: {}
  updateStrategy:
    manualUpdate: {}
    type: Manual
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:38:57Z', message: '', reason: UnitedDeploymentRevisionUpdated, status: 'True', type: UnitedDeploymentUpdated}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', status: 'True', type: SubsetProvisioned}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', status: 'True', type: SubsetUpdated}
  currentRevision: zonesd-95574f467
  labelSelector: app=zonesd
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  subsetReplicas: {a: 1, b: 1}
  subsetStatuses:
  - {name: a, readyReplicas: 1, replicas: 1}
  - {name: b, readyReplicas: 1, replicas: 1}
  updateStatus:
    currentPartitions: {a: 0, b: 0}
    updatedRevision: zonesd-95574f467
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1alpha1
kind: UnitedDeployment
metadata: {creationTimestamp: '2026-01-02T17:38:57Z', generation: 1, name: zoness, namespace: work, uid: 3694edb1-2fee-43c8-a9e1-63999ddb0cb6}
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zoness}
  template:
    statefulSetTemplate:
      metadata:
        creationTimestamp: null
        labels: {app: zoness}
      spec:
        selector:
          matchLabels: {app: zoness}
        serviceName: ''
        template:
          metadata:
            creationTimestamp: null
            labels: {app: zoness}
          spec:
            containers:
            - image: app:1
              imagePullPolicy: Always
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
        updateStrategy: {}
  topology:
    scheduleStrategy: {}
    subsets:
    - name: a
      nodeSelectorTerm: {}
    - name: b
      nodeSelectorTerm: {}
  updateStrategy:
    manualUpdate: {}
    type: Manual
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:38:57Z', message: '', reason: UnitedDeploymentRevisionUpdated, status: 'True', type: UnitedDeploymentUpdated}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', status: 'True', type: SubsetProvisioned}
  - {lastTransitionTime: '2026-01-02T17:38:58Z', status: 'True', type: SubsetUpdated}
  currentRevision: zoness-786b799ccd
  labelSelector: app=zoness
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  subsetReplicas: {a: 1, b: 1}
  subsetStatuses:
  - {name: a, readyReplicas: 1, replicas: 1}
  - {name: b, readyReplicas: 1, replicas: 1}
  updateStatus:
    currentPartitions: {a: 0, b: 0}
    updatedRevision: zoness-786b799ccd
  updatedReadyReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps.kruise.io/v1beta1
kind: StatefulSet
metadata: {creationTimestamp: '2026-01-02T17:33:14Z', generation: 2, name: db, namespace: work, uid: 36b67bb3-74fd-4556-a463-d91db717a413}
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: Parallel
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: db}
  serviceName: db
  template:
    metadata:
      creationTimestamp: null
      labels: {app: db}
    spec:
      containers:
      - image: app:2
        imagePullPolicy: Always
        name: app
        resources:
          requests: {cpu: 100m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      readinessGates:
      - {conditionType: InPlaceUpdateReady}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, minReadySeconds: 0, partition: 1, podUpdatePolicy: InPlaceIfPossible}
    type: RollingUpdate
  volumeClaimUpdateStrategy: {}
status: {availableReplicas: 3, collisionCount: 0, currentReplicas: 1, currentRevision: db-74846778d9, labelSelector: app=db, observedGeneration: 2, readyReplicas: 3, replicas: 3, updateRevision: db-6fb8c78dc8, updatedAvailableReplicas: 2, updatedReadyReplicas: 2, updatedReplicas: 2}
---
apiVersion: apps.kruise.io/v1beta1
kind: StatefulSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:58Z'
  generateName: zonesa-a-
  generation: 1
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: a}
  name: zonesa-a-tnmdj
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesa, uid: 49fc152a-0107-4683-be8f-4eedf92a6f0d}
  uid: 79fcd320-7e99-498e-8766-0741e247d7d0
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesa, apps.kruise.io/subset-name: a}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: a}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, minReadySeconds: 0, partition: 0, podUpdatePolicy: ReCreate}
    type: RollingUpdate
  volumeClaimUpdateStrategy: {}
status: {availableReplicas: 1, collisionCount: 0, currentReplicas: 1, currentRevision: zonesa-a-tnmdj-6b54c45d94, labelSelector: 'app=zonesa,apps.kruise.io/subset-name=a', observedGeneration: 1, readyReplicas: 1, replicas: 1, updateRevision: zonesa-a-tnmdj-6b54c45d94, updatedAvailableReplicas: 1, updatedReadyReplicas: 1, updatedReplicas: 1}
---
apiVersion: apps.kruise.io/v1beta1
kind: StatefulSet
metadata:
  annotations: {apps.kruise.io/subset-patch: ''}
  creationTimestamp: '2026-01-02T17:38:59Z'
  generateName: zonesa-b-
  generation: 1
  labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: b}
  name: zonesa-b-8b9jk
  namespace: work
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1alpha1, blockOwnerDeletion: true, controller: true, kind: UnitedDeployment, name: zonesa, uid: 49fc152a-0107-4683-be8f-4eedf92a6f0d}
  uid: 0b5fae67-0555-4c35-a131-f4c9bafb353b
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: zonesa, apps.kruise.io/subset-name: b}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: zonesa, apps.kruise.io/controller-revision-hash: zonesa-7f649fdcd8, apps.kruise.io/subset-name: b}
    spec:
      containers:
      - image: app:1
        imagePullPolicy: Always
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
  updateStrategy:
    rollingUpdate: {maxUnavailable: 1, minReadySeconds: 0, partition: 0, podUpdatePolicy: ReCreate}
    type: RollingUpdate
  volumeClaimUpdateStrategy: {}
status: {availableReplicas: 1, collisionCount: 0, currentReplicas: 1, currentRevision: zonesa-b-8b9jk-569996f647, labelSelector: 'app=zonesa,apps.kruise.io/subset-name=b', observedGeneration: 1, readyReplicas: 1, replicas: 1, updateRevision: zonesa-b-8b9jk-569996f647, updatedAvailableReplicas: 1, updatedReadyReplicas: 1, updatedReplicas: 1}
---
apiVersion: apps.kruise.io/v1beta1
kind: DaemonSet
metadata: {creationTimestamp: '2026-01-02T17:33:15Z', generation: 2, name: probe, namespace: work, uid: 9d7f66e8-0b7c-4060-a08d-45472c88cae0}
spec:
  burstReplicas: 250
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: probe}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: probe}
    spec:
      containers:
      - image: app:2
        name: app
        resources:
          requests: {cpu: 100m}
  updateStrategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1, partition: 1, rollingUpdateType: Standard}
    type: RollingUpdate
status: {currentNumberScheduled: 2, desiredNumberScheduled: 2, numberAvailable: 2, numberMisscheduled: 0, numberReady: 2, observedGeneration: 2, updateRevision: 758d994b94, updatedNumberScheduled: 1}
---
apiVersion: apps.kruise.io/v1beta1
kind: SidecarSet
metadata:
  annotations: {kruise.io/sidecarset-hash: z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw, kruise.io/sidecarset-hash-without-image: z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4}
  creationTimestamp: '2026-01-02T17:33:10Z'
  generation: 2
  name: logs
  uid: e029f493-7a64-471b-ba47-143c1c42b2e0
spec:
  containers:
  - image: logs:2
    imagePullPolicy: IfNotPresent
    name: logs
    podInjectPolicy: BeforeAppContainer
    resources: {}
    shareVolumePolicy: {type: disabled}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    upgradeStrategy: {upgradeType: ColdUpgrade}
  injectionStrategy: {}
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: web}
  updateStrategy: {maxUnavailable: 1, partition: 2, type: RollingUpdate}
status: {collisionCount: 0, latestRevision: logs-6bc9854944, matchedPods: 4, observedGeneration: 2, readyPods: 4, updatedPods: 2, updatedReadyPods: 2}
---
apiVersion: policy.kruise.io/v1alpha1
kind: PodUnavailableBudget
metadata: {creationTimestamp: '2026-01-02T17:33:16Z', generation: 1, name: web, namespace: work, uid: 7ad0b4ff-d1fa-4525-b5cb-36c1798d93dc}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
status: {currentAvailable: 4, desiredAvailable: 3, observedGeneration: 1, totalReplicas: 4, unavailableAllowed: 1}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {creationTimestamp: '2026-01-02T17:33:19Z', generation: 1, name: half, namespace: work, uid: dccb3a9a-0908-4630-8f2a-8d06f8a53c04}
spec:
  maxRetry: 3
  minAvailable: 1
  policies:
  - {action: RestartJob, event: PodEvicted}
  queue: research
  schedulerName: volcano
  tasks:
  - maxRetry: 3
    minAvailable: 2
    name: worker
    replicas: 2
    template:
      metadata:
        labels: {app: half}
      spec:
        containers:
        - image: app:1
          name: app
          resources:
            requests: {cpu: '1'}
        restartPolicy: Never
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:25Z', status: Pending}
  - {lastTransitionTime: '2026-01-02T17:33:34Z', status: Running}
  minAvailable: 1
  running: 1
  state: {lastTransitionTime: '2026-01-02T17:33:34Z', phase: Running}
  succeeded: 1
  taskStatusCount:
    worker:
      phase: {Running: 1, Succeeded: 1}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {creationTimestamp: '2026-01-02T17:33:33Z', generation: 1, name: later, namespace: work, uid: 5f939744-b2a2-46d5-b625-8a91194ca7be}
spec:
  maxRetry: 3
  minAvailable: 3
  policies:
  - {action: RestartJob, event: PodEvicted}
  queue: research
  schedulerName: volcano
  tasks:
  - maxRetry: 3
    minAvailable: 3
    name: worker
    replicas: 3
    template:
      metadata:
        labels: {app: later}
      spec:
        containers:
        - image: app:1
          name: app
          resources:
            requests: {cpu: '3'}
        restartPolicy: Never
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:33Z', status: Pending}
  minAvailable: 3
  state: {lastTransitionTime: '2026-01-02T17:33:33Z', phase: Pending}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {creationTimestamp: '2026-01-02T17:33:18Z', generation: 1, name: train, namespace: work, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
spec:
  maxRetry: 3
  minAvailable: 3
  plugins:
    env: []
    ssh: []
    svc: []
  policies:
  - {action: RestartJob, event: PodEvicted}
  queue: research
  schedulerName: volcano
  tasks:
  - maxRetry: 3
    minAvailable: 3
    name: worker
    replicas: 3
    template:
      metadata:
        labels: {app: train}
      spec:
        containers:
        - image: app:1
          name: app
          resources:
            requests: {cpu: '2'}
        restartPolicy: Never
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:32Z', status: Pending}
  - {lastTransitionTime: '2026-01-02T17:33:32Z', status: Running}
  controlledResources: {plugin-env: env, plugin-ssh: ssh, plugin-svc: svc}
  minAvailable: 3
  running: 3
  state: {lastTransitionTime: '2026-01-02T17:33:32Z', phase: Running}
  taskStatusCount:
    worker:
      phase: {Running: 3}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  creationTimestamp: '2026-01-02T17:33:20Z'
  generation: 5
  name: half-dccb3a9a-0908-4630-8f2a-8d06f8a53c04
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: half, uid: dccb3a9a-0908-4630-8f2a-8d06f8a53c04}
  uid: ca310960-43ce-4213-a908-90072597942a
spec:
  minMember: 1
  minResources: {count/pods: '1', cpu: '1', pods: '1', requests.cpu: '1'}
  minTaskMember: {worker: 2}
  queue: research
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:34Z', reason: '', status: 'True', transitionID: 0cec158f-4612-465f-bd59-f118955940e2, type: Scheduled}
  phase: Running
  running: 1
  succeeded: 1
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  creationTimestamp: '2026-01-02T17:33:33Z'
  generation: 2
  name: later-5f939744-b2a2-46d5-b625-8a91194ca7be
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: later, uid: 5f939744-b2a2-46d5-b625-8a91194ca7be}
  uid: 18a0e4d9-a20c-4ed4-b574-307310446084
spec:
  minMember: 3
  minResources: {count/pods: '3', cpu: '9', pods: '3', requests.cpu: '9'}
  minTaskMember: {worker: 3}
  queue: research
status: {phase: Pending}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  creationTimestamp: '2026-01-02T17:33:29Z'
  generation: 3
  name: podgroup-21dae5c4-a775-45b8-b19c-e8659184c32e
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: infer-6dc85bbcf9, uid: 21dae5c4-a775-45b8-b19c-e8659184c32e}
  uid: a21d6678-3a36-4458-9dfc-dafca158aa9c
spec:
  minMember: 1
  minResources: {count/pods: '1', cpu: 100m, pods: '1', requests.cpu: 100m}
  queue: default
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:36Z', reason: '', status: 'True', transitionID: 507d3db8-8528-498d-8aa3-56d2fd50c28a, type: Scheduled}
  phase: Running
  running: 1
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  creationTimestamp: '2026-01-02T17:33:23Z'
  generation: 4
  name: train-5b4699f5-06d7-4390-a864-214dc61e7b0f
  namespace: work
  ownerReferences:
  - {apiVersion: batch.volcano.sh/v1alpha1, blockOwnerDeletion: true, controller: true, kind: Job, name: train, uid: 5b4699f5-06d7-4390-a864-214dc61e7b0f}
  uid: f57df879-e608-4831-974a-d37cb677aba0
spec:
  minMember: 3
  minResources: {count/pods: '3', cpu: '6', pods: '3', requests.cpu: '6'}
  minTaskMember: {worker: 3}
  queue: research
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:34Z', reason: '', status: 'True', transitionID: 0cec158f-4612-465f-bd59-f118955940e2, type: Scheduled}
  phase: Running
  running: 3
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {creationTimestamp: '2026-01-02T17:24:09Z', generation: 2, name: default, uid: 1a3bc4bb-e748-417c-b415-91cf35c9d7b5}
spec:
  dequeueStrategy: traverse
  guarantee: {}
  parent: root
  reclaimable: true
  weight: 1
status:
  allocated: {cpu: 100m, memory: '0', pods: '1'}
  reservation: {}
  state: Open
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {creationTimestamp: '2026-01-02T17:33:09Z', generation: 2, name: research, uid: 3e11ed44-d71e-47e0-bf1f-e2072ad0623e}
spec:
  capability: {cpu: 12}
  dequeueStrategy: traverse
  parent: root
  reclaimable: true
  weight: 1
status:
  allocated: {cpu: '7', memory: '0', pods: '4'}
  reservation: {}
  state: Open
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {creationTimestamp: '2026-01-02T17:24:09Z', generation: 1, name: root, uid: a16af89e-bf54-430c-bdca-2755725116d4}
spec:
  dequeueStrategy: traverse
  guarantee: {}
  reclaimable: false
  weight: 1
status:
  allocated: {cpu: 7100m, memory: '0', pods: '5'}
  reservation: {}
  state: Open
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  annotations: {kueue.x-k8s.io/is-group-workload: 'true'}
  creationTimestamp: '2026-01-02T17:33:25Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  name: group
  namespace: work
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: group-0, uid: af000abd-2437-40c4-8a25-9ae6d5747e32}
  - {apiVersion: v1, kind: Pod, name: group-1, uid: 9c1d52ff-8bc4-4ff2-a738-f2378ebb8d51}
  uid: 7fc2c9bd-0603-41e6-bdfa-a43ece415874
spec:
  active: true
  podSets:
  - count: 2
    name: 5949e52e
    template:
      metadata: {}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources:
            requests: {cpu: 100m}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-xjqms, readOnly: true}
        dnsPolicy: ClusterFirst
        enableServiceLinks: true
        preemptionPolicy: PreemptLowerPriority
        priority: 0
        restartPolicy: Never
        schedulerName: default-scheduler
        schedulingGates:
        - {name: kueue.x-k8s.io/admission}
        - {name: kueue.x-k8s.io/topology}
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        tolerations:
        - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
        - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
        volumes:
        - name: kube-api-access-xjqms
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
    topologyRequest: {podIndexLabel: kueue.x-k8s.io/pod-group-pod-index}
  priority: 0
  queueName: main
status:
  admission:
    clusterQueue: main
    podSetAssignments:
    - count: 2
      flavors: {cpu: any}
      name: 5949e52e
      resourceUsage: {cpu: 200m}
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:26Z', message: '', observedGeneration: 1, reason: QuotaReserved, status: 'True', type: QuotaReserved}
  - {lastTransitionTime: '2026-01-02T17:33:26Z', message: '', observedGeneration: 1, reason: Admitted, status: 'True', type: Admitted}
  - {lastTransitionTime: '2026-01-02T17:33:32Z', message: '', observedGeneration: 1, reason: Started, status: 'True', type: PodsReady}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  creationTimestamp: '2026-01-02T17:33:33Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  labels: {kueue.x-k8s.io/job-uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c}
  name: job-encode-256a4
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: encode, uid: 6ea9f373-8ed3-477d-b171-fdef5dae273c}
  uid: fbbe06a6-cd09-4932-9852-f4f7d4f4d9d2
spec:
  active: true
  podSets:
  - count: 2
    name: main
    template:
      metadata:
        labels: {app: encode, batch.kubernetes.io/job-name: encode}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources:
            requests: {cpu: '4'}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index}
  priority: 0
  queueName: main
status:
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:34Z', message: '', observedGeneration: 1, reason: Pending, status: 'False', type: QuotaReserved}
  - {lastTransitionTime: '2026-01-02T17:33:34Z', message: '', observedGeneration: 1, reason: WaitForStart, status: 'False', type: PodsReady}
  resourceRequests:
  - name: main
    resources: {cpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  creationTimestamp: '2026-01-02T17:33:21Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  labels: {kueue.x-k8s.io/job-uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e}
  name: job-render-2464d
  namespace: work
  ownerReferences:
  - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: render, uid: 6d637bc7-576a-497e-a3dc-68f2ed6efe5e}
  uid: e08d81f9-0aec-406c-a58e-68af82433bd8
spec:
  active: true
  podSets:
  - count: 2
    name: main
    template:
      metadata:
        labels: {app: render, batch.kubernetes.io/job-name: render}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources:
            requests: {cpu: '2'}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    topologyRequest: {podIndexLabel: batch.kubernetes.io/job-completion-index}
  priority: 0
  queueName: main
status:
  admission:
    clusterQueue: main
    podSetAssignments:
    - count: 2
      flavors: {cpu: any}
      name: main
      resourceUsage: {cpu: '4'}
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:34Z', message: '', observedGeneration: 1, reason: Started, status: 'True', type: PodsReady}
  - {lastTransitionTime: '2026-01-02T17:33:21Z', message: '', observedGeneration: 1, reason: QuotaReserved, status: 'True', type: QuotaReserved}
  - {lastTransitionTime: '2026-01-02T17:33:21Z', message: '', observedGeneration: 1, reason: Admitted, status: 'True', type: Admitted}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  creationTimestamp: '2026-01-02T17:33:23Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  labels: {kueue.x-k8s.io/job-uid: 4a93070b-4422-4db7-9077-59519457771f}
  name: pod-serve-66946d776d-jlpzj-93161
  namespace: work
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: Pod, name: serve-66946d776d-jlpzj, uid: 4a93070b-4422-4db7-9077-59519457771f}
  uid: d55345ab-69cc-4493-8f26-5b4160b0f435
spec:
  active: true
  podSets:
  - count: 1
    name: main
    template:
      metadata: {}
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources:
            requests: {cpu: 100m}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-kzbbw, readOnly: true}
        dnsPolicy: ClusterFirst
        enableServiceLinks: true
        preemptionPolicy: PreemptLowerPriority
        priority: 0
        restartPolicy: Always
        schedulerName: default-scheduler
        schedulingGates:
        - {name: kueue.x-k8s.io/admission}
        - {name: kueue.x-k8s.io/topology}
        securityContext: {}
        serviceAccount: default
        serviceAccountName: default
        terminationGracePeriodSeconds: 30
        tolerations:
        - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
        - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
        volumes:
        - name: kube-api-access-kzbbw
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
    topologyRequest: {podIndexLabel: kueue.x-k8s.io/pod-group-pod-index}
  priority: 0
  queueName: main
status:
  admission:
    clusterQueue: main
    podSetAssignments:
    - count: 1
      flavors: {cpu: any}
      name: main
      resourceUsage: {cpu: 100m}
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:24Z', message: '', observedGeneration: 1, reason: QuotaReserved, status: 'True', type: QuotaReserved}
  - {lastTransitionTime: '2026-01-02T17:33:24Z', message: '', observedGeneration: 1, reason: Admitted, status: 'True', type: Admitted}
  - {lastTransitionTime: '2026-01-02T17:33:31Z', message: '', observedGeneration: 1, reason: Started, status: 'True', type: PodsReady}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  annotations: {kueue.x-k8s.io/is-group-workload: 'true', kueue.x-k8s.io/job-owner-gvk: 'apps/v1, Kind=StatefulSet', kueue.x-k8s.io/job-owner-name: cache}
  creationTimestamp: '2026-01-02T17:33:22Z'
  generation: 1
  labels: {kueue.x-k8s.io/job-uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a}
  name: statefulset-cache-ddde6
  namespace: work
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: ec1ea821-f24a-4761-96ae-df73a9b06d5a}
  - {apiVersion: v1, kind: Pod, name: cache-0, uid: 7ff5c720-ae09-4cf4-a8c2-26d6b5390370}
  - {apiVersion: v1, kind: Pod, name: cache-1, uid: dfe4095f-14a5-42a5-853f-4864771271c5}
  uid: 89ba7d56-e2b3-4340-8da6-62183fbe82ef
spec:
  active: true
  podSets:
  - count: 2
    name: main
    template:
      metadata: {}
      spec:
        containers:
        - image: app:1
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
    topologyRequest: {podIndexLabel: apps.kubernetes.io/pod-index}
  priority: 0
  queueName: main
status:
  admission:
    clusterQueue: main
    podSetAssignments:
    - count: 2
      flavors: {cpu: any}
      name: main
      resourceUsage: {cpu: 200m}
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:22Z', message: '', observedGeneration: 1, reason: QuotaReserved, status: 'True', type: QuotaReserved}
  - {lastTransitionTime: '2026-01-02T17:33:22Z', message: '', observedGeneration: 1, reason: Admitted, status: 'True', type: Admitted}
  - {lastTransitionTime: '2026-01-02T17:33:34Z', message: '', observedGeneration: 1, reason: Started, status: 'True', type: PodsReady}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  creationTimestamp: '2026-01-02T17:33:08Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  name: main
  uid: 2ef90032-5691-4d64-a4c7-7f62a7ad5781
spec:
  flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}
  namespaceSelector: {}
  preemption:
    borrowWithinCohort: {policy: Never}
    reclaimWithinCohort: Never
    withinClusterQueue: Never
  queueingStrategy: BestEffortFIFO
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: '10'}
  stopPolicy: None
status:
  admittedWorkloads: 4
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:08Z', message: '', observedGeneration: 1, reason: Ready, status: 'True', type: Active}
  flavorsReservation:
  - name: any
    resources:
    - {borrowed: '0', name: cpu, total: 4500m}
  flavorsUsage:
  - name: any
    resources:
    - {borrowed: '0', name: cpu, total: 4500m}
  pendingWorkloads: 1
  reservingWorkloads: 4
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {creationTimestamp: '2026-01-02T17:33:09Z', generation: 1, name: main, namespace: work, uid: 3b17503d-594d-40ac-852e-853a3105f2cf}
spec: {clusterQueue: main, stopPolicy: None}
status:
  admittedWorkloads: 4
  conditions:
  - {lastTransitionTime: '2026-01-02T17:33:09Z', message: '', observedGeneration: 1, reason: Ready, status: 'True', type: Active}
  flavorsReservation:
  - name: any
    resources:
    - {name: cpu, total: 4500m}
  flavorsUsage:
  - name: any
    resources:
    - {name: cpu, total: 4500m}
  pendingWorkloads: 1
  reservingWorkloads: 4
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  creationTimestamp: '2026-01-02T17:33:08Z'
  finalizers: [kueue.x-k8s.io/resource-in-use]
  generation: 1
  name: any
  uid: c4605b1a-e4f4-4f6e-89e5-bb94def0d9fc
spec: {}
---
apiVersion: apps/v1
data:
  spec:
    $patch: replace
    containers:
    - image: logs:1
      imagePullPolicy: IfNotPresent
      name: logs
      podInjectPolicy: BeforeAppContainer
      resources: {}
      shareVolumePolicy: {type: disabled}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      upgradeStrategy: {upgradeType: ColdUpgrade}
    imagePullSecrets: null
    initContainers: null
    patchPodMetadata: null
    volumes: null
kind: ControllerRevision
metadata:
  annotations: {kruise.io/sidecarset-hash: b49vx87w9xx74567cxc256dz49z6w49c7wfzccv9dz68z452xv4v65d44b69c44x, kruise.io/sidecarset-hash-without-image: z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4}
  creationTimestamp: '2026-01-02T17:33:10Z'
  labels: {controller.kubernetes.io/hash: 5b6968bf9f, kruise.io/sidecarset-name: logs}
  name: logs-5b6968bf9f
  namespace: kruise-system
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: SidecarSet, name: logs, uid: e029f493-7a64-471b-ba47-143c1c42b2e0}
  uid: 5cc6eb14-4067-4401-b55d-3c889348a5eb
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    $patch: replace
    containers:
    - image: logs:2
      imagePullPolicy: IfNotPresent
      name: logs
      podInjectPolicy: BeforeAppContainer
      resources: {}
      shareVolumePolicy: {type: disabled}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      upgradeStrategy: {upgradeType: ColdUpgrade}
    imagePullSecrets: null
    initContainers: null
    patchPodMetadata: null
    volumes: null
kind: ControllerRevision
metadata:
  annotations: {kruise.io/sidecarset-hash: z5c4v6f9bfz7d76dxbwc8bdd5d626bw94ccwxv44f8bvbx6d9c64xwx957742ccw, kruise.io/sidecarset-hash-without-image: z424zbbdxv9bd499458cvzbd5xvzb7xz82x7wbbf48v2648w6ddz4dxdc9v922z4}
  creationTimestamp: '2026-01-02T17:33:36Z'
  labels: {controller.kubernetes.io/hash: 6bc9854944, kruise.io/sidecarset-name: logs}
  name: logs-6bc9854944
  namespace: kruise-system
  ownerReferences:
  - {apiVersion: apps.kruise.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: SidecarSet, name: logs, uid: e029f493-7a64-471b-ba47-143c1c42b2e0}
  uid: f8bc58f3-87ad-4a6f-aad6-4f21fbce59b8
revision: 2
