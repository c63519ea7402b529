---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: resourcebindings.work.karmada.io
spec:
  group: work.karmada.io
  names:
    categories:
    - karmada-io
    kind: ResourceBinding
    listKind: ResourceBindingList
    plural: resourcebindings
    shortNames:
    - rb
    singular: resourcebinding
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ResourceBinding records which clusters a namespaced template
          goes to. Prefer v1alpha2.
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
            description: The template and the clusters chosen.
            properties:
              clusters:
                description: The clusters chosen, with their shares.
                items:
                  description: TargetCluster is a chosen cluster.
                  properties:
                    name:
                      description: Its name.
                      type: string
                    replicas:
                      description: Its share of the replicas.
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              resource:
                description: The template.
                properties:
                  apiVersion:
                    description: Its group and version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  namespace:
                    description: Its namespace, if it has one.
                    type: string
                  replicas:
                    description: How many replicas it asks for.
                    format: int32
                    type: integer
                  resourcePerReplicas:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The resources that one replica requests.
                    type: object
                  resourceVersion:
                    description: Its resource version when the binding last took something
                      from it.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
            required:
            - resource
            type: object
          status:
            description: What each cluster reports.
            properties:
              aggregatedStatus:
                description: What each cluster reports, by name.
                items:
                  description: AggregatedStatusItem is the state of one copy.
                  properties:
                    applied:
                      description: Whether the cluster has accepted it.
                      type: boolean
                    appliedMessage:
                      description: Why not.
                      type: string
                    clusterName:
                      description: The cluster that it is in.
                      type: string
                    status:
                      description: What was collected of its status.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                description: Scheduled and FullyApplied.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Scheduled")].status
      name: SCHEDULED
      type: string
    - jsonPath: .status.conditions[?(@.type=="FullyApplied")].status
      name: FULLYAPPLIED
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha2
    schema:
      openAPIV3Schema:
        description: ResourceBinding records which clusters a namespaced template
          goes to, and how it fares there.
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
            description: The template, what its policy asks, and the clusters chosen.
            properties:
              clusters:
                description: The clusters chosen, with their shares.
                items:
                  description: TargetCluster is a chosen cluster.
                  properties:
                    name:
                      description: Its name.
                      type: string
                    replicas:
                      description: Its share of the replicas.
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              components:
                description: The parts of a template that has several kinds of pod.
                items:
                  description: Component is one kind of pod within a template.
                  properties:
                    name:
                      description: Its name within the template.
                      maxLength: 32
                      type: string
                    replicaRequirements:
                      description: What each needs.
                      properties:
                        nodeClaim:
                          description: The nodes that it may run on.
                          properties:
                            hardNodeAffinity:
                              description: The pod's required node affinity.
                              properties:
                                nodeSelectorTerms:
                                  description: Required. A list of node selector terms.
                                    The terms are ORed.
                                  items:
                                    description: |-
                                      A null or empty node selector term matches no objects. The requirements of
                                      them are ANDed.
                                      The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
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
                                        x-kubernetes-list-type: atomic
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - nodeSelectorTerms
                              type: object
                              x-kubernetes-map-type: atomic
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The pod's node selector.
                              type: object
                            tolerations:
                              description: The pod's tolerations.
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
                          type: object
                        priorityClassName:
                          description: Its priority class.
                          type: string
                        resourceRequest:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: The resources that it requests.
                          type: object
                      type: object
                    replicas:
                      description: How many pods there are of it.
                      format: int32
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                type: array
              conflictResolution:
                default: Abort
                description: What to do when a member already has an object of the
                  same name.
                enum:
                - Abort
                - Overwrite
                type: string
              failover:
                description: The policy's rules for failover.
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
              gracefulEvictionTasks:
                description: The clusters that the template is leaving.
                items:
                  description: GracefulEvictionTask keeps track of a copy in a cluster
                    that was given up.
                  properties:
                    clustersBeforeFailover:
                      description: The clusters that were in use then.
                      items:
                        type: string
                      type: array
                    creationTimestamp:
                      description: When the cluster was given up.
                      format: date-time
                      type: string
                    fromCluster:
                      description: The cluster.
                      type: string
                    gracePeriodSeconds:
                      description: The longest to wait for the new copies to be healthy.
                      format: int32
                      type: integer
                    message:
                      description: Why it was given up, in a sentence.
                      maxLength: 1024
                      type: string
                    preservedLabelState:
                      additionalProperties:
                        type: string
                      description: Labels for the new copy, taken from the old one's
                        status.
                      type: object
                    producer:
                      description: Who gave it up.
                      type: string
                    purgeMode:
                      description: When the copy is deleted.
                      enum:
                      - Immediately
                      - Directly
                      - Graciously
                      - Gracefully
                      - Never
                      type: string
                    reason:
                      description: Why it was given up, in a word.
                      maxLength: 32
                      minLength: 1
                      type: string
                    replicas:
                      description: The share that the cluster had.
                      format: int32
                      type: integer
                    suppressDeletion:
                      description: True keeps the copy, and false deletes it at once.
                      type: boolean
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                type: array
              placement:
                description: The policy's placement. A template that only follows
                  others has none.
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
              preserveResourcesOnDeletion:
                description: Leaves the copies in the members when they are no longer
                  wanted there.
                type: boolean
              propagateDeps:
                description: Whether what the template refers to follows it.
                type: boolean
              replicaRequirements:
                description: What one replica needs.
                properties:
                  namespace:
                    description: The namespace that it runs in.
                    type: string
                  nodeClaim:
                    description: The nodes that it may run on.
                    properties:
                      hardNodeAffinity:
                        description: The pod's required node affinity.
                        properties:
                          nodeSelectorTerms:
                            description: Required. A list of node selector terms.
                              The terms are ORed.
                            items:
                              description: |-
                                A null or empty node selector term matches no objects. The requirements of
                                them are ANDed.
                                The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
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
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: The pod's node selector.
                        type: object
                      tolerations:
                        description: The pod's tolerations.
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
                    type: object
                  priorityClassName:
                    description: Its priority class.
                    type: string
                  resourceRequest:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The resources that it requests.
                    type: object
                type: object
              replicas:
                description: How many replicas the template asks for.
                format: int32
                type: integer
              requiredBy:
                description: The bindings whose templates refer to this one, and their
                  clusters.
                items:
                  description: BindingSnapshot is another binding and its clusters.
                  properties:
                    clusters:
                      description: Its clusters.
                      items:
                        description: TargetCluster is a chosen cluster.
                        properties:
                          name:
                            description: Its name.
                            type: string
                          replicas:
                            description: Its share of the replicas.
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace, if it has one.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              rescheduleTriggeredAt:
                description: A time later than status.lastScheduledTime has the clusters
                  chosen afresh.
                format: date-time
                type: string
              resource:
                description: The template. It is in the binding's namespace, and owns
                  the binding.
                properties:
                  apiVersion:
                    description: Its group and version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  namespace:
                    description: Its namespace, if it has one.
                    type: string
                  resourceVersion:
                    description: Its resource version when the binding last took something
                      from it.
                    type: string
                  uid:
                    description: Its UID.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
              schedulePriority:
                description: The value of the policy's priority class.
                properties:
                  priority:
                    default: 0
                    description: Higher goes first.
                    format: int32
                    type: integer
                type: object
              schedulerName:
                description: Who chooses the clusters.
                type: string
              suspension:
                description: Holds back scheduling, or changes to members.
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
                  scheduling:
                    description: Holds back the choice of clusters. It is for other
                      controllers to set, and no policy changes it.
                    type: boolean
                type: object
              workloadAffinityGroups:
                description: The groups that the template's labels put it in.
                properties:
                  affinityGroup:
                    description: The group that it stays with.
                    type: string
                  antiAffinityGroup:
                    description: The group that it keeps away from.
                    type: string
                type: object
            required:
            - resource
            type: object
          status:
            description: How scheduling went, and what each cluster reports.
            properties:
              aggregatedStatus:
                description: What each cluster reports, by name.
                items:
                  description: AggregatedStatusItem is the state of one copy.
                  properties:
                    applied:
                      description: Whether the cluster has accepted it.
                      type: boolean
                    appliedMessage:
                      description: Why not.
                      type: string
                    clusterName:
                      description: The cluster that it is in.
                      type: string
                    health:
                      description: Whether it works.
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      description: What was collected of its status.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                description: Scheduled and FullyApplied.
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
              lastScheduledTime:
                description: When clusters were last chosen.
                format: date-time
                type: string
              schedulerObservedGeneration:
                description: The generation of the binding that was last scheduled.
                format: int64
                type: integer
              schedulerObservingAffinityName:
                description: The entry of placement.clusterAffinities that is in use.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
