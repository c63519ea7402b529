---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clonesets.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: CloneSet
    listKind: CloneSetList
    plural: clonesets
    shortNames:
    - clone
    singular: cloneset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.replicas
      name: DESIRED
      type: integer
    - jsonPath: .status.updatedReplicas
      name: UPDATED
      type: integer
    - jsonPath: .status.updatedReadyReplicas
      name: UPDATED_READY
      type: integer
    - jsonPath: .status.updatedAvailableReplicas
      name: UPDATED_AVAILABLE
      type: integer
    - jsonPath: .status.readyReplicas
      name: READY
      type: integer
    - jsonPath: .status.replicas
      name: TOTAL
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
    - jsonPath: .status.labelSelector
      name: SELECTOR
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: CloneSet runs interchangeable pods, and can update them without
          recreating them.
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
              lifecycle:
                description: Hooks by which other controllers hold pods.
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
              progressDeadlineSeconds:
                description: Turns on the Progressing condition, which becomes false
                  after this long without progress.
                format: int32
                type: integer
              replicas:
                description: How many pods to run. The default is 1.
                format: int32
                minimum: 0
                type: integer
              revisionHistoryLimit:
                description: How many unused revisions to keep. The default is 10.
                format: int32
                type: integer
              scaleStrategy:
                description: How pods are added and removed.
                properties:
                  disablePVCReuse:
                    description: Deletes the claims of a pod that someone else deleted,
                      instead of giving them to its replacement.
                    type: boolean
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: No pod is added while this many, or this percentage
                      of replicas, are unavailable.
                    x-kubernetes-int-or-string: true
                  podsToDelete:
                    description: |-
                      Pods to delete, within the budget. They are replaced unless replicas drops too.
                      A name is taken off the list once its pod is gone.
                    items:
                      type: string
                    type: array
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
                  inPlaceUpdateStrategy:
                    description: Settings of updates that keep the pod.
                    properties:
                      gracePeriodSeconds:
                        description: How long a pod is out of service before its containers
                          change.
                        format: int32
                        type: integer
                    type: object
                  maxSurge:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How far above replicas the pods may rise. The default
                      is 0.
                    x-kubernetes-int-or-string: true
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How far below replicas the available pods may fall.
                      The default is 20%.
                    x-kubernetes-int-or-string: true
                  partition:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How many pods, or what percentage of replicas, stay
                      on old revisions. The default is 0.
                    x-kubernetes-int-or-string: true
                  paused:
                    description: Starts no further update. Scaling goes on.
                    type: boolean
                  priorityStrategy:
                    description: Which pods go first.
                    properties:
                      orderPriority:
                        description: |-
                          Labels whose values end in a number. Pods with none of them go first; the rest go by the
                          earliest label that they have, and then by its number, largest first.
                        items:
                          description: UpdatePriorityOrderTerm names a label to order
                            by.
                          properties:
                            orderedKey:
                              description: The label's key.
                              type: string
                          required:
                          - orderedKey
                          type: object
                        type: array
                      weightPriority:
                        description: The pod with the largest sum of matching weights
                          goes first.
                        items:
                          description: UpdatePriorityWeightTerm gives weight to some
                            pods.
                          properties:
                            matchSelector:
                              description: The pods that get the weight.
                              properties:
                                matchExpressions:
                                  description: matchExpressions is a list of label
                                    selector requirements. The requirements are ANDed.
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
                            weight:
                              description: From 0 to 100.
                              format: int32
                              type: integer
                          required:
                          - matchSelector
                          - weight
                          type: object
                        type: array
                    type: object
                  scatterStrategy:
                    description: Labels whose pods are spaced evenly through the rollout.
                    items:
                      description: UpdateScatterTerm is a label whose pods are spaced
                        evenly through a rollout.
                      properties:
                        key:
                          description: The label's key.
                          type: string
                        value:
                          description: The label's value.
                          type: string
                      required:
                      - key
                      - value
                      type: object
                    type: array
                  type:
                    description: ReCreate (the default), InPlaceIfPossible, InPlaceOnly
                      or OnDelete.
                    type: string
                type: object
              volumeClaimTemplates:
                description: PersistentVolumeClaims that each pod gets for itself.
                  They are deleted when the set deletes the pod.
                x-kubernetes-preserve-unknown-fields: true
            required:
            - selector
            - template
            type: object
          status:
            description: The pods that exist.
            properties:
              availableReplicas:
                description: Pods that have been ready for minReadySeconds and that
                  no hook holds.
                format: int32
                type: integer
              collisionCount:
                description: How often a revision's name was already taken.
                format: int32
                type: integer
              conditions:
                description: FailedScale, FailedUpdate and Progressing.
                items:
                  description: CloneSetCondition is one fact about a CloneSet.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    lastUpdateTime:
                      description: When progress was last made.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      type: string
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              currentRevision:
                description: The last ControllerRevision that all pods were on.
                type: string
              expectedUpdatedReplicas:
                description: Replicas less the partition.
                format: int32
                type: integer
              labelSelector:
                description: The selector as text, for autoscalers.
                type: string
              observedGeneration:
                description: The generation that the rest of the status describes.
                format: int64
                type: integer
              readyReplicas:
                description: Pods that are ready.
                format: int32
                type: integer
              replicas:
                description: Pods that have neither ended nor been deleted.
                format: int32
                type: integer
              updateRevision:
                description: The ControllerRevision of the template.
                type: string
              updatedAvailableReplicas:
                description: Available pods on the update revision.
                format: int32
                type: integer
              updatedReadyReplicas:
                description: Ready pods on the update revision.
                format: int32
                type: integer
              updatedReplicas:
                description: Pods on the update revision.
                format: int32
                type: integer
            required:
            - availableReplicas
            - readyReplicas
            - replicas
            - updatedReadyReplicas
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
