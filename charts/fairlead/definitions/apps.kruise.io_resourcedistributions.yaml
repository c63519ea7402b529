---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: resourcedistributions.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: ResourceDistribution
    listKind: ResourceDistributionList
    plural: resourcedistributions
    shortNames:
    - distributor
    singular: resourcedistribution
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: TOTAL
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ResourceDistribution keeps a copy of a Secret or a ConfigMap
          in many namespaces.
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
            description: What to copy, and where.
            properties:
              resource:
                description: A whole Secret or ConfigMap, with no namespace. Its kind
                  and name cannot change.
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
              targets:
                description: The namespaces that get a copy.
                properties:
                  allNamespaces:
                    description: Chooses every namespace.
                    type: boolean
                  excludedNamespaces:
                    description: Namespaces that get no copy, whatever else chooses
                      them.
                    properties:
                      list:
                        description: The namespaces.
                        items:
                          description: ResourceDistributionNamespace names a namespace.
                          properties:
                            name:
                              description: Its name.
                              type: string
                          type: object
                        type: array
                    type: object
                  includedNamespaces:
                    description: Chooses namespaces by name.
                    properties:
                      list:
                        description: The namespaces.
                        items:
                          description: ResourceDistributionNamespace names a namespace.
                          properties:
                            name:
                              description: Its name.
                              type: string
                          type: object
                        type: array
                    type: object
                  namespaceLabelSelector:
                    description: Chooses namespaces by label. An empty selector chooses
                      none.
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
            required:
            - resource
            - targets
            type: object
          status:
            description: Where that has worked.
            properties:
              conditions:
                description: One for each way to fail.
                items:
                  description: ResourceDistributionCondition tells of one way to fail.
                  properties:
                    failedNamespace:
                      description: The namespaces.
                      items:
                        type: string
                      type: array
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    reason:
                      description: What went wrong in the first of the namespaces.
                      type: string
                    status:
                      description: True if some namespace has failed in this way.
                      type: string
                    type:
                      description: The way.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              desired:
                description: Namespaces that should have a copy.
                format: int32
                type: integer
              failed:
                description: Those that do not.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that the rest of the status describes.
                format: int64
                type: integer
              succeeded:
                description: Those that have one.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
