---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusteroverridepolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    categories:
    - karmada-io
    kind: ClusterOverridePolicy
    listKind: ClusterOverridePolicyList
    plural: clusteroverridepolicies
    shortNames:
    - cop
    singular: clusteroverridepolicy
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterOverridePolicy is an OverridePolicy for templates of any
          namespace, or of none. It runs before those of a namespace.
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
            description: Which templates change, where, and how.
            properties:
              overrideRules:
                description: The changes, made in order.
                items:
                  description: RuleWithCluster changes the copies in some clusters.
                  properties:
                    overriders:
                      description: The changes.
                      properties:
                        annotationsOverrider:
                          description: Changes to the object's own annotations.
                          items:
                            description: LabelAnnotationOverrider changes labels or
                              annotations.
                            properties:
                              operator:
                                description: add sets the entries. replace and remove
                                  touch only the keys that are there.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                description: The entries.
                                type: object
                            required:
                            - operator
                            - value
                            type: object
                          type: array
                        argsOverrider:
                          description: Changes to containers' arguments.
                          items:
                            description: CommandArgsOverrider changes the command
                              or the arguments of a container.
                            properties:
                              containerName:
                                description: The container.
                                type: string
                              operator:
                                description: add appends the items, and remove drops
                                  all that equal one of them.
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                description: The items.
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        commandOverrider:
                          description: Changes to containers' commands.
                          items:
                            description: CommandArgsOverrider changes the command
                              or the arguments of a container.
                            properties:
                              containerName:
                                description: The container.
                                type: string
                              operator:
                                description: add appends the items, and remove drops
                                  all that equal one of them.
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                description: The items.
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        fieldOverrider:
                          description: Changes inside JSON or YAML that a string holds.
                          items:
                            description: FieldOverrider patches a document that is
                              held in a string, such as a file in a ConfigMap.
                            properties:
                              fieldPath:
                                description: A JSON pointer to the string, such as
                                  /data/config.yaml.
                                type: string
                              json:
                                description: The operations, if the document is JSON.
                                items:
                                  description: PatchOperation is one JSON Patch operation
                                    inside a document.
                                  properties:
                                    operator:
                                      description: What to do there.
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      description: A JSON pointer into the document.
                                      type: string
                                    value:
                                      description: What to add, or to put in its place.
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                              yaml:
                                description: The operations, if the document is YAML.
                                items:
                                  description: PatchOperation is one JSON Patch operation
                                    inside a document.
                                  properties:
                                    operator:
                                      description: What to do there.
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      description: A JSON pointer into the document.
                                      type: string
                                    value:
                                      description: What to add, or to put in its place.
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                            required:
                            - fieldPath
                            type: object
                          type: array
                        imageOverrider:
                          description: Changes to parts of image names.
                          items:
                            description: ImageOverrider changes one part of image
                              names.
                            properties:
                              component:
                                description: The part to change.
                                enum:
                                - Registry
                                - Repository
                                - Tag
                                type: string
                              operator:
                                description: add appends to the part, replace sets
                                  it and remove clears it.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              predicate:
                                description: The one image to change. Unset means
                                  those of all containers but the init containers.
                                properties:
                                  path:
                                    description: A JSON pointer, such as /spec/template/spec/initContainers/0/image.
                                    type: string
                                required:
                                - path
                                type: object
                              value:
                                description: The text to append or set.
                                type: string
                            required:
                            - component
                            - operator
                            type: object
                          type: array
                        labelsOverrider:
                          description: Changes to the object's own labels.
                          items:
                            description: LabelAnnotationOverrider changes labels or
                              annotations.
                            properties:
                              operator:
                                description: add sets the entries. replace and remove
                                  touch only the keys that are there.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                description: The entries.
                                type: object
                            required:
                            - operator
                            - value
                            type: object
                          type: array
                        plaintext:
                          description: JSON Patch operations on the whole object.
                          items:
                            description: PlaintextOverrider is one JSON Patch operation.
                            properties:
                              operator:
                                description: What to do there.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              path:
                                description: A JSON pointer, such as /spec/replicas.
                                type: string
                              value:
                                description: What to add, or to put in its place.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - path
                            type: object
                          type: array
                      type: object
                    targetCluster:
                      description: The clusters whose copies change. Unset means all.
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
                      type: object
                  required:
                  - overriders
                  type: object
                type: array
              overriders:
                description: With targetCluster, the older way to write a single rule.
                  It cannot go with overrideRules.
                properties:
                  annotationsOverrider:
                    description: Changes to the object's own annotations.
                    items:
                      description: LabelAnnotationOverrider changes labels or annotations.
                      properties:
                        operator:
                          description: add sets the entries. replace and remove touch
                            only the keys that are there.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          description: The entries.
                          type: object
                      required:
                      - operator
                      - value
                      type: object
                    type: array
                  argsOverrider:
                    description: Changes to containers' arguments.
                    items:
                      description: CommandArgsOverrider changes the command or the
                        arguments of a container.
                      properties:
                        containerName:
                          description: The container.
                          type: string
                        operator:
                          description: add appends the items, and remove drops all
                            that equal one of them.
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          description: The items.
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  commandOverrider:
                    description: Changes to containers' commands.
                    items:
                      description: CommandArgsOverrider changes the command or the
                        arguments of a container.
                      properties:
                        containerName:
                          description: The container.
                          type: string
                        operator:
                          description: add appends the items, and remove drops all
                            that equal one of them.
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          description: The items.
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  fieldOverrider:
                    description: Changes inside JSON or YAML that a string holds.
                    items:
                      description: FieldOverrider patches a document that is held
                        in a string, such as a file in a ConfigMap.
                      properties:
                        fieldPath:
                          description: A JSON pointer to the string, such as /data/config.yaml.
                          type: string
                        json:
                          description: The operations, if the document is JSON.
                          items:
                            description: PatchOperation is one JSON Patch operation
                              inside a document.
                            properties:
                              operator:
                                description: What to do there.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                description: A JSON pointer into the document.
                                type: string
                              value:
                                description: What to add, or to put in its place.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                        yaml:
                          description: The operations, if the document is YAML.
                          items:
                            description: PatchOperation is one JSON Patch operation
                              inside a document.
                            properties:
                              operator:
                                description: What to do there.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                description: A JSON pointer into the document.
                                type: string
                              value:
                                description: What to add, or to put in its place.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                      required:
                      - fieldPath
                      type: object
                    type: array
                  imageOverrider:
                    description: Changes to parts of image names.
                    items:
                      description: ImageOverrider changes one part of image names.
                      properties:
                        component:
                          description: The part to change.
                          enum:
                          - Registry
                          - Repository
                          - Tag
                          type: string
                        operator:
                          description: add appends to the part, replace sets it and
                            remove clears it.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        predicate:
                          description: The one image to change. Unset means those
                            of all containers but the init containers.
                          properties:
                            path:
                              description: A JSON pointer, such as /spec/template/spec/initContainers/0/image.
                              type: string
                          required:
                          - path
                          type: object
                        value:
                          description: The text to append or set.
                          type: string
                      required:
                      - component
                      - operator
                      type: object
                    type: array
                  labelsOverrider:
                    description: Changes to the object's own labels.
                    items:
                      description: LabelAnnotationOverrider changes labels or annotations.
                      properties:
                        operator:
                          description: add sets the entries. replace and remove touch
                            only the keys that are there.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          description: The entries.
                          type: object
                      required:
                      - operator
                      - value
                      type: object
                    type: array
                  plaintext:
                    description: JSON Patch operations on the whole object.
                    items:
                      description: PlaintextOverrider is one JSON Patch operation.
                      properties:
                        operator:
                          description: What to do there.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        path:
                          description: A JSON pointer, such as /spec/replicas.
                          type: string
                        value:
                          description: What to add, or to put in its place.
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - operator
                      - path
                      type: object
                    type: array
                type: object
              resourceSelectors:
                description: The templates to change. Empty means all.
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
                type: array
              targetCluster:
                description: With overriders, the older way to write a single rule.
                  It cannot go with overrideRules.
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
                        description: All must hold. A key is provider, region or zone,
                          and an operator In or NotIn.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
