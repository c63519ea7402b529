---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: statefulsets.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: StatefulSet
    listKind: StatefulSetList
    plural: statefulsets
    shortNames:
    - sts
    - asts
    singular: statefulset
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
        description: StatefulSet runs pods that keep their names and volumes, and
          can update them without recreating them.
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
              podManagementPolicy:
                description: OrderedReady (the default) adds and removes one pod at
                  a time; Parallel does not wait. It cannot change.
                type: string
              replicas:
                description: How many pods to run. The default is 1.
                format: int32
                minimum: 0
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
              serviceName:
                description: The headless Service under which each pod has a DNS name.
                  It cannot change.
                type: string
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
                      inPlaceUpdateStrategy:
                        description: Settings of updates that keep the pod.
                        properties:
                          gracePeriodSeconds:
                            description: How long a pod is out of service before its
                              containers change.
                            format: int32
                            type: integer
                        type: object
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many pods, or what percentage of replicas,
                          may be unavailable. The default is 1; more needs Parallel.
                        x-kubernetes-int-or-string: true
                      minReadySeconds:
                        description: How long a pod must be ready before it counts
                          as available, up to 300.
                        format: int32
                        type: integer
                      partition:
                        description: How many pods stay on the old revision. It is
                          a count, not an ordinal. The default is 0.
                        format: int32
                        type: integer
                      paused:
                        description: Starts no further update. Scaling goes on.
                        type: boolean
                      podUpdatePolicy:
                        description: |-
                          ReCreate (the default), InPlaceIfPossible or InPlaceOnly. The last two need the
                          readiness gate InPlaceUpdateReady in the template.
                        type: string
                      unorderedUpdate:
                        description: Picks pods by priority instead of from the highest
                          ordinal down. It needs Parallel.
                        properties:
                          priorityStrategy:
                            description: Which pods go first.
                            properties:
                              orderPriority:
                                description: |-
                                  Labels whose values end in a number. Pods with none of them go first; the rest go by the
                                  earliest label that they have, and then by its number, largest first.
                                items:
                                  description: UpdatePriorityOrderTerm names a label
                                    to order by.
                                  properties:
                                    orderedKey:
                                      description: The label's key.
                                      type: string
                                  required:
                                  - orderedKey
                                  type: object
                                type: array
                              weightPriority:
                                description: The pod with the largest sum of matching
                                  weights goes first.
                                items:
                                  description: UpdatePriorityWeightTerm gives weight
                                    to some pods.
                                  properties:
                                    matchSelector:
                                      description: The pods that get the weight.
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
                        type: object
                    type: object
                  type:
                    description: RollingUpdate (the default), or OnDelete, which waits
                      for someone to delete each pod.
                    type: string
                type: object
              volumeClaimTemplates:
                description: PersistentVolumeClaims that each ordinal gets for itself,
                  and keeps when its pod is replaced.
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
                description: FailedCreatePod and FailedUpdatePod, while they hold.
                items:
                  description: StatefulSetCondition describes the state of a statefulset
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
                      description: Type of statefulset condition.
                      type: string
                  type: object
                type: array
              currentReplicas:
                description: Pods on the current revision.
                format: int32
                type: integer
              currentRevision:
                description: The last ControllerRevision on which all pods were ready.
                type: string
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
                description: Pods that exist.
                format: int32
                type: integer
              updateRevision:
                description: The ControllerRevision of the template.
                type: string
              updatedReplicas:
                description: Pods on the update revision.
                format: int32
                type: integer
            required:
            - availableReplicas
            - currentReplicas
            - readyReplicas
            - replicas
            - updatedReplicas
            type: object
        type: object
    served: true
    storage: false
    subresources:
      scale:
        labelSelectorPath: .status.labelSelector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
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
        description: StatefulSet runs pods that keep their names and volumes, and
          can update them without recreating them.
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
              ordinals:
                description: Where numbering begins.
                properties:
                  start:
                    description: The lowest ordinal. The default is 0.
                    format: int32
                    type: integer
                type: object
              persistentVolumeClaimRetentionPolicy:
                description: When claims are deleted. By default they never are.
                properties:
                  whenDeleted:
                    description: Retain (the default) or Delete, for when the set
                      is deleted.
                    type: string
                  whenScaled:
                    description: Retain (the default) or Delete, for when a pod's
                      ordinal leaves the set.
                    type: string
                type: object
              podManagementPolicy:
                description: OrderedReady (the default) adds and removes one pod at
                  a time; Parallel does not wait. It cannot change.
                type: string
              replicas:
                description: How many pods to run. The default is 1.
                format: int32
                minimum: 0
                type: integer
              reserveOrdinals:
                description: 'Ordinals that get no pod: numbers, or ranges such as
                  "3-5" that include both ends.'
                items:
                  anyOf:
                  - type: integer
                  - type: string
                  x-kubernetes-int-or-string: true
                type: array
              revisionHistoryLimit:
                description: How many unused revisions to keep. The default is 10.
                format: int32
                type: integer
              scaleStrategy:
                description: How fast pods are added.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: No pod is added while this many, or this percentage
                      of replicas, are unavailable. It matters only with Parallel.
                    x-kubernetes-int-or-string: true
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
              serviceName:
                description: The headless Service under which each pod has a DNS name.
                  It cannot change.
                type: string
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
                      inPlaceUpdateStrategy:
                        description: Settings of updates that keep the pod.
                        properties:
                          gracePeriodSeconds:
                            description: How long a pod is out of service before its
                              containers change.
                            format: int32
                            type: integer
                        type: object
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How many pods, or what percentage of replicas,
                          may be unavailable. The default is 1; more needs Parallel.
                        x-kubernetes-int-or-string: true
                      minReadySeconds:
                        description: How long a pod must be ready before it counts
                          as available, up to 300.
                        format: int32
                        type: integer
                      partition:
                        description: How many pods stay on the old revision. It is
                          a count, not an ordinal. The default is 0.
                        format: int32
                        type: integer
                      paused:
                        description: Starts no further update. Scaling goes on.
                        type: boolean
                      podUpdatePolicy:
                        description: |-
                          ReCreate (the default), InPlaceIfPossible or InPlaceOnly. The last two need the
                          readiness gate InPlaceUpdateReady in the template.
                        type: string
                      unorderedUpdate:
                        description: Picks pods by priority instead of from the highest
                          ordinal down. It needs Parallel.
                        properties:
                          priorityStrategy:
                            description: Which pods go first.
                            properties:
                              orderPriority:
                                description: |-
                                  Labels whose values end in a number. Pods with none of them go first; the rest go by the
                                  earliest label that they have, and then by its number, largest first.
                                items:
                                  description: UpdatePriorityOrderTerm names a label
                                    to order by.
                                  properties:
                                    orderedKey:
                                      description: The label's key.
                                      type: string
                                  required:
                                  - orderedKey
                                  type: object
                                type: array
                              weightPriority:
                                description: The pod with the largest sum of matching
                                  weights goes first.
                                items:
                                  description: UpdatePriorityWeightTerm gives weight
                                    to some pods.
                                  properties:
                                    matchSelector:
                                      description: The pods that get the weight.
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
                        type: object
                    type: object
                  type:
                    description: RollingUpdate (the default), or OnDelete, which waits
                      for someone to delete each pod.
                    type: string
                type: object
              volumeClaimTemplates:
                description: PersistentVolumeClaims that each ordinal gets for itself,
                  and keeps when its pod is replaced.
                x-kubernetes-preserve-unknown-fields: true
              volumeClaimUpdateStrategy:
                description: How claims come to match a new claim template.
                properties:
                  type:
                    description: |-
                      OnDelete (the default) leaves existing claims alone. OnPodRollingUpdate grows
                      them as part of the rollout, and lets nothing but their size change.
                    type: string
                type: object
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
                description: FailedCreatePod and FailedUpdatePod, while they hold.
                items:
                  description: StatefulSetCondition describes the state of a statefulset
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
                      description: Type of statefulset condition.
                      type: string
                  type: object
                type: array
              currentReplicas:
                description: Pods on the current revision.
                format: int32
                type: integer
              currentRevision:
                description: The last ControllerRevision on which all pods were ready.
                type: string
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
                description: Pods that exist.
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
              volumeClaims:
                description: For each claim template, how many claims match it.
                items:
                  description: VolumeClaimStatus counts the claims of one template.
                  properties:
                    compatibleReadyReplicas:
                      description: Those of them whose volume has that size.
                      format: int32
                      type: integer
                    compatibleReplicas:
                      description: Claims that ask for at least the template's size,
                        and otherwise match it.
                      format: int32
                      type: integer
                    volumeClaimName:
                      description: The template's name.
                      type: string
                  required:
                  - compatibleReadyReplicas
                  - compatibleReplicas
                  - volumeClaimName
                  type: object
                type: array
            required:
            - availableReplicas
            - currentReplicas
            - readyReplicas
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
