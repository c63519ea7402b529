---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: podunavailablebudgets.policy.kruise.io
spec:
  group: policy.kruise.io
  names:
    kind: PodUnavailableBudget
    listKind: PodUnavailableBudgetList
    plural: podunavailablebudgets
    shortNames:
    - pub
    singular: podunavailablebudget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.unavailableAllowed
      name: Allowed
      type: integer
    - jsonPath: .status.currentAvailable
      name: Current
      type: integer
    - jsonPath: .status.desiredAvailable
      name: Desired
      type: integer
    - jsonPath: .status.totalReplicas
      name: Total
      type: integer
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          PodUnavailableBudget keeps enough of an application's pods in service by
          refusing the deletions, evictions and updates that would leave too few.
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
            description: Which pods are protected, and how far.
            properties:
              maxUnavailable:
                anyOf:
                - type: integer
                - type: string
                description: 'How many pods may be out of service: a number, or a
                  percentage rounded up.'
                x-kubernetes-int-or-string: true
              minAvailable:
                anyOf:
                - type: integer
                - type: string
                description: 'How many pods must stay in service: a number, or a percentage
                  rounded up.'
                x-kubernetes-int-or-string: true
              selector:
                description: Protects the pods with these labels. It cannot be changed.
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
              targetRef:
                description: Protects the pods of this workload. It cannot be changed.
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
                type: object
            type: object
          status:
            description: The budget's balance.
            properties:
              currentAvailable:
                description: How many pods are in service.
                format: int32
                type: integer
              desiredAvailable:
                description: How many pods must stay in service.
                format: int32
                type: integer
              disruptedPods:
                additionalProperties:
                  format: date-time
                  type: string
                description: Pods whose deletion or eviction was granted and has yet
                  to show, and when.
                type: object
              observedGeneration:
                description: The generation of the spec that was counted.
                format: int64
                type: integer
              totalReplicas:
                description: How many pods their workloads ask for.
                format: int32
                type: integer
              unavailableAllowed:
                description: How many more pods may be disrupted now.
                format: int32
                type: integer
              unavailablePods:
                additionalProperties:
                  format: date-time
                  type: string
                description: Pods whose update was granted and has yet to show, and
                  when.
                type: object
            required:
            - currentAvailable
            - desiredAvailable
            - totalReplicas
            - unavailableAllowed
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
