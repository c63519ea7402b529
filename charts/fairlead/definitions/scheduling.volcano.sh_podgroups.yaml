---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: podgroups.scheduling.volcano.sh
spec:
  group: scheduling.volcano.sh
  names:
    kind: PodGroup
    listKind: PodGroupList
    plural: podgroups
    shortNames:
    - pg
    - podgroup-v1beta1
    singular: podgroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: STATUS
      type: string
    - jsonPath: .spec.minMember
      name: minMember
      type: integer
    - jsonPath: .status.running
      name: RUNNINGS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .spec.queue
      name: QUEUE
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          PodGroup is a gang: pods that are given nodes together or not at all. A pod
          joins by naming the group in its scheduling.k8s.io/group-name annotation.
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
            description: What the gang needs in order to start.
            properties:
              minMember:
                description: No pod is bound until this many can be. Pods that have
                  succeeded count.
                format: int32
                minimum: 0
                type: integer
              minResources:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: |-
                  What the queue must have room for before the group is admitted, and then
                  holds for it. Unset, the group is admitted at once.
                type: object
              minTaskMember:
                additionalProperties:
                  format: int32
                  type: integer
                description: |-
                  How many pods of each role the gang needs. A pod's role is its volcano.sh/task-spec
                  annotation or label. Ignored if the numbers add up to more than minMember.
                type: object
              networkTopology:
                description: How close in the network the pods must be, in terms of
                  HyperNodes.
                properties:
                  highestTierAllowed:
                    description: The highest network tier that the gang may span;
                      lower tiers are closer. Excludes highestTierName.
                    minimum: 0
                    type: integer
                  highestTierName:
                    description: The same bound, given as the tier's name. Excludes
                      highestTierAllowed.
                    maxLength: 253
                    type: string
                  mode:
                    default: hard
                    description: With hard the gang waits until it fits within the
                      bound; with soft it spreads further instead.
                    enum:
                    - hard
                    - soft
                    type: string
                type: object
              priorityClassName:
                description: The PriorityClass that orders the group within its queue.
                  Unset, the cluster's default applies.
                maxLength: 253
                type: string
              queue:
                default: default
                description: The Queue that is charged for the group. It must be open
                  when the group is created.
                maxLength: 253
                type: string
              subGroupPolicy:
                description: Splits the pods into smaller gangs, each with a topology
                  of its own.
                items:
                  description: SubGroupPolicySpec splits some of a group's pods into
                    gangs of their own.
                  properties:
                    labelSelector:
                      description: The pods that the policy covers. A pod follows
                        the first policy that selects it.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    matchLabelKeys:
                      description: Pods that agree on the values of these labels form
                        one subgroup.
                      items:
                        type: string
                      type: array
                    minSubGroups:
                      default: 0
                      description: How many whole subgroups the gang needs in order
                        to start.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: Tells this policy from the group's others.
                      maxLength: 253
                      type: string
                    networkTopology:
                      description: How close in the network the pods of each subgroup
                        must be.
                      properties:
                        highestTierAllowed:
                          description: The highest network tier that the gang may
                            span; lower tiers are closer. Excludes highestTierName.
                          minimum: 0
                          type: integer
                        highestTierName:
                          description: The same bound, given as the tier's name. Excludes
                            highestTierAllowed.
                          maxLength: 253
                          type: string
                        mode:
                          default: hard
                          description: With hard the gang waits until it fits within
                            the bound; with soft it spreads further instead.
                          enum:
                          - hard
                          - soft
                          type: string
                      type: object
                    subGroupSize:
                      default: 1
                      description: How many pods make a subgroup whole.
                      format: int32
                      minimum: 1
                      type: integer
                  type: object
                type: array
            type: object
          status:
            description: How far the gang has come and, if it waits, why. It is not
              a subresource.
            properties:
              conditions:
                description: The outcome of scheduling. While the gang waits, Unschedulable
                  says what is short.
                items:
                  description: PodGroupCondition is one outcome of scheduling a gang.
                  properties:
                    lastTransitionTime:
                      description: When the condition last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people to read.
                      type: string
                    reason:
                      description: The cause, for programs to read.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    transitionID:
                      description: An opaque mark of the decision that set the condition.
                      type: string
                    type:
                      description: Scheduled or Unschedulable.
                      type: string
                  type: object
                type: array
              failed:
                description: How many of the group's pods have failed.
                format: int32
                minimum: 0
                type: integer
              phase:
                description: |-
                  Pending: not yet admitted by its queue. Inqueue: admitted, and waiting for pods
                  or nodes. Running: at least minMember pods have nodes or have finished. Unknown:
                  some pods run, but too few. Completed: they have all finished.
                enum:
                - Pending
                - Running
                - Unknown
                - Inqueue
                - Completed
                type: string
              running:
                description: How many of the group's pods are running.
                format: int32
                minimum: 0
                type: integer
              succeeded:
                description: How many of the group's pods have succeeded.
                format: int32
                minimum: 0
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
