---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: daemonsets.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: DaemonSet
    listKind: DaemonSetList
    plural: daemonsets
    shortNames:
    - daemon
    - ads
    singular: daemonset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desiredNumberScheduled
      name: DESIRED
      type: integer
    - jsonPath: .status.currentNumberScheduled
      name: CURRENT
      type: integer
    - jsonPath: .status.numberReady
      name: READY
      type: integer
    - jsonPath: .status.updatedNumberScheduled
      name: UP-TO-DATE
      type: integer
    - jsonPath: .status.numberAvailable
      name: AVAILABLE
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .spec.template.spec.containers[*].name
      name: CONTAINERS
      priority: 1
      type: string
    - jsonPath: .spec.template.spec.containers[*].image
      name: IMAGES
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: DaemonSet runs a pod on every suitable node, and can update it
          without recreating it.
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
            description: The pods that are wanted, and how to get there.
            properties:
              burstReplicas:
                anyOf:
                - type: integer
                - type: string
                description: How many pods, or what percentage of the suitable nodes'
                  pods, are created or deleted in one step. The default is 250.
                x-kubernetes-int-or-string: true
              lifecycle:
                description: Hooks by which other controllers hold pods. Only preDelete
                  takes effect.
                properties:
                  inPlaceUpdate:
                    description: |-
                      A pod that carries any of this hook's labels or finalizers is not updated in place until it
                      loses them all, and is not available afterwards until it has them all again.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                  preDelete:
                    description: A pod that carries any of this hook's labels or finalizers
                      is not deleted until it loses them all.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                  preNormal:
                    description: A new pod is not available until it carries all of
                      this hook's labels and finalizers.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                type: object
              minReadySeconds:
                description: How long a pod must be ready before it counts as available.
                format: int32
                type: integer
              revisionHistoryLimit:
                description: How many unused revisions to keep. The default is 10.
                format: int32
                type: integer
              selector:
                description: The labels that the set's pods have. It must match the
                  template, and cannot change.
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
                description: What pods are made from. For its fields, run "kubectl
                  explain podtemplate.template".
                type: object
                x-kubernetes-preserve-unknown-fields: true
              updateStrategy:
                description: How pods come to match a new template.
                properties:
                  rollingUpdate:
                    description: The settings of RollingUpdate.
                    properties:
                      maxSurge:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many nodes, or what percentage, may start
                          a new pod beside the available old one.
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          How many nodes, or what percentage, may lack an available pod. The default is 1.
                          Exactly one of this and maxSurge is zero.
                        x-kubernetes-int-or-string: true
                      partition:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many nodes, or what percentage rounded down,
                          keep their old pod.
                        x-kubernetes-int-or-string: true
                      paused:
                        description: Starts no further update. Nodes with no pod still
                          get one.
                        type: boolean
                      rollingUpdateType:
                        description: Standard (the default) replaces pods. InPlaceIfPossible
                          keeps them where it can.
                        type: string
                      selector:
                        description: Only the pods on nodes with these labels are
                          updated.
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
                  type:
                    description: RollingUpdate (the default), or OnDelete, which waits
                      for someone to delete each pod.
                    type: string
                type: object
            required:
            - selector
            - template
            type: object
          status:
            description: The pods that exist.
            properties:
              collisionCount:
                description: How often a revision's name was already taken.
                format: int32
                type: integer
              conditions:
                description: What is wrong with the set.
                items:
                  description: DaemonSetCondition describes the state of a DaemonSet
                    at a certain point.
                  properties:
                    lastTransitionTime:
                      description: Last time the condition transitioned from one status
                        to another.
                      format: date-time
                      type: string
                    message:
                      description: A human readable message indicating details about
                        the transition.
                      type: string
                    reason:
                      description: The reason for the condition's last transition.
                      type: string
                    status:
                      description: Status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: Type of DaemonSet condition.
                      type: string
                  type: object
                type: array
              currentNumberScheduled:
                description: Those that have one.
                format: int32
                type: integer
              daemonSetHash:
                description: The hash of the template's revision.
                type: string
              desiredNumberScheduled:
                description: Nodes that should have a pod.
                format: int32
                type: integer
              numberAvailable:
                description: Those whose pod has been ready for minReadySeconds.
                format: int32
                type: integer
              numberMisscheduled:
                description: Nodes that have a pod and would not be given one.
                format: int32
                type: integer
              numberReady:
                description: Those whose pod is ready.
                format: int32
                type: integer
              numberUnavailable:
                description: Those with no available pod.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that the rest of the status describes.
                format: int64
                type: integer
              updatedNumberScheduled:
                description: Those whose pod is on the update revision.
                format: int32
                type: integer
            required:
            - currentNumberScheduled
            - desiredNumberScheduled
            - numberMisscheduled
            - numberReady
            - updatedNumberScheduled
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.desiredNumberScheduled
      name: DESIRED
      type: integer
    - jsonPath: .status.currentNumberScheduled
      name: CURRENT
      type: integer
    - jsonPath: .status.numberReady
      name: READY
      type: integer
    - jsonPath: .status.updatedNumberScheduled
      name: UP-TO-DATE
      type: integer
    - jsonPath: .status.numberAvailable
      name: AVAILABLE
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .spec.template.spec.containers[*].name
      name: CONTAINERS
      priority: 1
      type: string
    - jsonPath: .spec.template.spec.containers[*].image
      name: IMAGES
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: DaemonSet runs a pod on every suitable node, and can update it
          without recreating it.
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
            description: The pods that are wanted, and how to get there.
            properties:
              burstReplicas:
                anyOf:
                - type: integer
                - type: string
                description: How many pods, or what percentage of the suitable nodes'
                  pods, are created or deleted in one step. The default is 250.
                x-kubernetes-int-or-string: true
              lifecycle:
                description: Hooks by which other controllers hold pods. Only preDelete
                  takes effect.
                properties:
                  inPlaceUpdate:
                    description: |-
                      A pod that carries any of this hook's labels or finalizers is not updated in place until it
                      loses them all, and is not available afterwards until it has them all again.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                  preDelete:
                    description: A pod that carries any of this hook's labels or finalizers
                      is not deleted until it loses them all.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                  preNormal:
                    description: A new pod is not available until it carries all of
                      this hook's labels and finalizers.
                    properties:
                      finalizersHandler:
                        description: Finalizers.
                        items:
                          type: string
                        type: array
                      labelsHandler:
                        additionalProperties:
                          type: string
                        description: Labels, with their values.
                        type: object
                      markPodNotReady:
                        description: Takes the pod out of service while it is held.
                          It has no effect on preNormal.
                        type: boolean
                    type: object
                type: object
              minReadySeconds:
                description: How long a pod must be ready before it counts as available.
                format: int32
                type: integer
              revisionHistoryLimit:
                description: How many unused revisions to keep. The default is 10.
                format: int32
                type: integer
              scaleStrategy:
                description: How pods are added.
                properties:
                  partitionedScaling:
                    description: Makes the partition hold back new pods too, so that
                      some nodes stay without one.
                    type: boolean
                type: object
              selector:
                description: The labels that the set's pods have. It must match the
                  template, and cannot change.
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
                description: What pods are made from. For its fields, run "kubectl
                  explain podtemplate.template".
                type: object
                x-kubernetes-preserve-unknown-fields: true
              updateStrategy:
                description: How pods come to match a new template.
                properties:
                  rollingUpdate:
                    description: The settings of RollingUpdate.
                    properties:
                      maxSurge:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many nodes, or what percentage, may start
                          a new pod beside the available old one.
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          How many nodes, or what percentage, may lack an available pod. The default is 1.
                          Exactly one of this and maxSurge is zero.
                        x-kubernetes-int-or-string: true
                      partition:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many nodes, or what percentage rounded down,
                          keep their old pod.
                        x-kubernetes-int-or-string: true
                      paused:
                        description: Starts no further update. Nodes with no pod still
                          get one.
                        type: boolean
                      rollingUpdateType:
                        description: Standard (the default) replaces pods. InPlaceIfPossible
                          keeps them where it can.
                        type: string
                      selector:
                        description: Only the pods on nodes with these labels are
                          updated.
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
                  type:
                    description: RollingUpdate (the default), or OnDelete, which waits
                      for someone to delete each pod.
                    type: string
                type: object
            required:
            - selector
            - template
            type: object
          status:
            description: The pods that exist.
            properties:
              collisionCount:
                description: How often a revision's name was already taken.
                format: int32
                type: integer
              conditions:
                description: What is wrong with the set.
                items:
                  description: DaemonSetCondition describes the state of a DaemonSet
                    at a certain point.
                  properties:
                    lastTransitionTime:
                      description: Last time the condition transitioned from one status
                        to another.
                      format: date-time
                      type: string
                    message:
                      description: A human readable message indicating details about
                        the transition.
                      type: string
                    reason:
                      description: The reason for the condition's last transition.
                      type: string
                    status:
                      description: Status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: Type of DaemonSet condition.
                      type: string
                  type: object
                type: array
              currentNumberScheduled:
                description: Those that have one.
                format: int32
                type: integer
              desiredNumberScheduled:
                description: Nodes that should have a pod.
                format: int32
                type: integer
              numberAvailable:
                description: Those whose pod has been ready for minReadySeconds.
                format: int32
                type: integer
              numberMisscheduled:
                description: Nodes that have a pod and would not be given one.
                format: int32
                type: integer
              numberReady:
                description: Those whose pod is ready.
                format: int32
                type: integer
              numberUnavailable:
                description: Those with no available pod.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that the rest of the status describes.
                format: int64
                type: integer
              updateRevision:
                description: The hash of the template's revision.
                type: string
              updatedNumberScheduled:
                description: Those whose pod is on the update revision.
                format: int32
                type: integer
            required:
            - currentNumberScheduled
            - desiredNumberScheduled
            - numberMisscheduled
            - numberReady
            - updatedNumberScheduled
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
