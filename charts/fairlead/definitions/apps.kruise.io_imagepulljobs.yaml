---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: imagepulljobs.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: ImagePullJob
    listKind: ImagePullJobList
    plural: imagepulljobs
    singular: imagepulljob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: TOTAL
      type: integer
    - jsonPath: .status.active
      name: ACTIVE
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .status.message
      name: MESSAGE
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ImagePullJob has nodes download an image before any pod needs
          it.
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
            description: What to pull, and where.
            properties:
              completionPolicy:
                default: {}
                description: When the job ends.
                properties:
                  activeDeadlineSeconds:
                    description: How long after its start the job is given up. Only
                      with Always.
                    format: int64
                    type: integer
                  ttlSecondsAfterFinished:
                    description: How long after its end the job is deleted. Only with
                      Always.
                    format: int32
                    type: integer
                  type:
                    description: Always (the default) ends once every node is done.
                      Never stays, and serves the nodes that come later.
                    type: string
                type: object
              image:
                description: The image, as a container would name it.
                type: string
              imagePullPolicy:
                description: IfNotPresent (the default) or Always.
                type: string
              parallelism:
                anyOf:
                - type: integer
                - type: string
                description: How many nodes pull at once. The default is 1, and 0
                  pauses the job.
                x-kubernetes-int-or-string: true
              podSelector:
                description: Pull on the nodes of these pods of the job's namespace.
                  Not together with selector.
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
              pullPolicy:
                description: How hard each node tries.
                properties:
                  backoffLimit:
                    description: How often a failed attempt is repeated. The default
                      is 3.
                    format: int32
                    type: integer
                  timeoutSeconds:
                    description: How long one attempt may take. The default is 600.
                    format: int32
                    type: integer
                type: object
              pullSecrets:
                description: Secrets in the job's namespace that hold the registry's
                  credentials.
                items:
                  type: string
                type: array
              sandboxConfig:
                description: What the container runtime is told with the pull.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: The annotations of the pull's sandbox.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: The labels of the pull's sandbox.
                    type: object
                type: object
              selector:
                description: The nodes to pull on. The default is all.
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
                  names:
                    description: The nodes' names.
                    items:
                      type: string
                    type: array
                type: object
                x-kubernetes-map-type: atomic
            required:
            - completionPolicy
            - image
            type: object
          status:
            description: How far the nodes are.
            properties:
              active:
                description: Nodes that are pulling it.
                format: int32
                type: integer
              completionTime:
                description: When it ended.
                format: date-time
                type: string
              desired:
                description: Nodes that should have the image.
                format: int32
                type: integer
              failed:
                description: Nodes that gave up.
                format: int32
                type: integer
              failedNodes:
                description: The names of the nodes that gave up.
                items:
                  type: string
                type: array
              message:
                description: How far the job is, and why a node failed.
                type: string
              startTime:
                description: When the job began.
                format: date-time
                type: string
              succeeded:
                description: Nodes that have it.
                format: int32
                type: integer
            required:
            - desired
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: TOTAL
      type: integer
    - jsonPath: .status.active
      name: ACTIVE
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: ImagePullJob has nodes download an image before any pod needs
          it.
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
            description: What to pull, and where.
            properties:
              completionPolicy:
                default: {}
                description: When the job ends.
                properties:
                  activeDeadlineSeconds:
                    description: How long after its start the job is given up. Only
                      with Always.
                    format: int64
                    type: integer
                  ttlSecondsAfterFinished:
                    description: How long after its end the job is deleted. Only with
                      Always.
                    format: int32
                    type: integer
                  type:
                    description: Always (the default) ends once every node is done.
                      Never stays, and serves the nodes that come later.
                    type: string
                type: object
              image:
                description: The image, as a container would name it.
                type: string
              imagePullPolicy:
                description: IfNotPresent (the default) or Always.
                type: string
              parallelism:
                anyOf:
                - type: integer
                - type: string
                description: How many nodes pull at once. The default is 1, and 0
                  pauses the job.
                x-kubernetes-int-or-string: true
              podSelector:
                description: Pull on the nodes of these pods of the job's namespace.
                  Not together with selector.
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
              pullPolicy:
                description: How hard each node tries.
                properties:
                  backoffLimit:
                    description: How often a failed attempt is repeated. The default
                      is 3.
                    format: int32
                    type: integer
                  timeoutSeconds:
                    description: How long one attempt may take. The default is 600.
                    format: int32
                    type: integer
                type: object
              pullSecrets:
                description: Secrets in the job's namespace that hold the registry's
                  credentials.
                items:
                  type: string
                type: array
              sandboxConfig:
                description: What the container runtime is told with the pull.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: The annotations of the pull's sandbox.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: The labels of the pull's sandbox.
                    type: object
                type: object
              selector:
                description: The nodes to pull on. The default is all.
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
                  names:
                    description: The nodes' names.
                    items:
                      type: string
                    type: array
                type: object
                x-kubernetes-map-type: atomic
            required:
            - completionPolicy
            - image
            type: object
          status:
            description: How far the nodes are.
            properties:
              active:
                description: Nodes that are pulling it.
                format: int32
                type: integer
              completionTime:
                description: When it ended.
                format: date-time
                type: string
              desired:
                description: Nodes that should have the image.
                format: int32
                type: integer
              failed:
                description: Nodes that gave up.
                format: int32
                type: integer
              failedNodes:
                description: The names of the nodes that gave up.
                items:
                  type: string
                type: array
              message:
                description: How far the job is, and why a node failed.
                type: string
              startTime:
                description: When the job began.
                format: date-time
                type: string
              succeeded:
                description: Nodes that have it.
                format: int32
                type: integer
            required:
            - desired
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
