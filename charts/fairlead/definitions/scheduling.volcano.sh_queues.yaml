---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: queues.scheduling.volcano.sh
spec:
  group: scheduling.volcano.sh
  names:
    kind: Queue
    listKind: QueueList
    plural: queues
    shortNames:
    - q
    - queue-v1beta1
    singular: queue
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.parent
      name: PARENT
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          Queue is one tenant's share of the cluster. Jobs and PodGroups name the queue
          that is charged for them.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: What the queue may use, and how it ranks among the others.
            properties:
              affinity:
                description: The node groups that the queue's pods seek or avoid,
                  if the scheduler has the nodegroup plugin.
                properties:
                  nodeGroupAffinity:
                    description: Groups to use. A node's group is its volcano.sh/nodegroup-name
                      label.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        description: Node groups for which the rule holds where it
                          can.
                        items:
                          type: string
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        description: Node groups for which the rule must hold.
                        items:
                          type: string
                        type: array
                    type: object
                  nodeGroupAntiAffinity:
                    description: Groups to stay out of.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        description: Node groups for which the rule holds where it
                          can.
                        items:
                          type: string
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        description: Node groups for which the rule must hold.
                        items:
                          type: string
                        type: array
                    type: object
                type: object
              capability:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: |-
                  The most that the queue's pods may request in all. A resource left out, or
                  cpu or memory of 0, has no limit.
                type: object
              dequeueStrategy:
                default: traverse
                description: With fifo, a job that cannot start holds back those behind
                  it. With traverse they may pass it.
                enum:
                - fifo
                - traverse
                type: string
              deserved:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: |-
                  The queue's entitlement where shares are stated outright, not derived from
                  weights. It must lie between guarantee and capability.
                type: object
              extendClusters:
                description: Other clusters that the queue extends to. Stored, and
                  has no effect.
                items:
                  description: Cluster is a queue's part in another cluster.
                  properties:
                    capacity:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: What the cluster offers the queue.
                      type: object
                    name:
                      description: The cluster's name.
                      type: string
                    weight:
                      description: The cluster's weight among those listed.
                      format: int32
                      type: integer
                  type: object
                type: array
              guarantee:
                description: What is kept free for this queue even while it is idle.
                properties:
                  resource:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The amounts that no other queue may use. Each needs
                      a deserved amount at least as large.
                    type: object
                type: object
              parent:
                description: |-
                  The queue above this one. Defaults to root. Its amounts bind this queue if the
                  scheduler's capacity plugin has enableHierarchy.
                maxLength: 253
                type: string
              priority:
                description: Queues of higher priority are served first, whatever
                  their shares.
                format: int32
                minimum: 0
                type: integer
              reclaimable:
                description: |-
                  Whether other queues may evict this one's pods while it is over its share.
                  Defaults to true. Nothing is evicted unless the scheduler's actions include reclaim.
                type: boolean
              type:
                description: A free-form category. Stored, and has no effect.
                maxLength: 253
                type: string
              weight:
                default: 1
                description: Queues that have work split the cluster in proportion
                  to their weights.
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
            type: object
          status:
            description: Whether the queue takes work, and what it holds.
            properties:
              allocated:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: What the queue's pods that have nodes request in all.
                  Like the counts, it includes the queues below.
                type: object
              completed:
                description: How many have finished and still exist.
                format: int32
                minimum: 0
                type: integer
              inqueue:
                description: How many are admitted and have yet to start.
                format: int32
                minimum: 0
                type: integer
              pending:
                description: How many of the queue's PodGroups await admission.
                format: int32
                minimum: 0
                type: integer
              reservation:
                description: 'Never filled in: a guarantee is kept free across the
                  cluster, not on chosen nodes.'
                properties:
                  nodes:
                    description: The nodes set aside.
                    items:
                      type: string
                    type: array
                  resource:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The amounts set aside on them.
                    type: object
                type: object
              running:
                description: How many are running.
                format: int32
                minimum: 0
                type: integer
              state:
                description: |-
                  Open: takes work and starts it. Closing: does neither, but still has PodGroups,
                  whose running pods stay. Closed: has none left. Change it with "fairlead queue
                  open" and "fairlead queue close".
                enum:
                - Open
                - Closed
                - Closing
                - Unknown
                type: string
              unknown:
                description: How many run with fewer pods than their gang needs.
                format: int32
                minimum: 0
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
