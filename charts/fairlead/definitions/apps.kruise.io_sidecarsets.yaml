---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sidecarsets.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: SidecarSet
    listKind: SidecarSetList
    plural: sidecarsets
    singular: sidecarset
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.matchedPods
      name: MATCHED
      type: integer
    - jsonPath: .status.updatedPods
      name: UPDATED
      type: integer
    - jsonPath: .status.readyPods
      name: READY
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          SidecarSet adds containers to the pods that it selects when they are created,
          and upgrades their images in place.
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
            description: What to inject, and where.
            properties:
              containers:
                description: Containers, injected in this order.
                items:
                  description: SidecarContainer is a container, and how it joins a
                    pod. The order of its fields is part of the hashes that pods carry.
                  properties:
                    podInjectPolicy:
                      description: BeforeAppContainer, the default for containers,
                        or AfterAppContainer, the default for init containers.
                      type: string
                    resourcesPolicy:
                      description: Computes its resources from theirs. It excludes
                        resources.
                      properties:
                        resourcesExpr:
                          description: The sidecar's resources.
                          properties:
                            limits:
                              description: Computed from the containers' limits, and
                                left unset if one of them has none.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                            requests:
                              description: Computed from the containers' requests.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                          type: object
                        targetContainersMode:
                          description: How their resources are combined.
                          enum:
                          - sum
                          - max
                          type: string
                        targetContainersNameRegex:
                          default: .*
                          description: Which of them count. A pod with none is refused.
                          type: string
                      required:
                      - resourcesExpr
                      - targetContainersMode
                      type: object
                    shareVolumeDevicePolicy:
                      description: Whether it gets their block devices.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    shareVolumePolicy:
                      description: Whether it gets the volume mounts of the pod's
                        own containers.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    transferEnv:
                      description: Environment variables to copy from them.
                      items:
                        description: TransferEnvVar names variables to copy from one
                          container. Missing ones are skipped.
                        properties:
                          envName:
                            description: One variable.
                            type: string
                          envNames:
                            description: More variables.
                            items:
                              type: string
                            type: array
                          sourceContainerName:
                            description: The container's name.
                            type: string
                          sourceContainerNameFrom:
                            description: Where the pod gives the container's name.
                              It outranks sourceContainerName.
                            properties:
                              fieldRef:
                                description: metadata.labels['KEY'] or metadata.annotations['KEY'].
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        type: object
                      type: array
                    upgradeStrategy:
                      description: How the container gets a new image.
                      properties:
                        hotUpgradeEmptyImage:
                          description: What the idle twin runs.
                          type: string
                        upgradeType:
                          description: ColdUpgrade, the default, restarts the container.
                            HotUpgrade injects twins, and starts the new image beside
                            the old.
                          type: string
                      type: object
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              imagePullSecrets:
                description: Pull secrets to add to the pod's.
                items:
                  description: |-
                    LocalObjectReference contains enough information to let you locate the
                    referenced object inside the same namespace.
                  properties:
                    name:
                      default: ""
                      description: |-
                        Name of the referent.
                        This field is effectively required, but due to backwards compatibility is
                        allowed to be empty. Instances of this type with an empty value here are
                        almost certainly wrong.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              initContainers:
                description: Init containers, injected in the order of their names.
                items:
                  description: SidecarContainer is a container, and how it joins a
                    pod. The order of its fields is part of the hashes that pods carry.
                  properties:
                    podInjectPolicy:
                      description: BeforeAppContainer, the default for containers,
                        or AfterAppContainer, the default for init containers.
                      type: string
                    resourcesPolicy:
                      description: Computes its resources from theirs. It excludes
                        resources.
                      properties:
                        resourcesExpr:
                          description: The sidecar's resources.
                          properties:
                            limits:
                              description: Computed from the containers' limits, and
                                left unset if one of them has none.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                            requests:
                              description: Computed from the containers' requests.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                          type: object
                        targetContainersMode:
                          description: How their resources are combined.
                          enum:
                          - sum
                          - max
                          type: string
                        targetContainersNameRegex:
                          default: .*
                          description: Which of them count. A pod with none is refused.
                          type: string
                      required:
                      - resourcesExpr
                      - targetContainersMode
                      type: object
                    shareVolumeDevicePolicy:
                      description: Whether it gets their block devices.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    shareVolumePolicy:
                      description: Whether it gets the volume mounts of the pod's
                        own containers.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    transferEnv:
                      description: Environment variables to copy from them.
                      items:
                        description: TransferEnvVar names variables to copy from one
                          container. Missing ones are skipped.
                        properties:
                          envName:
                            description: One variable.
                            type: string
                          envNames:
                            description: More variables.
                            items:
                              type: string
                            type: array
                          sourceContainerName:
                            description: The container's name.
                            type: string
                          sourceContainerNameFrom:
                            description: Where the pod gives the container's name.
                              It outranks sourceContainerName.
                            properties:
                              fieldRef:
                                description: metadata.labels['KEY'] or metadata.annotations['KEY'].
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        type: object
                      type: array
                    upgradeStrategy:
                      description: How the container gets a new image.
                      properties:
                        hotUpgradeEmptyImage:
                          description: What the idle twin runs.
                          type: string
                        upgradeType:
                          description: ColdUpgrade, the default, restarts the container.
                            HotUpgrade injects twins, and starts the new image beside
                            the old.
                          type: string
                      type: object
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              injectionStrategy:
                description: What new pods get.
                properties:
                  paused:
                    description: New pods get nothing.
                    type: boolean
                  revision:
                    description: New pods get an earlier revision.
                    properties:
                      customVersion:
                        description: The latest revision with this custom version.
                        type: string
                      policy:
                        default: Always
                        description: 'Always, or Partial: only for the pods that updateStrategy
                          would leave behind.'
                        enum:
                        - Always
                        - Partial
                        type: string
                      revisionName:
                        description: The ControllerRevision of this name. It outranks
                          customVersion.
                        type: string
                    type: object
                type: object
              namespace:
                description: The one namespace whose pods are injected. It outranks
                  namespaceSelector.
                type: string
              namespaceSelector:
                description: The namespaces whose pods are injected; all if unset.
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
              patchPodMetadata:
                description: Annotations to put on the pod. An administrator must
                  have allowed their keys.
                items:
                  description: SidecarSetPatchPodMetadata is annotations for the pod.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: The annotations.
                      type: object
                    patchPolicy:
                      description: 'If the pod has one already: Retain, the default,
                        Overwrite or MergePatchJson.'
                      type: string
                  type: object
                type: array
              revisionHistoryLimit:
                description: How many revisions to keep; 10 by default. Those in use
                  are always kept.
                format: int32
                type: integer
              selector:
                description: The pods to inject.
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
              updateStrategy:
                description: How running pods get new images.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How many upgraded pods, or what percentage, may be
                      unready at once; 1 by default.
                    x-kubernetes-int-or-string: true
                  partition:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How many pods, or what percentage, stay as they are.
                    x-kubernetes-int-or-string: true
                  paused:
                    description: Holds the upgrade where it is.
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
                    description: Labels whose pods are spaced through the upgrade.
                      The value * stands for each value in use.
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
                  selector:
                    description: Only these pods are upgraded. It excludes partition.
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
                  type:
                    description: RollingUpdate, the default, or NotUpdate.
                    type: string
                type: object
              volumes:
                description: Volumes for the sidecars. A pod's own volume of the same
                  name wins.
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            description: How far the injected pods are.
            properties:
              collisionCount:
                description: How often a revision's name was already taken.
                format: int32
                type: integer
              latestRevision:
                description: The ControllerRevision of the spec, in the manager's
                  namespace.
                type: string
              matchedPods:
                description: All such pods.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that the counts describe.
                format: int64
                type: integer
              readyPods:
                description: Those that are ready, with no upgrade under way.
                format: int32
                type: integer
              updatedPods:
                description: Those with the latest sidecars.
                format: int32
                type: integer
              updatedReadyPods:
                description: Those that are both.
                format: int32
                type: integer
            required:
            - matchedPods
            - readyPods
            - updatedPods
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.matchedPods
      name: MATCHED
      type: integer
    - jsonPath: .status.updatedPods
      name: UPDATED
      type: integer
    - jsonPath: .status.readyPods
      name: READY
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          SidecarSet adds containers to the pods that it selects when they are created,
          and upgrades their images in place.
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
            description: What to inject, and where.
            properties:
              containers:
                description: Containers, injected in this order.
                items:
                  description: SidecarContainer is a container, and how it joins a
                    pod. The order of its fields is part of the hashes that pods carry.
                  properties:
                    podInjectPolicy:
                      description: BeforeAppContainer, the default for containers,
                        or AfterAppContainer, the default for init containers.
                      type: string
                    resourcesPolicy:
                      description: Computes its resources from theirs. It excludes
                        resources.
                      properties:
                        resourcesExpr:
                          description: The sidecar's resources.
                          properties:
                            limits:
                              description: Computed from the containers' limits, and
                                left unset if one of them has none.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                            requests:
                              description: Computed from the containers' requests.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                          type: object
                        targetContainersMode:
                          description: How their resources are combined.
                          enum:
                          - sum
                          - max
                          type: string
                        targetContainersNameRegex:
                          default: .*
                          description: Which of them count. A pod with none is refused.
                          type: string
                      required:
                      - resourcesExpr
                      - targetContainersMode
                      type: object
                    shareVolumeDevicePolicy:
                      description: Whether it gets their block devices.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    shareVolumePolicy:
                      description: Whether it gets the volume mounts of the pod's
                        own containers.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    transferEnv:
                      description: Environment variables to copy from them.
                      items:
                        description: TransferEnvVar names variables to copy from one
                          container. Missing ones are skipped.
                        properties:
                          envName:
                            description: One variable.
                            type: string
                          envNames:
                            description: More variables.
                            items:
                              type: string
                            type: array
                          sourceContainerName:
                            description: The container's name.
                            type: string
                          sourceContainerNameFrom:
                            description: Where the pod gives the container's name.
                              It outranks sourceContainerName.
                            properties:
                              fieldRef:
                                description: metadata.labels['KEY'] or metadata.annotations['KEY'].
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        type: object
                      type: array
                    upgradeStrategy:
                      description: How the container gets a new image.
                      properties:
                        hotUpgradeEmptyImage:
                          description: What the idle twin runs.
                          type: string
                        upgradeType:
                          description: ColdUpgrade, the default, restarts the container.
                            HotUpgrade injects twins, and starts the new image beside
                            the old.
                          type: string
                      type: object
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              customVersion:
                description: A name for this revision, by which injectionStrategy
                  can pin it.
                type: string
              imagePullSecrets:
                description: Pull secrets to add to the pod's.
                items:
                  description: |-
                    LocalObjectReference contains enough information to let you locate the
                    referenced object inside the same namespace.
                  properties:
                    name:
                      default: ""
                      description: |-
                        Name of the referent.
                        This field is effectively required, but due to backwards compatibility is
                        allowed to be empty. Instances of this type with an empty value here are
                        almost certainly wrong.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              initContainers:
                description: Init containers, injected in the order of their names.
                items:
                  description: SidecarContainer is a container, and how it joins a
                    pod. The order of its fields is part of the hashes that pods carry.
                  properties:
                    podInjectPolicy:
                      description: BeforeAppContainer, the default for containers,
                        or AfterAppContainer, the default for init containers.
                      type: string
                    resourcesPolicy:
                      description: Computes its resources from theirs. It excludes
                        resources.
                      properties:
                        resourcesExpr:
                          description: The sidecar's resources.
                          properties:
                            limits:
                              description: Computed from the containers' limits, and
                                left unset if one of them has none.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                            requests:
                              description: Computed from the containers' requests.
                              properties:
                                cpu:
                                  description: An expression in cpu, such as max(cpu*50%,
                                    50m).
                                  type: string
                                memory:
                                  description: An expression in memory.
                                  type: string
                              type: object
                          type: object
                        targetContainersMode:
                          description: How their resources are combined.
                          enum:
                          - sum
                          - max
                          type: string
                        targetContainersNameRegex:
                          default: .*
                          description: Which of them count. A pod with none is refused.
                          type: string
                      required:
                      - resourcesExpr
                      - targetContainersMode
                      type: object
                    shareVolumeDevicePolicy:
                      description: Whether it gets their block devices.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    shareVolumePolicy:
                      description: Whether it gets the volume mounts of the pod's
                        own containers.
                      properties:
                        type:
                          description: enabled, or disabled, the default.
                          type: string
                      type: object
                    transferEnv:
                      description: Environment variables to copy from them.
                      items:
                        description: TransferEnvVar names variables to copy from one
                          container. Missing ones are skipped.
                        properties:
                          envName:
                            description: One variable.
                            type: string
                          envNames:
                            description: More variables.
                            items:
                              type: string
                            type: array
                          sourceContainerName:
                            description: The container's name.
                            type: string
                          sourceContainerNameFrom:
                            description: Where the pod gives the container's name.
                              It outranks sourceContainerName.
                            properties:
                              fieldRef:
                                description: metadata.labels['KEY'] or metadata.annotations['KEY'].
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        type: object
                      type: array
                    upgradeStrategy:
                      description: How the container gets a new image.
                      properties:
                        hotUpgradeEmptyImage:
                          description: What the idle twin runs.
                          type: string
                        upgradeType:
                          description: ColdUpgrade, the default, restarts the container.
                            HotUpgrade injects twins, and starts the new image beside
                            the old.
                          type: string
                      type: object
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              injectionStrategy:
                description: What new pods get.
                properties:
                  paused:
                    description: New pods get nothing.
                    type: boolean
                  revision:
                    description: New pods get an earlier revision.
                    properties:
                      customVersion:
                        description: The latest revision with this custom version.
                        type: string
                      policy:
                        default: Always
                        description: 'Always, or Partial: only for the pods that updateStrategy
                          would leave behind.'
                        enum:
                        - Always
                        - Partial
                        type: string
                      revisionName:
                        description: The ControllerRevision of this name. It outranks
                          customVersion.
                        type: string
                    type: object
                type: object
              namespaceSelector:
                description: The namespaces whose pods are injected; all if unset.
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
              patchPodMetadata:
                description: Annotations to put on the pod. An administrator must
                  have allowed their keys.
                items:
                  description: SidecarSetPatchPodMetadata is annotations for the pod.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: The annotations.
                      type: object
                    patchPolicy:
                      description: 'If the pod has one already: Retain, the default,
                        Overwrite or MergePatchJson.'
                      type: string
                  type: object
                type: array
              revisionHistoryLimit:
                description: How many revisions to keep; 10 by default. Those in use
                  are always kept.
                format: int32
                type: integer
              selector:
                description: The pods to inject.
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
              updateStrategy:
                description: How running pods get new images.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How many upgraded pods, or what percentage, may be
                      unready at once; 1 by default.
                    x-kubernetes-int-or-string: true
                  partition:
                    anyOf:
                    - type: integer
                    - type: string
                    description: How many pods, or what percentage, stay as they are.
                    x-kubernetes-int-or-string: true
                  paused:
                    description: Holds the upgrade where it is.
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
                    description: Labels whose pods are spaced through the upgrade.
                      The value * stands for each value in use.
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
                  selector:
                    description: Only these pods are upgraded. It excludes partition.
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
                  type:
                    description: RollingUpdate, the default, or NotUpdate.
                    type: string
                type: object
              volumes:
                description: Volumes for the sidecars. A pod's own volume of the same
                  name wins.
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            description: How far the injected pods are.
            properties:
              collisionCount:
                description: How often a revision's name was already taken.
                format: int32
                type: integer
              latestRevision:
                description: The ControllerRevision of the spec, in the manager's
                  namespace.
                type: string
              matchedPods:
                description: All such pods.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that the counts describe.
                format: int64
                type: integer
              readyPods:
                description: Those that are ready, with no upgrade under way.
                format: int32
                type: integer
              updatedPods:
                description: Those with the latest sidecars.
                format: int32
                type: integer
              updatedReadyPods:
                description: Those that are both.
                format: int32
                type: integer
            required:
            - matchedPods
            - readyPods
            - updatedPods
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
