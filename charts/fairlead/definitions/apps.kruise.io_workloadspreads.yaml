---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workloadspreads.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: WorkloadSpread
    listKind: WorkloadSpreadList
    plural: workloadspreads
    shortNames:
    - ws
    singular: workloadspread
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.targetRef.name
      name: WorkloadName
      type: string
    - jsonPath: .spec.targetRef.kind
      name: WorkloadKind
      type: string
    - jsonPath: .spec.scheduleStrategy.type[?(@ == "Adaptive")]
      name: Adaptive
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          WorkloadSpread steers each new pod of an existing workload into the first of
          some subsets that has room, and says which pods a scale-in should take first.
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
            description: The workload, and how to spread it.
            properties:
              scheduleStrategy:
                description: What happens when a subset's pods find no node.
                properties:
                  adaptive:
                    description: The settings of Adaptive.
                    properties:
                      disableSimulationSchedule:
                        description: 'Accepted, and has no effect: only the scheduler
                          decides whether a pod fits.'
                        type: boolean
                      rescheduleCriticalSeconds:
                        description: |-
                          How long a pod may be unschedulable before it is deleted and its subset is
                          passed over for five minutes. Unset, pods wait.
                        format: int32
                        type: integer
                    type: object
                  type:
                    description: Fixed (the default) lets them wait. Adaptive moves
                      on to later subsets.
                    enum:
                    - Adaptive
                    - Fixed
                    - ""
                    type: string
                type: object
              subsets:
                description: The subsets, in the order in which they fill.
                items:
                  description: WorkloadSpreadSubset is a group of nodes, and what
                    sets the pods there apart.
                  properties:
                    maxReplicas:
                      anyOf:
                      - type: integer
                      - type: string
                      description: 'The most pods that it takes: a number, or a percentage
                        rounded up. Unset, there is no limit.'
                      x-kubernetes-int-or-string: true
                    name:
                      description: Unique among the subsets.
                      type: string
                    patch:
                      description: A strategic merge patch for its pods.
                      x-kubernetes-preserve-unknown-fields: true
                    preferredNodeSelectorTerms:
                      description: The nodes that they should run on.
                      items:
                        description: |-
                          An empty preferred scheduling term matches all objects with implicit weight 0
                          (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                        properties:
                          preference:
                            description: A node selector term, associated with the
                              corresponding weight.
                            properties:
                              matchExpressions:
                                description: A list of node selector requirements
                                  by node's labels.
                                items:
                                  description: |-
                                    A node selector requirement is a selector that contains values, a key, and an operator
                                    that relates the key and values.
                                  properties:
                                    key:
                                      description: The label key that the selector
                                        applies to.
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
                                description: A list of node selector requirements
                                  by node's fields.
                                items:
                                  description: |-
                                    A node selector requirement is a selector that contains values, a key, and an operator
                                    that relates the key and values.
                                  properties:
                                    key:
                                      description: The label key that the selector
                                        applies to.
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
                          weight:
                            description: Weight associated with matching the corresponding
                              nodeSelectorTerm, in the range 1-100.
                            format: int32
                            type: integer
                        required:
                        - preference
                        - weight
                        type: object
                      type: array
                    requiredNodeSelectorTerm:
                      description: The nodes that the subset's pods must run on.
                      properties:
                        matchExpressions:
                          description: A list of node selector requirements by node's
                            labels.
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
                          description: A list of node selector requirements by node's
                            fields.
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
              targetFilter:
                description: Spreads only some of the workload's pods.
                properties:
                  replicasPathList:
                    description: |-
                      Dotted paths into the workload, in which numbers index lists. Percentages
                      are of the sum of the integers there.
                    items:
                      type: string
                    type: array
                  selector:
                    description: The labels of the pods to spread.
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
                type: object
              targetRef:
                description: The workload whose pods are spread. It cannot be changed.
                properties:
                  apiVersion:
                    description: The workload's group and version.
                    type: string
                  kind:
                    description: The workload's kind.
                    type: string
                  name:
                    description: The workload's name.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
            required:
            - subsets
            - targetRef
            type: object
          status:
            description: How full each subset is.
            properties:
              observedGeneration:
                description: The generation of the spec that was counted.
                format: int64
                type: integer
              subsetStatuses:
                description: The counts over all revisions of the workload.
                items:
                  description: WorkloadSpreadSubsetStatus is how full one subset is.
                  properties:
                    conditions:
                      description: Schedulable is False while the subset is passed
                        over.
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
                    creatingPods:
                      additionalProperties:
                        format: date-time
                        type: string
                      description: Pods that were steered here and have yet to show,
                        and when.
                      type: object
                    deletingPods:
                      additionalProperties:
                        format: date-time
                        type: string
                      description: 'Never filled in: a pod''s place is free once its
                        deletion shows.'
                      type: object
                    missingReplicas:
                      description: How many more it takes, or -1 for any number.
                      format: int32
                      type: integer
                    name:
                      description: The subset's name.
                      type: string
                    replicas:
                      description: How many live pods it has.
                      format: int32
                      type: integer
                  required:
                  - missingReplicas
                  - name
                  - replicas
                  type: object
                type: array
              versionedSubsetStatuses:
                additionalProperties:
                  items:
                    description: WorkloadSpreadSubsetStatus is how full one subset
                      is.
                    properties:
                      conditions:
                        description: Schedulable is False while the subset is passed
                          over.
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
                      creatingPods:
                        additionalProperties:
                          format: date-time
                          type: string
                        description: Pods that were steered here and have yet to show,
                          and when.
                        type: object
                      deletingPods:
                        additionalProperties:
                          format: date-time
                          type: string
                        description: 'Never filled in: a pod''s place is free once
                          its deletion shows.'
                        type: object
                      missingReplicas:
                        description: How many more it takes, or -1 for any number.
                        format: int32
                        type: integer
                      name:
                        description: The subset's name.
                        type: string
                      replicas:
                        description: How many live pods it has.
                        format: int32
                        type: integer
                    required:
                    - missingReplicas
                    - name
                    - replicas
                    type: object
                  type: array
                description: The counts for each revision, by which new pods are steered.
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
