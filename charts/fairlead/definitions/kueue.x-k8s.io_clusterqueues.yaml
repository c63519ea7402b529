---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterqueues.kueue.x-k8s.io
spec:
  group: kueue.x-k8s.io
  names:
    kind: ClusterQueue
    listKind: ClusterQueueList
    plural: clusterqueues
    shortNames:
    - cq
    singular: clusterqueue
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cohort
      name: Cohort
      type: string
    - jsonPath: .spec.queueingStrategy
      name: Strategy
      priority: 1
      type: string
    - jsonPath: .status.pendingWorkloads
      name: Pending Workloads
      type: integer
    - jsonPath: .status.admittedWorkloads
      name: Admitted Workloads
      priority: 1
      type: integer
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterQueue is a pool of quota, with the rules by which Workloads get it.
          Tenants reach it through LocalQueues.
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
            description: The quota and the rules.
            properties:
              admissionChecks:
                description: Checks that every Workload must pass once it holds quota.
                items:
                  maxLength: 316
                  type: string
                type: array
              admissionChecksStrategy:
                description: Checks that may apply to some flavors only.
                properties:
                  admissionChecks:
                    description: One rule for each check.
                    items:
                      description: AdmissionCheckStrategyRule applies one check.
                      properties:
                        name:
                          description: The AdmissionCheck.
                          maxLength: 316
                          type: string
                        onFlavors:
                          description: Limits the check to Workloads given one of
                            these flavors. Empty means all Workloads.
                          items:
                            maxLength: 253
                            type: string
                          type: array
                      required:
                      - name
                      type: object
                    type: array
                type: object
              admissionScope:
                description: How the LocalQueues of this queue take turns.
                properties:
                  admissionMode:
                    description: With UsageBasedAdmissionFairSharing, the LocalQueue
                      that has lately used least goes first.
                    type: string
                required:
                - admissionMode
                type: object
              cohort:
                description: The cohort within which this queue lends and borrows.
                  It needs no Cohort object.
                maxLength: 253
                type: string
              fairSharing:
                description: This queue's claim on what its cohort lends, when fair
                  sharing is configured.
                properties:
                  weight:
                    anyOf:
                    - type: integer
                    - type: string
                    default: 1
                    description: Twice the weight earns twice the share. With 0, every
                      sibling comes first.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                type: object
              flavorFungibility:
                default: {}
                description: Whether to look at later flavors before borrowing or
                  preempting in an earlier one.
                properties:
                  preference:
                    description: Which to choose once every flavor was tried. Both
                      policies must be TryNextFlavor.
                    enum:
                    - BorrowingOverPreemption
                    - PreemptionOverBorrowing
                    type: string
                  whenCanBorrow:
                    default: MayStopSearch
                    description: What to do at a flavor where the Workload would have
                      to borrow. Borrow means MayStopSearch.
                    enum:
                    - MayStopSearch
                    - TryNextFlavor
                    - Borrow
                    type: string
                  whenCanPreempt:
                    default: TryNextFlavor
                    description: What to do at a flavor where the Workload would have
                      to preempt. Preempt means MayStopSearch.
                    enum:
                    - MayStopSearch
                    - TryNextFlavor
                    - Preempt
                    type: string
                type: object
              namespaceSelector:
                description: The namespaces whose Workloads may be admitted. Unset
                  matches none, and {} matches all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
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
              preemption:
                default: {}
                description: Whom a waiting Workload of this queue may evict.
                properties:
                  borrowWithinCohort:
                    default: {}
                    description: Victims in other queues, when the waiting Workload
                      would itself borrow.
                    properties:
                      maxPriorityThreshold:
                        description: The highest priority that such a victim may have.
                        format: int32
                        type: integer
                      policy:
                        default: Never
                        description: Anything but Never needs a reclaimWithinCohort
                          other than Never.
                        enum:
                        - Never
                        - LowerPriority
                        type: string
                    type: object
                  reclaimWithinCohort:
                    default: Never
                    description: Victims in other queues of the cohort that are borrowing.
                    enum:
                    - Never
                    - LowerPriority
                    - Any
                    type: string
                  withinClusterQueue:
                    default: Never
                    description: Victims in this queue.
                    enum:
                    - Never
                    - LowerPriority
                    - LowerOrNewerEqualPriority
                    type: string
                type: object
              queueingStrategy:
                default: BestEffortFIFO
                description: With StrictFIFO a Workload that does not fit holds back
                  those behind it. With BestEffortFIFO they may pass it.
                enum:
                - StrictFIFO
                - BestEffortFIFO
                type: string
              resourceGroups:
                description: The quota, by groups of resources.
                items:
                  description: |-
                    ResourceGroup ties resources that must come from the same flavor, such as
                    the CPU, memory and GPUs of one kind of machine.
                  properties:
                    coveredResources:
                      description: The resources of this group. None may appear in
                        another group.
                      items:
                        description: ResourceName is the name identifying various
                          resources in a ResourceList.
                        type: string
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    flavors:
                      description: The flavors that supply them, in the order they
                        are tried. None may appear in another group.
                      items:
                        description: FlavorQuotas is the quota in one flavor.
                        properties:
                          name:
                            description: The ResourceFlavor. A ClusterQueue is inactive
                              while one of its flavors is missing.
                            maxLength: 253
                            type: string
                          resources:
                            description: One entry for each covered resource, in the
                              same order.
                            items:
                              description: ResourceQuota is the quota for one resource
                                in one flavor.
                              properties:
                                borrowingLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: How much more may be borrowed from
                                    the cohort. Unset means no limit.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                lendingLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: How much of the unused quota the rest
                                    of the cohort may borrow. Unset means all of it.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                name:
                                  description: The resource. For pods, each pod counts
                                    as one.
                                  type: string
                                nominalQuota:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: The amount owned outright.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                              required:
                              - name
                              - nominalQuota
                              type: object
                            maxItems: 64
                            minItems: 1
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        required:
                        - name
                        - resources
                        type: object
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - coveredResources
                  - flavors
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              stopPolicy:
                default: None
                description: Hold stops admission and cancels reservations that are
                  not yet admitted. HoldAndDrain also evicts.
                enum:
                - None
                - Hold
                - HoldAndDrain
                type: string
            type: object
          status:
            description: What is in use and what waits.
            properties:
              admittedWorkloads:
                description: The number of unfinished Workloads that are admitted.
                format: int32
                type: integer
              conditions:
                description: Active says whether the queue admits, and if not, why.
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
              fairSharing:
                description: The queue's share, when fair sharing is configured.
                properties:
                  admissionFairSharingStatus:
                    description: The decayed average of what the queue has used.
                    properties:
                      consumedResources:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The average, by resource.
                        type: object
                      lastUpdate:
                        description: When the average was taken.
                        format: date-time
                        type: string
                    required:
                    - consumedResources
                    - lastUpdate
                    type: object
                  weightedShare:
                    description: The queue's share, divided by its weight.
                    format: int64
                    type: integer
                required:
                - weightedShare
                type: object
              flavorsReservation:
                description: What the Workloads that hold quota take.
                items:
                  description: FlavorUsage is what a ClusterQueue takes of one flavor.
                  properties:
                    name:
                      description: The ResourceFlavor.
                      maxLength: 253
                      type: string
                    resources:
                      description: The amounts, by resource.
                      items:
                        description: ResourceUsage is what a ClusterQueue takes of
                          one resource in one flavor.
                        properties:
                          borrowed:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The part above the nominal quota.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: The resource.
                            type: string
                          total:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The amount taken, borrowed or not.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - name
                  - resources
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              flavorsUsage:
                description: What the admitted Workloads take.
                items:
                  description: FlavorUsage is what a ClusterQueue takes of one flavor.
                  properties:
                    name:
                      description: The ResourceFlavor.
                      maxLength: 253
                      type: string
                    resources:
                      description: The amounts, by resource.
                      items:
                        description: ResourceUsage is what a ClusterQueue takes of
                          one resource in one flavor.
                        properties:
                          borrowed:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The part above the nominal quota.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: The resource.
                            type: string
                          total:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The amount taken, borrowed or not.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - name
                  - resources
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              pendingWorkloads:
                description: The number of Workloads that wait for quota.
                format: int32
                type: integer
              pendingWorkloadsStatus:
                description: The head of the queue. It is stored, but never filled
                  in.
                properties:
                  clusterQueuePendingWorkload:
                    description: The first waiting Workloads, in order.
                    items:
                      description: PendingWorkload is a Workload that waits.
                      properties:
                        name:
                          description: The Workload's name.
                          type: string
                        namespace:
                          description: The Workload's namespace.
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                    type: array
                  lastChangeTime:
                    description: When the list last changed.
                    format: date-time
                    type: string
                required:
                - lastChangeTime
                type: object
              reservingWorkloads:
                description: The number of unfinished Workloads that hold quota.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.cohortName
      name: Cohort
      type: string
    - jsonPath: .spec.queueingStrategy
      name: Strategy
      priority: 1
      type: string
    - jsonPath: .status.pendingWorkloads
      name: Pending Workloads
      type: integer
    - jsonPath: .status.admittedWorkloads
      name: Admitted Workloads
      priority: 1
      type: integer
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: |-
          ClusterQueue is a pool of quota, with the rules by which Workloads get it.
          Tenants reach it through LocalQueues.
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
            description: The quota and the rules.
            properties:
              admissionChecksStrategy:
                description: The checks that a Workload must pass once it holds quota.
                properties:
                  admissionChecks:
                    description: One rule for each check.
                    items:
                      description: AdmissionCheckStrategyRule applies one check.
                      properties:
                        name:
                          description: The AdmissionCheck.
                          maxLength: 316
                          minLength: 1
                          type: string
                        onFlavors:
                          description: Limits the check to Workloads given one of
                            these flavors. Empty means all Workloads.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                      required:
                      - name
                      type: object
                    maxItems: 64
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - admissionChecks
                type: object
              admissionScope:
                description: How the LocalQueues of this queue take turns.
                properties:
                  admissionMode:
                    description: With UsageBasedAdmissionFairSharing, the LocalQueue
                      that has lately used least goes first.
                    enum:
                    - UsageBasedAdmissionFairSharing
                    - NoAdmissionFairSharing
                    type: string
                required:
                - admissionMode
                type: object
              cohortName:
                description: The cohort within which this queue lends and borrows.
                  It needs no Cohort object.
                maxLength: 253
                type: string
              concurrentAdmissionPolicy:
                description: Trying several flavors at once. Fairlead refuses this
                  field.
                properties:
                  migration:
                    description: Whether a running Workload moves to a better flavor.
                    properties:
                      constraints:
                        description: Bounds on the move.
                        properties:
                          lastAcceptableFlavorName:
                            description: The worst flavor worth moving to.
                            maxLength: 253
                            type: string
                        type: object
                      mode:
                        description: Whether to move or to stay.
                        enum:
                        - TryPreferredFlavors
                        - RetainFirstAdmission
                        maxLength: 253
                        type: string
                    required:
                    - mode
                    type: object
                required:
                - migration
                type: object
              fairSharing:
                description: This queue's claim on what its cohort lends, when fair
                  sharing is configured.
                properties:
                  weight:
                    anyOf:
                    - type: integer
                    - type: string
                    default: 1
                    description: Twice the weight earns twice the share. With 0, every
                      sibling comes first.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                type: object
              flavorFungibility:
                default: {}
                description: Whether to look at later flavors before borrowing or
                  preempting in an earlier one.
                properties:
                  preference:
                    description: Which to choose once every flavor was tried. Both
                      policies must be TryNextFlavor.
                    enum:
                    - BorrowingOverPreemption
                    - PreemptionOverBorrowing
                    type: string
                  whenCanBorrow:
                    default: MayStopSearch
                    description: What to do at a flavor where the Workload would have
                      to borrow.
                    enum:
                    - MayStopSearch
                    - TryNextFlavor
                    type: string
                  whenCanPreempt:
                    default: TryNextFlavor
                    description: What to do at a flavor where the Workload would have
                      to preempt.
                    enum:
                    - MayStopSearch
                    - TryNextFlavor
                    type: string
                type: object
              namespaceSelector:
                description: The namespaces whose Workloads may be admitted. Unset
                  matches none, and {} matches all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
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
              preemption:
                default: {}
                description: Whom a waiting Workload of this queue may evict.
                properties:
                  borrowWithinCohort:
                    default: {}
                    description: Victims in other queues, when the waiting Workload
                      would itself borrow.
                    properties:
                      maxPriorityThreshold:
                        description: The highest priority that such a victim may have.
                        format: int32
                        type: integer
                      policy:
                        default: Never
                        description: Anything but Never needs a reclaimWithinCohort
                          other than Never.
                        enum:
                        - Never
                        - LowerPriority
                        type: string
                    type: object
                  reclaimWithinCohort:
                    default: Never
                    description: Victims in other queues of the cohort that are borrowing.
                    enum:
                    - Never
                    - LowerPriority
                    - Any
                    type: string
                  withinClusterQueue:
                    default: Never
                    description: Victims in this queue.
                    enum:
                    - Never
                    - LowerPriority
                    - LowerOrNewerEqualPriority
                    type: string
                type: object
              queueingStrategy:
                default: BestEffortFIFO
                description: With StrictFIFO a Workload that does not fit holds back
                  those behind it. With BestEffortFIFO they may pass it.
                enum:
                - StrictFIFO
                - BestEffortFIFO
                type: string
              resourceGroups:
                description: The quota, by groups of resources.
                items:
                  description: |-
                    ResourceGroup ties resources that must come from the same flavor, such as
                    the CPU, memory and GPUs of one kind of machine.
                  properties:
                    coveredResources:
                      description: The resources of this group. None may appear in
                        another group.
                      items:
                        description: ResourceName is the name identifying various
                          resources in a ResourceList.
                        type: string
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    flavors:
                      description: The flavors that supply them, in the order they
                        are tried. None may appear in another group.
                      items:
                        description: FlavorQuotas is the quota in one flavor.
                        properties:
                          name:
                            description: The ResourceFlavor. A ClusterQueue is inactive
                              while one of its flavors is missing.
                            maxLength: 253
                            type: string
                          resources:
                            description: One entry for each covered resource, in the
                              same order.
                            items:
                              description: ResourceQuota is the quota for one resource
                                in one flavor.
                              properties:
                                borrowingLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: How much more may be borrowed from
                                    the cohort. Unset means no limit.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                lendingLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: How much of the unused quota the rest
                                    of the cohort may borrow. Unset means all of it.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                name:
                                  description: The resource. For pods, each pod counts
                                    as one.
                                  type: string
                                nominalQuota:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: The amount owned outright.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                              required:
                              - name
                              - nominalQuota
                              type: object
                            maxItems: 64
                            minItems: 1
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        required:
                        - name
                        - resources
                        type: object
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - coveredResources
                  - flavors
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              stopPolicy:
                default: None
                description: Hold stops admission and cancels reservations that are
                  not yet admitted. HoldAndDrain also evicts.
                enum:
                - None
                - Hold
                - HoldAndDrain
                type: string
            type: object
          status:
            description: What is in use and what waits.
            properties:
              admittedWorkloads:
                description: The number of unfinished Workloads that are admitted.
                format: int32
                type: integer
              conditions:
                description: Active says whether the queue admits, and if not, why.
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
              fairSharing:
                description: The queue's share, when fair sharing is configured.
                properties:
                  weightedShare:
                    description: The largest fraction borrowed of any resource, in
                      thousandths, divided by the weight.
                    format: int64
                    type: integer
                required:
                - weightedShare
                type: object
              flavorsReservation:
                description: What the Workloads that hold quota take.
                items:
                  description: FlavorUsage is what a ClusterQueue takes of one flavor.
                  properties:
                    name:
                      description: The ResourceFlavor.
                      maxLength: 253
                      type: string
                    resources:
                      description: The amounts, by resource.
                      items:
                        description: ResourceUsage is what a ClusterQueue takes of
                          one resource in one flavor.
                        properties:
                          borrowed:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The part above the nominal quota.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: The resource.
                            type: string
                          total:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The amount taken, borrowed or not.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - name
                  - resources
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              flavorsUsage:
                description: What the admitted Workloads take.
                items:
                  description: FlavorUsage is what a ClusterQueue takes of one flavor.
                  properties:
                    name:
                      description: The ResourceFlavor.
                      maxLength: 253
                      type: string
                    resources:
                      description: The amounts, by resource.
                      items:
                        description: ResourceUsage is what a ClusterQueue takes of
                          one resource in one flavor.
                        properties:
                          borrowed:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The part above the nominal quota.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: The resource.
                            type: string
                          total:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The amount taken, borrowed or not.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                  required:
                  - name
                  - resources
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              pendingWorkloads:
                description: The number of Workloads that wait for quota.
                format: int32
                type: integer
              reservingWorkloads:
                description: The number of unfinished Workloads that hold quota.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
