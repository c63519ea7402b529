---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterpropagationpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    categories:
    - karmada-io
    kind: ClusterPropagationPolicy
    listKind: ClusterPropagationPolicyList
    plural: clusterpropagationpolicies
    shortNames:
    - cpp
    singular: clusterpropagationpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.conflictResolution
      name: CONFLICT-RESOLUTION
      type: string
    - jsonPath: .spec.priority
      name: PRIORITY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterPropagationPolicy sends objects of any namespace, or of
          none, to member clusters.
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
            description: What is sent, and where.
            properties:
              activationPreference:
                description: Lazy holds back changes of this policy until each template
                  is next edited.
                enum:
                - Lazy
                type: string
              association:
                description: Stored and never read. Use propagateDeps.
                type: boolean
              conflictResolution:
                default: Abort
                description: What to do when a member already has an object of the
                  same name.
                enum:
                - Abort
                - Overwrite
                type: string
              dependentOverrides:
                description: Override policies that must exist before anything is
                  sent.
                items:
                  type: string
                type: array
              failover:
                description: How replicas leave a cluster that fails, or in which
                  they fail.
                properties:
                  application:
                    description: Moves them when their copy stays unhealthy.
                    properties:
                      decisionConditions:
                        description: When to move it.
                        properties:
                          tolerationSeconds:
                            default: 300
                            description: How long it may be unhealthy without a break.
                            format: int32
                            type: integer
                        type: object
                      gracePeriodSeconds:
                        description: The longest that Gracefully waits. The default
                          is 600.
                        format: int32
                        type: integer
                      purgeMode:
                        default: Gracefully
                        description: Directly deletes the old copy first, Gracefully
                          once the new one is healthy, and Never leaves that to a
                          person.
                        enum:
                        - Directly
                        - Gracefully
                        - Never
                        - Immediately
                        - Graciously
                        type: string
                      statePreservation:
                        description: What the new copy is told of the old one's status.
                        properties:
                          rules:
                            description: One rule for each label.
                            items:
                              description: StatePreservationRule makes one label.
                              properties:
                                aliasLabelName:
                                  description: The label's key.
                                  type: string
                                jsonPath:
                                  description: Where its value is within the status,
                                    such as { .checkpoint }.
                                  type: string
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                            type: array
                        required:
                        - rules
                        type: object
                    required:
                    - decisionConditions
                    type: object
                  cluster:
                    description: How they move when the cluster has a NoExecute taint.
                    properties:
                      purgeMode:
                        default: Gracefully
                        description: Directly deletes the old copy first, and Gracefully
                          once the new one is healthy.
                        enum:
                        - Directly
                        - Gracefully
                        type: string
                      statePreservation:
                        description: What the new copy is told of the old one's status.
                        properties:
                          rules:
                            description: One rule for each label.
                            items:
                              description: StatePreservationRule makes one label.
                              properties:
                                aliasLabelName:
                                  description: The label's key.
                                  type: string
                                jsonPath:
                                  description: Where its value is within the status,
                                    such as { .checkpoint }.
                                  type: string
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                            type: array
                        required:
                        - rules
                        type: object
                    type: object
                type: object
              placement:
                description: Which clusters get the templates, and how replicas are
                  shared among them.
                properties:
                  clusterAffinities:
                    description: Groups of clusters, tried in order until one serves.
                    items:
                      description: ClusterAffinityTerm is a named group of clusters.
                      properties:
                        affinityName:
                          description: The group's name, which a binding's status
                            reports.
                          maxLength: 32
                          minLength: 1
                          type: string
                        clusterNames:
                          description: The cluster must be one of these.
                          items:
                            type: string
                          type: array
                        exclude:
                          description: The cluster must be none of these.
                          items:
                            type: string
                          type: array
                        fieldSelector:
                          description: The provider, region or zone that a cluster
                            must have.
                          properties:
                            matchExpressions:
                              description: All must hold. A key is provider, region
                                or zone, and an operator In or NotIn.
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
                          type: object
                        labelSelector:
                          description: The labels that a cluster must have.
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
                        overflowAffinities:
                          description: Further tiers of clusters, each used once those
                            before it are full.
                          items:
                            description: OverflowClusterAffinity is a named tier of
                              clusters.
                            properties:
                              affinityName:
                                description: The tier's name.
                                maxLength: 32
                                minLength: 1
                                type: string
                              clusterNames:
                                description: The cluster must be one of these.
                                items:
                                  type: string
                                type: array
                              exclude:
                                description: The cluster must be none of these.
                                items:
                                  type: string
                                type: array
                              fieldSelector:
                                description: The provider, region or zone that a cluster
                                  must have.
                                properties:
                                  matchExpressions:
                                    description: All must hold. A key is provider,
                                      region or zone, and an operator In or NotIn.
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
                                type: object
                              labelSelector:
                                description: The labels that a cluster must have.
                                properties:
                                  matchExpressions:
                                    description: matchExpressions is a list of label
                                      selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: |-
                                        A label selector requirement is a selector that contains values, a key, and an operator that
                                        relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the
                                            selector applies to.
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
                            required:
                            - affinityName
                            type: object
                          type: array
                      required:
                      - affinityName
                      type: object
                    type: array
                  clusterAffinity:
                    description: The clusters that may be chosen. Without it, or clusterAffinities,
                      all may.
                    properties:
                      clusterNames:
                        description: The cluster must be one of these.
                        items:
                          type: string
                        type: array
                      exclude:
                        description: The cluster must be none of these.
                        items:
                          type: string
                        type: array
                      fieldSelector:
                        description: The provider, region or zone that a cluster must
                          have.
                        properties:
                          matchExpressions:
                            description: All must hold. A key is provider, region
                              or zone, and an operator In or NotIn.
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
                        type: object
                      labelSelector:
                        description: The labels that a cluster must have.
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
                  clusterTolerations:
                    description: The taints of clusters that are put up with.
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
                  replicaScheduling:
                    description: How replicas are shared. Without it each cluster
                      gets them all.
                    properties:
                      replicaDivisionPreference:
                        description: Aggregated uses as few clusters as have room.
                          Weighted, the default, follows weightPreference.
                        enum:
                        - Aggregated
                        - Weighted
                        type: string
                      replicaSchedulingType:
                        default: Divided
                        description: Duplicated gives each cluster all the replicas,
                          and Divided a share.
                        enum:
                        - Duplicated
                        - Divided
                        type: string
                      weightPreference:
                        description: The clusters' weights. Without it they weigh
                          the same.
                        properties:
                          dynamicWeight:
                            description: Weighs each cluster by its free room, in
                              place of staticWeightList.
                            enum:
                            - AvailableReplicas
                            type: string
                          staticWeightList:
                            description: Fixed weights. A cluster has the largest
                              of those that select it.
                            items:
                              description: StaticClusterWeight is the weight of some
                                clusters.
                              properties:
                                targetCluster:
                                  description: The clusters.
                                  properties:
                                    clusterNames:
                                      description: The cluster must be one of these.
                                      items:
                                        type: string
                                      type: array
                                    exclude:
                                      description: The cluster must be none of these.
                                      items:
                                        type: string
                                      type: array
                                    fieldSelector:
                                      description: The provider, region or zone that
                                        a cluster must have.
                                      properties:
                                        matchExpressions:
                                          description: All must hold. A key is provider,
                                            region or zone, and an operator In or
                                            NotIn.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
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
                                      type: object
                                    labelSelector:
                                      description: The labels that a cluster must
                                        have.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                weight:
                                  description: The weight of each.
                                  format: int64
                                  minimum: 1
                                  type: integer
                              required:
                              - targetCluster
                              - weight
                              type: object
                            type: array
                        type: object
                    type: object
                  spreadConstraints:
                    description: How many clusters, or groups of clusters, to use.
                    items:
                      description: SpreadConstraint bounds the number of groups of
                        clusters in use.
                      properties:
                        maxGroups:
                          description: The most groups to use. Unset means no limit.
                          type: integer
                        minGroups:
                          description: The fewest groups to use. The default is 1.
                          type: integer
                        spreadByField:
                          description: Groups clusters by this field. The default
                            is cluster.
                          enum:
                          - cluster
                          - region
                          - zone
                          - provider
                          type: string
                        spreadByLabel:
                          description: Groups clusters by the value of this label.
                          type: string
                      type: object
                    type: array
                  workloadAffinity:
                    description: Keeps templates of one namespace together or apart.
                    properties:
                      affinity:
                        description: They go to the same clusters.
                        properties:
                          groupByLabelKey:
                            description: The label whose value names a template's
                              group.
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                      antiAffinity:
                        description: They go to different clusters.
                        properties:
                          groupByLabelKey:
                            description: The label whose value names a template's
                              group.
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                    type: object
                type: object
              preemption:
                default: Never
                description: Always takes templates from policies of lower priority.
                  Every selector must then have a name.
                enum:
                - Always
                - Never
                type: string
              preserveResourcesOnDeletion:
                description: Leaves the copies in the members when they are no longer
                  wanted there.
                type: boolean
              priority:
                default: 0
                description: Among policies that select an unclaimed template, the
                  highest wins.
                format: int32
                type: integer
              propagateDeps:
                description: Also sends what a template refers to, such as its ConfigMaps
                  and Secrets.
                type: boolean
              resourceSelectors:
                description: 'The templates to send: those that any entry selects.'
                items:
                  description: ResourceSelector selects objects of one kind.
                  properties:
                    apiVersion:
                      description: The objects' group and version.
                      type: string
                    kind:
                      description: The objects' kind.
                      type: string
                    labelSelector:
                      description: Selects the objects with these labels.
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
                    name:
                      description: Selects one object. labelSelector is then ignored.
                      type: string
                    namespace:
                      description: The objects' namespace. A namespaced policy can
                        name only its own.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  type: object
                minItems: 1
                type: array
              schedulePriority:
                description: Which templates are placed first.
                properties:
                  priorityClassName:
                    description: The class's name.
                    type: string
                  priorityClassSource:
                    description: 'The kind of class that is named: a PriorityClass
                      on the hub.'
                    enum:
                    - KubePriorityClass
                    type: string
                required:
                - priorityClassName
                - priorityClassSource
                type: object
              schedulerName:
                default: default-scheduler
                description: Who chooses the clusters. Fairlead answers to default-scheduler.
                  It cannot be changed.
                type: string
              suspension:
                description: Holds back changes from some or all members.
                properties:
                  dispatching:
                    description: Holds them back from every member.
                    type: boolean
                  dispatchingOnClusters:
                    description: Holds them back from some members.
                    properties:
                      clusterNames:
                        description: The members' names.
                        items:
                          type: string
                        type: array
                    type: object
                type: object
            required:
            - resourceSelectors
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
