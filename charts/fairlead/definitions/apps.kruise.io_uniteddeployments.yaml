---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: uniteddeployments.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: UnitedDeployment
    listKind: UnitedDeploymentList
    plural: uniteddeployments
    shortNames:
    - ud
    singular: uniteddeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.replicas
      name: DESIRED
      type: integer
    - jsonPath: .status.replicas
      name: CURRENT
      type: integer
    - jsonPath: .status.updatedReplicas
      name: UPDATED
      type: integer
    - jsonPath: .status.readyReplicas
      name: READY
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          UnitedDeployment runs one application as several workloads, one for each
          subset of the nodes, and divides its replicas among them.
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
            description: The workload to run, and where.
            properties:
              replicas:
                description: How many pods to run in all. The default is 1, or the
                  sum if every subset states a number.
                format: int32
                minimum: 0
                type: integer
              revisionHistoryLimit:
                description: How many unused revisions to keep. The default is 10.
                format: int32
                minimum: 0
                type: integer
              selector:
                description: The labels that all the pods have. It cannot change.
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
              template:
                description: What each subset's workload is made from. Set one kind.
                properties:
                  advancedStatefulSetTemplate:
                    description: The metadata and spec of an Advanced StatefulSet,
                      as in v1beta1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  cloneSetTemplate:
                    description: The metadata and spec of a CloneSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  deploymentTemplate:
                    description: The metadata and spec of a Deployment.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetTemplate:
                    description: The metadata and spec of a StatefulSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              topology:
                description: The subsets, and how replicas are divided among them.
                properties:
                  scheduleStrategy:
                    description: What happens when a subset's pods find no node.
                    properties:
                      adaptive:
                        description: The settings of Adaptive.
                        properties:
                          rescheduleCriticalSeconds:
                            description: How long a pod may be unschedulable before
                              its subset counts as full. The default is 30.
                            format: int32
                            minimum: 0
                            type: integer
                          reserveUnschedulablePods:
                            description: Keeps unschedulable pods waiting, with stand-ins
                              in later subsets until they run.
                            type: boolean
                          unschedulableDuration:
                            description: |-
                              For how many seconds a full subset is passed over, or a reserved pod must be
                              ready before its stand-in goes. The default is 300.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      type:
                        description: Fixed (the default) lets them wait. Adaptive
                          runs them in other subsets.
                        enum:
                        - Adaptive
                        - Fixed
                        - ""
                        type: string
                    type: object
                  subsets:
                    description: The subsets, in the order in which they fill.
                    items:
                      description: |-
                        Subset is a group of nodes with a workload of its own. Amounts are numbers, or
                        percentages of the replicas with halves rounded up.
                      properties:
                        maxReplicas:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The most that it gets. Some subset must be
                            without one.
                          x-kubernetes-int-or-string: true
                        minReplicas:
                          anyOf:
                          - type: integer
                          - type: string
                          description: What it gets before any subset gets more than
                            its own minimum.
                          x-kubernetes-int-or-string: true
                        name:
                          description: A DNS label, unique among the subsets.
                          type: string
                        nodeSelectorTerm:
                          description: The nodes that its pods must run on.
                          properties:
                            matchExpressions:
                              description: A list of node selector requirements by
                                node's labels.
                              items:
                                description: |-
                                  A node selector requirement is a selector that contains values, a key, and an operator
                                  that relates the key and values.
                                properties:
                                  key:
                                    description: The label key that the selector applies
                                      to.
                                    type: string
                                  operator:
                                    description: |-
                                      Represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                    type: string
                                  values:
                                    description: |-
                                      An array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. If the operator is Gt or Lt, the values
                                      array must have a single element, which will be interpreted as an integer.
                                      This array is replaced during a strategic merge patch.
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
                            matchFields:
                              description: A list of node selector requirements by
                                node's fields.
                              items:
                                description: |-
                                  A node selector requirement is a selector that contains values, a key, and an operator
                                  that relates the key and values.
                                properties:
                                  key:
                                    description: The label key that the selector applies
                                      to.
                                    type: string
                                  operator:
                                    description: |-
                                      Represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                    type: string
                                  values:
                                    description: |-
                                      An array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. If the operator is Gt or Lt, the values
                                      array must have a single element, which will be interpreted as an integer.
                                      This array is replaced during a strategic merge patch.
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
                          type: object
                          x-kubernetes-map-type: atomic
                        patch:
                          description: A strategic merge patch for its pod template.
                          x-kubernetes-preserve-unknown-fields: true
                        replicas:
                          anyOf:
                          - type: integer
                          - type: string
                          description: Its exact share. Subsets without one share
                            the rest evenly.
                          x-kubernetes-int-or-string: true
                        tolerations:
                          description: Added to the pods' own.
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
                          type: array
                      required:
                      - name
                      type: object
                    type: array
                type: object
              updateStrategy:
                description: How far a new template goes in each subset.
                properties:
                  manualUpdate:
                    description: The settings of Manual.
                    properties:
                      partitions:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: By subset, how many pods keep the old template.
                        type: object
                    type: object
                  type:
                    description: Manual, which is the default.
                    type: string
                type: object
            required:
            - selector
            type: object
          status:
            description: What runs in each subset.
            properties:
              collisionCount:
                description: Counts the clashes between revisions' names.
                format: int32
                type: integer
              conditions:
                description: SubsetProvisioned, SubsetUpdated, SubsetFailure and UnitedDeploymentUpdated.
                items:
                  description: UnitedDeploymentCondition is an observation about a
                    UnitedDeployment.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Why, for people to read.
                      type: string
                    reason:
                      description: Why, as one CamelCase word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What is observed.
                      type: string
                  type: object
                type: array
              currentRevision:
                description: The last revision that all pods had.
                type: string
              labelSelector:
                description: The selector as text, for autoscalers.
                type: string
              observedGeneration:
                description: The generation of the spec that was acted on.
                format: int64
                type: integer
              readyReplicas:
                description: How many are ready.
                format: int32
                type: integer
              replicas:
                description: How many pods exist.
                format: int32
                type: integer
              reservedPods:
                description: How many are reserved.
                format: int32
                type: integer
              subsetReplicas:
                additionalProperties:
                  format: int32
                  type: integer
                description: Each subset's share.
                type: object
              subsetStatuses:
                description: Each subset's pods.
                items:
                  description: UnitedDeploymentSubsetStatus counts one subset's pods.
                  properties:
                    conditions:
                      description: Schedulable is False while the subset counts as
                        full.
                      items:
                        description: SubsetCondition is an observation about a subset.
                        properties:
                          lastTransitionTime:
                            description: When the status last changed.
                            format: date-time
                            type: string
                          message:
                            description: Why, for people to read.
                            type: string
                          reason:
                            description: Why, as one CamelCase word.
                            type: string
                          status:
                            description: True or False.
                            type: string
                          type:
                            description: Schedulable.
                            type: string
                        required:
                        - status
                        - type
                        type: object
                      type: array
                    name:
                      description: The subset's name.
                      type: string
                    partition:
                      description: How many keep the old template.
                      format: int32
                      type: integer
                    readyReplicas:
                      description: How many are ready.
                      format: int32
                      type: integer
                    replicas:
                      description: How many pods it has.
                      format: int32
                      type: integer
                    reservedPods:
                      description: How many are reserved.
                      format: int32
                      type: integer
                  type: object
                type: array
              updateStatus:
                description: Where the update is going.
                properties:
                  currentPartitions:
                    additionalProperties:
                      format: int32
                      type: integer
                    description: Each subset's partition.
                    type: object
                  updatedRevision:
                    description: The revision of the latest template.
                    type: string
                type: object
              updatedReadyReplicas:
                description: How many have the latest template and are ready.
                format: int32
                type: integer
              updatedReplicas:
                description: How many have the latest template.
                format: int32
                type: integer
            required:
            - currentRevision
            - replicas
            - updatedReplicas
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.labelSelector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
