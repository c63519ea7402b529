---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workloads.kueue.x-k8s.io
spec:
  group: kueue.x-k8s.io
  names:
    kind: Workload
    listKind: WorkloadList
    plural: workloads
    shortNames:
    - kwl
    - kueueworkload
    - kueueworkloads
    singular: workload
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.queueName
      name: Queue
      type: string
    - jsonPath: .status.admission.clusterQueue
      name: Reserved in
      type: string
    - jsonPath: .status.conditions[?(@.type=='Admitted')].status
      name: Admitted
      type: string
    - jsonPath: .status.conditions[?(@.type=='Finished')].status
      name: Finished
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Workload is one job's claim on quota. Fairlead makes one for
          each queued job; other controllers may make their own.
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
            description: What is asked for.
            properties:
              active:
                default: true
                description: Setting this to false evicts the Workload and keeps it
                  out of the queue.
                type: boolean
              maximumExecutionTimeSeconds:
                description: The Workload is deactivated once it has been admitted
                  for this long in all.
                format: int32
                minimum: 1
                type: integer
              podSets:
                description: The groups of like pods, which are admitted together.
                  They are fixed while quota is held.
                items:
                  description: PodSet is a number of like pods.
                  properties:
                    count:
                      default: 1
                      description: How many pods are wanted.
                      format: int32
                      minimum: 0
                      type: integer
                    minCount:
                      description: The fewest pods worth admitting when not all fit.
                        Only one pod set may have it.
                      format: int32
                      minimum: 1
                      type: integer
                    name:
                      default: main
                      description: The name, unique in the Workload.
                      maxLength: 63
                      type: string
                    template:
                      description: What each pod looks like.
                      type: object
                      x-kubernetes-map-type: atomic
                      x-kubernetes-preserve-unknown-fields: true
                    topologyRequest:
                      description: How close together the pods must be.
                      properties:
                        podIndexLabel:
                          description: The pod label that holds a pod's index.
                          type: string
                        podSetGroupName:
                          description: Pod sets with the same group name share a flavor
                            and a domain.
                          type: string
                        podSetSliceRequiredTopology:
                          description: Each slice of the pods must share one domain
                            at this level.
                          type: string
                        podSetSliceSize:
                          description: The number of pods in a slice.
                          format: int32
                          type: integer
                        preferred:
                          description: The pods share one domain at this level if
                            they can, and spread wider if not.
                          type: string
                        required:
                          description: All pods must share one domain at this level.
                          type: string
                        subGroupCount:
                          description: The number of subgroups.
                          format: int32
                          type: integer
                        subGroupIndexLabel:
                          description: The pod label that holds the index of a pod's
                            subgroup, such as its Job in a JobSet.
                          type: string
                        unconstrained:
                          description: The pods may go anywhere that has room.
                          type: boolean
                      type: object
                  required:
                  - count
                  - template
                  type: object
                maxItems: 18
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              priority:
                description: Higher goes first. Unset means 0.
                format: int32
                type: integer
              priorityClassName:
                description: The class that the priority came from.
                maxLength: 253
                type: string
              priorityClassSource:
                default: ""
                description: The kind of that class.
                enum:
                - kueue.x-k8s.io/workloadpriorityclass
                - scheduling.k8s.io/priorityclass
                - ""
                type: string
              queueName:
                description: The LocalQueue, in the same namespace. It is fixed while
                  quota is held.
                maxLength: 253
                type: string
            required:
            - podSets
            type: object
          status:
            description: What was granted, or why nothing was.
            properties:
              accumulatedPastExexcutionTimeSeconds:
                description: The time spent admitted, before the present admission.
                format: int32
                type: integer
              admission:
                description: The quota held.
                properties:
                  clusterQueue:
                    description: The ClusterQueue that is charged.
                    maxLength: 253
                    type: string
                  podSetAssignments:
                    description: The grant for each pod set.
                    items:
                      description: PodSetAssignment is the grant for one pod set.
                      properties:
                        count:
                          description: How many pods were admitted. Unset means all.
                          format: int32
                          minimum: 0
                          type: integer
                        delayedTopologyRequest:
                          description: Pending while placement waits for nodes to
                            be provisioned.
                          type: string
                        flavors:
                          additionalProperties:
                            description: FlavorName names a ResourceFlavor.
                            maxLength: 253
                            type: string
                          description: The flavor of each resource.
                          type: object
                        name:
                          default: main
                          description: The pod set.
                          maxLength: 63
                          type: string
                        resourceUsage:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: The charge for all the pods together, as it
                            was at admission.
                          type: object
                        topologyAssignment:
                          description: Where the pods go.
                          properties:
                            domains:
                              description: The domains, in order.
                              items:
                                description: TopologyDomainAssignment is the number
                                  of pods in one domain.
                                properties:
                                  count:
                                    description: The number of pods.
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  values:
                                    description: The domain's label value at each
                                      level.
                                    items:
                                      type: string
                                    maxItems: 16
                                    minItems: 1
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - count
                                - values
                                type: object
                              type: array
                            levels:
                              description: The node labels that identify a domain.
                              items:
                                type: string
                              maxItems: 16
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - domains
                          - levels
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 18
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - clusterQueue
                - podSetAssignments
                type: object
              admissionChecks:
                description: The answer of each check that applies.
                items:
                  description: AdmissionCheckState is one check's answer for one Workload.
                  properties:
                    lastTransitionTime:
                      description: When the state last changed.
                      format: date-time
                      type: string
                    message:
                      description: The controller's account of the state.
                      maxLength: 32768
                      type: string
                    name:
                      description: The AdmissionCheck.
                      maxLength: 316
                      type: string
                    podSetUpdates:
                      description: What to add to the pods when they start.
                      items:
                        description: PodSetUpdate adds to the template of one pod
                          set. It may not contradict it.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to add.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to add.
                            type: object
                          name:
                            description: The pod set.
                            maxLength: 63
                            type: string
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: Entries to add to the node selector.
                            type: object
                          tolerations:
                            description: Tolerations to add.
                            items:
                              description: |-
                                The pod this Toleration is attached to tolerates any taint that matches
                                the triple <key,value,effect> using the matching operator <operator>.
                              properties:
                                effect:
                                  description: |-
                                    Effect indicates the taint effect to match. Empty means match all taint effects.
                                    When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                                  type: string
                                key:
                                  description: |-
                                    Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                    If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                                  type: string
                                operator:
                                  description: |-
                                    Operator represents a key's relationship to the value.
                                    Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                                    Exists is equivalent to wildcard for value, so that a pod can
                                    tolerate all taints of a particular category.
                                    Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                                  type: string
                                tolerationSeconds:
                                  description: |-
                                    TolerationSeconds represents the period of time the toleration (which must be
                                    of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                                    it is not set, which means tolerate the taint forever (do not evict). Zero and
                                    negative values will be treated as 0 (evict immediately) by the system.
                                  format: int64
                                  type: integer
                                value:
                                  description: |-
                                    Value is the taint value the toleration matches to.
                                    If the operator is Exists, the value should be empty, otherwise just a regular string.
                                  type: string
                              type: object
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - name
                        type: object
                      maxItems: 18
                      type: array
                      x-kubernetes-list-type: atomic
                    requeueAfterSeconds:
                      description: With Retry, how long after lastTransitionTime the
                        Workload may queue again.
                      format: int32
                      minimum: 0
                      type: integer
                    retryCount:
                      description: How often the check has answered Retry.
                      format: int32
                      minimum: 0
                      type: integer
                    state:
                      description: Ready lets the Workload start, Retry sends it back
                        to the queue, and Rejected deactivates it.
                      enum:
                      - Pending
                      - Ready
                      - Retry
                      - Rejected
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - name
                  - state
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              clusterName:
                description: The worker cluster that took the Workload.
                type: string
              conditions:
                description: QuotaReserved, Admitted, PodsReady, Evicted, Finished
                  and others trace the Workload's life.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              nominatedClusterNames:
                description: The worker clusters that are offered the Workload.
                items:
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              reclaimablePods:
                description: Pods that will not run again, whose quota is free for
                  others.
                items:
                  description: ReclaimablePod counts the pods of one set that no longer
                    need quota.
                  properties:
                    count:
                      description: The number of pods.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: The pod set.
                      maxLength: 63
                      type: string
                  required:
                  - count
                  - name
                  type: object
                maxItems: 18
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              requeueState:
                description: The backoff after an eviction.
                properties:
                  count:
                    description: How often the Workload has been sent back to wait.
                    format: int32
                    minimum: 0
                    type: integer
                  requeueAt:
                    description: When it may queue again.
                    format: date-time
                    type: string
                type: object
              resourceRequests:
                description: What a waiting Workload would be charged.
                items:
                  description: PodSetRequest is what one pod set would be charged.
                  properties:
                    name:
                      description: The pod set.
                      maxLength: 63
                      type: string
                    resources:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: The charge for all its pods together.
                      type: object
                  required:
                  - name
                  type: object
                maxItems: 18
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              schedulingStats:
                description: Counts of what has happened to the Workload.
                properties:
                  evictions:
                    description: Evictions, by reason and cause.
                    items:
                      description: EvictionCount counts the evictions of one kind.
                      properties:
                        count:
                          description: The number of evictions.
                          format: int32
                          minimum: 0
                          type: integer
                        reason:
                          description: The reason of the Evicted condition.
                          maxLength: 316
                          type: string
                        underlyingCause:
                          description: What lay behind that reason, or nothing.
                          maxLength: 316
                          type: string
                      required:
                      - count
                      - reason
                      - underlyingCause
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - reason
                    - underlyingCause
                    x-kubernetes-list-type: map
                type: object
              unhealthyNodes:
                description: Assigned nodes that have failed and await a replacement.
                items:
                  description: UnhealthyNode is an assigned node that has failed.
                  properties:
                    name:
                      description: The node's name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.queueName
      name: Queue
      type: string
    - jsonPath: .status.admission.clusterQueue
      name: Reserved in
      type: string
    - jsonPath: .status.conditions[?(@.type=='Admitted')].status
      name: Admitted
      type: string
    - jsonPath: .status.conditions[?(@.type=='Finished')].status
      name: Finished
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Workload is one job's claim on quota. Fairlead makes one for
          each queued job; other controllers may make their own.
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
            description: What is asked for.
            properties:
              active:
                default: true
                description: Setting this to false evicts the Workload and keeps it
                  out of the queue.
                type: boolean
              maximumExecutionTimeSeconds:
                description: The Workload is deactivated once it has been admitted
                  for this long in all.
                format: int32
                minimum: 1
                type: integer
              podSets:
                description: The groups of like pods, which are admitted together.
                  They are fixed while quota is held.
                items:
                  description: PodSet is a number of like pods.
                  properties:
                    count:
                      default: 1
                      description: How many pods are wanted.
                      format: int32
                      minimum: 0
                      type: integer
                    minCount:
                      description: The fewest pods worth admitting when not all fit.
                        Only one pod set may have it.
                      format: int32
                      minimum: 1
                      type: integer
                    name:
                      default: main
                      description: The name, unique in the Workload.
                      maxLength: 63
                      type: string
                    template:
                      description: What each pod looks like.
                      type: object
                      x-kubernetes-map-type: atomic
                      x-kubernetes-preserve-unknown-fields: true
                    topologyRequest:
                      description: How close together the pods must be.
                      properties:
                        podIndexLabel:
                          description: The pod label that holds a pod's index.
                          maxLength: 317
                          type: string
                        podSetGroupName:
                          description: Pod sets with the same group name share a flavor
                            and a domain.
                          maxLength: 256
                          type: string
                        podSetSliceRequiredTopology:
                          description: Each slice of the pods must share one domain
                            at this level.
                          maxLength: 63
                          type: string
                        podSetSliceSize:
                          description: The number of pods in a slice.
                          format: int32
                          type: integer
                        podsetSliceRequiredTopologyConstraints:
                          description: Slices within slices, widest first.
                          items:
                            description: SliceConstraint keeps each slice of a pod
                              set in one domain.
                            properties:
                              size:
                                description: The number of pods in a slice.
                                format: int32
                                minimum: 1
                                type: integer
                              topology:
                                description: The level.
                                maxLength: 63
                                minLength: 1
                                type: string
                            required:
                            - size
                            - topology
                            type: object
                          maxItems: 3
                          type: array
                          x-kubernetes-list-type: atomic
                        preferred:
                          description: The pods share one domain at this level if
                            they can, and spread wider if not.
                          maxLength: 63
                          type: string
                        required:
                          description: All pods must share one domain at this level.
                          maxLength: 63
                          type: string
                        subGroupCount:
                          description: The number of subgroups.
                          format: int32
                          type: integer
                        subGroupIndexLabel:
                          description: The pod label that holds the index of a pod's
                            subgroup, such as its Job in a JobSet.
                          maxLength: 317
                          type: string
                        unconstrained:
                          description: The pods may go anywhere that has room.
                          type: boolean
                      type: object
                  required:
                  - template
                  type: object
                maxItems: 18
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              preemptionGates:
                description: Gates that must open before the Workload may preempt.
                  Fairlead refuses this field.
                items:
                  description: PreemptionGate holds back a Workload's preemptions.
                  properties:
                    name:
                      description: The gate's name.
                      maxLength: 63
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              priority:
                description: Higher goes first. Unset means 0.
                format: int32
                type: integer
              priorityClassRef:
                description: The class that the priority came from.
                properties:
                  group:
                    description: The class's API group.
                    enum:
                    - kueue.x-k8s.io
                    - scheduling.k8s.io
                    type: string
                  kind:
                    description: The class's kind, which must be the one of that group.
                    enum:
                    - WorkloadPriorityClass
                    - PriorityClass
                    type: string
                  name:
                    description: The class's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - group
                - kind
                - name
                type: object
              queueName:
                description: The LocalQueue, in the same namespace. It is fixed while
                  quota is held.
                maxLength: 253
                type: string
            type: object
          status:
            description: What was granted, or why nothing was.
            properties:
              accumulatedPastExecutionTimeSeconds:
                description: The time spent admitted, before the present admission.
                format: int32
                type: integer
              admission:
                description: The quota held.
                properties:
                  clusterQueue:
                    description: The ClusterQueue that is charged.
                    maxLength: 253
                    type: string
                  podSetAssignments:
                    description: The grant for each pod set.
                    items:
                      description: PodSetAssignment is the grant for one pod set.
                      properties:
                        count:
                          description: How many pods were admitted. Unset means all.
                          format: int32
                          minimum: 0
                          type: integer
                        delayedTopologyRequest:
                          description: Pending while placement waits for nodes to
                            be provisioned.
                          enum:
                          - Pending
                          - Ready
                          maxLength: 7
                          type: string
                        flavors:
                          additionalProperties:
                            description: FlavorName names a ResourceFlavor.
                            maxLength: 253
                            type: string
                          description: The flavor of each resource.
                          type: object
                        name:
                          default: main
                          description: The pod set.
                          maxLength: 63
                          type: string
                        resourceUsage:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: The charge for all the pods together, as it
                            was at admission.
                          type: object
                        topologyAssignment:
                          description: Where the pods go.
                          properties:
                            levels:
                              description: The node labels that identify a domain.
                              items:
                                maxLength: 317
                                type: string
                              maxItems: 16
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                            slices:
                              description: The domains, in order, in runs that are
                                stored compactly.
                              items:
                                description: TopologyAssignmentSlice is a run of domains.
                                properties:
                                  domainCount:
                                    description: The number of domains.
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  podCounts:
                                    description: The number of pods in each domain.
                                    properties:
                                      individual:
                                        description: The number for each domain.
                                        items:
                                          format: int32
                                          minimum: 1
                                          type: integer
                                        maxItems: 100000
                                        minItems: 1
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      universal:
                                        description: The number, if all the domains
                                          have the same.
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  valuesPerLevel:
                                    description: The domains' label values, with one
                                      entry for each level.
                                    items:
                                      description: SliceLevelValues holds a run's
                                        label values at one level, in one of two forms.
                                      properties:
                                        individual:
                                          description: The values, if they differ.
                                          properties:
                                            prefix:
                                              description: What all the values start
                                                with.
                                              maxLength: 63
                                              type: string
                                            roots:
                                              description: What lies between, for
                                                each domain.
                                              items:
                                                maxLength: 63
                                                type: string
                                              maxItems: 100000
                                              minItems: 1
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            suffix:
                                              description: What all the values end
                                                with.
                                              maxLength: 63
                                              type: string
                                          required:
                                          - roots
                                          type: object
                                        universal:
                                          description: The value, if all the domains
                                            have the same.
                                          maxLength: 63
                                          type: string
                                      type: object
                                    maxItems: 16
                                    minItems: 1
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - domainCount
                                - podCounts
                                - valuesPerLevel
                                type: object
                              maxItems: 1000
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - levels
                          - slices
                          type: object
                      type: object
                    maxItems: 18
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              admissionChecks:
                description: The answer of each check that applies.
                items:
                  description: AdmissionCheckState is one check's answer for one Workload.
                  properties:
                    lastTransitionTime:
                      description: When the state last changed.
                      format: date-time
                      type: string
                    message:
                      description: The controller's account of the state.
                      maxLength: 32768
                      type: string
                    name:
                      description: The AdmissionCheck.
                      maxLength: 316
                      minLength: 1
                      type: string
                    podSetUpdates:
                      description: What to add to the pods when they start.
                      items:
                        description: PodSetUpdate adds to the template of one pod
                          set. It may not contradict it.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to add.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to add.
                            type: object
                          name:
                            description: The pod set.
                            maxLength: 63
                            type: string
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: Entries to add to the node selector.
                            type: object
                          tolerations:
                            description: Tolerations to add.
                            items:
                              description: |-
                                The pod this Toleration is attached to tolerates any taint that matches
                                the triple <key,value,effect> using the matching operator <operator>.
                              properties:
                                effect:
                                  description: |-
                                    Effect indicates the taint effect to match. Empty means match all taint effects.
                                    When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                                  type: string
                                key:
                                  description: |-
                                    Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                    If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                                  type: string
                                operator:
                                  description: |-
                                    Operator represents a key's relationship to the value.
                                    Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                                    Exists is equivalent to wildcard for value, so that a pod can
                                    tolerate all taints of a particular category.
                                    Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                                  type: string
                                tolerationSeconds:
                                  description: |-
                                    TolerationSeconds represents the period of time the toleration (which must be
                                    of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                                    it is not set, which means tolerate the taint forever (do not evict). Zero and
                                    negative values will be treated as 0 (evict immediately) by the system.
                                  format: int64
                                  type: integer
                                value:
                                  description: |-
                                    Value is the taint value the toleration matches to.
                                    If the operator is Exists, the value should be empty, otherwise just a regular string.
                                  type: string
                              type: object
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - name
                        type: object
                      maxItems: 18
                      type: array
                      x-kubernetes-list-type: atomic
                    requeueAfterSeconds:
                      description: With Retry, how long after lastTransitionTime the
                        Workload may queue again.
                      format: int32
                      minimum: 0
                      type: integer
                    retryCount:
                      description: How often the check has answered Retry.
                      format: int32
                      minimum: 0
                      type: integer
                    state:
                      description: Ready lets the Workload start, Retry sends it back
                        to the queue, and Rejected deactivates it.
                      enum:
                      - Pending
                      - Ready
                      - Retry
                      - Rejected
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - name
                  - state
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              clusterName:
                description: The worker cluster that took the Workload.
                maxLength: 256
                type: string
              conditions:
                description: QuotaReserved, Admitted, PodsReady, Evicted, Finished
                  and others trace the Workload's life.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              nominatedClusterNames:
                description: The worker clusters that are offered the Workload.
                items:
                  maxLength: 256
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              preemptionGates:
                description: The position of each preemption gate.
                items:
                  description: PreemptionGateState is the position of one preemption
                    gate.
                  properties:
                    lastTransitionTime:
                      description: When the position last changed.
                      format: date-time
                      type: string
                    name:
                      description: The gate's name.
                      maxLength: 63
                      minLength: 1
                      type: string
                    position:
                      description: Whether the gate lets the Workload preempt.
                      enum:
                      - Closed
                      - Open
                      type: string
                  required:
                  - lastTransitionTime
                  - name
                  - position
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              reclaimablePods:
                description: Pods that will not run again, whose quota is free for
                  others.
                items:
                  description: ReclaimablePod counts the pods of one set that no longer
                    need quota.
                  properties:
                    count:
                      description: The number of pods.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: The pod set.
                      maxLength: 63
                      type: string
                  required:
                  - count
                  - name
                  type: object
                maxItems: 18
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              requeueState:
                description: The backoff after an eviction.
                properties:
                  count:
                    description: How often the Workload has been sent back to wait.
                    format: int32
                    minimum: 0
                    type: integer
                  requeueAt:
                    description: When it may queue again.
                    format: date-time
                    type: string
                type: object
              resourceRequests:
                description: What a waiting Workload would be charged.
                items:
                  description: PodSetRequest is what one pod set would be charged.
                  properties:
                    name:
                      description: The pod set.
                      maxLength: 63
                      type: string
                    resources:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: The charge for all its pods together.
                      type: object
                  required:
                  - name
                  type: object
                maxItems: 18
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              schedulingStats:
                description: Counts of what has happened to the Workload.
                properties:
                  evictions:
                    description: Evictions, by reason and cause.
                    items:
                      description: EvictionCount counts the evictions of one kind.
                      properties:
                        count:
                          description: The number of evictions.
                          format: int32
                          minimum: 0
                          type: integer
                        reason:
                          description: The reason of the Evicted condition.
                          maxLength: 316
                          type: string
                        underlyingCause:
                          description: What lay behind that reason, or nothing.
                          maxLength: 316
                          type: string
                      required:
                      - count
                      - reason
                      - underlyingCause
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - reason
                    - underlyingCause
                    x-kubernetes-list-type: map
                type: object
              unhealthyNodes:
                description: Assigned nodes that have failed and await a replacement.
                items:
                  description: UnhealthyNode is an assigned node that has failed.
                  properties:
                    name:
                      description: The node's name.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            type: object
        type: object
    selectableFields:
    - jsonPath: .status.admission.clusterQueue
    served: true
    storage: true
    subresources:
      status: {}
