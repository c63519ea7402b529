---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clustertaintpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterTaintPolicy
    listKind: ClusterTaintPolicyList
    plural: clustertaintpolicies
    singular: clustertaintpolicy
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterTaintPolicy puts taints on clusters, and takes them off,
          as their conditions change.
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
            description: Which taints, on which clusters, and when.
            properties:
              addOnConditions:
                description: The taints are put on when all of these hold, and never
                  if there are none.
                items:
                  description: MatchCondition tests one of a cluster's conditions.
                    It fails if the cluster lacks the condition.
                  properties:
                    conditionType:
                      description: The condition's type, such as Ready.
                      type: string
                    operator:
                      description: In or NotIn.
                      type: string
                    statusValues:
                      description: Some of True, False and Unknown.
                      items:
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              removeOnConditions:
                description: The taints are taken off when all of these hold, and
                  never if there are none.
                items:
                  description: MatchCondition tests one of a cluster's conditions.
                    It fails if the cluster lacks the condition.
                  properties:
                    conditionType:
                      description: The condition's type, such as Ready.
                      type: string
                    operator:
                      description: In or NotIn.
                      type: string
                    statusValues:
                      description: Some of True, False and Unknown.
                      items:
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              taints:
                description: The taints. Deleting the policy leaves them as they are.
                items:
                  description: Taint is a taint that a policy manages.
                  properties:
                    effect:
                      description: NoSchedule or, if the hub allows it, NoExecute.
                      type: string
                    key:
                      description: The taint's key.
                      type: string
                    value:
                      description: The taint's value.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                minItems: 1
                type: array
              targetClusters:
                description: The clusters that it covers. The default is all.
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
            required:
            - taints
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
