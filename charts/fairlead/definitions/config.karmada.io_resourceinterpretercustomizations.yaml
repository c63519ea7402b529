---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: resourceinterpretercustomizations.config.karmada.io
spec:
  group: config.karmada.io
  names:
    categories:
    - karmada-io
    kind: ResourceInterpreterCustomization
    listKind: ResourceInterpreterCustomizationList
    plural: resourceinterpretercustomizations
    shortNames:
    - ric
    singular: resourceinterpretercustomization
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target.apiVersion
      name: TARGET-API-VERSION
      type: string
    - jsonPath: .spec.target.kind
      name: TARGET-KIND
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ResourceInterpreterCustomization says in Lua how to read and
          change the objects of one kind.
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
            description: The kind and its scripts.
            properties:
              customizations:
                description: The scripts. Where several customizations have one for
                  the same purpose, the first by name is used.
                properties:
                  componentResource:
                    description: Defines GetComponents(obj), which returns the sets
                      of pods that must run together.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  dependencyInterpretation:
                    description: Defines GetDependencies(obj), which returns the objects
                      that must travel with it.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  healthInterpretation:
                    description: Defines InterpretHealth(obj), which returns whether
                      a copy is healthy.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  replicaResource:
                    description: Defines GetReplicas(obj), which returns a count and
                      what each replica needs.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  replicaRevision:
                    description: Defines ReviseReplica(obj, count), which returns
                      obj with that many replicas.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  retention:
                    description: Defines Retain(desired, observed), which returns
                      desired with the fields that a member's own controllers set.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  statusAggregation:
                    description: Defines AggregateStatus(obj, items), which returns
                      the template with the status of all its copies.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                  statusReflection:
                    description: Defines ReflectStatus(obj), which returns what the
                      hub records of a copy's status.
                    properties:
                      luaScript:
                        description: Its text, in Lua 5.1.
                        type: string
                    required:
                    - luaScript
                    type: object
                type: object
              target:
                description: The kind.
                properties:
                  apiVersion:
                    description: The group and version, such as example.com/v1.
                    type: string
                  kind:
                    description: The kind.
                    type: string
                required:
                - apiVersion
                - kind
                type: object
            required:
            - customizations
            - target
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
