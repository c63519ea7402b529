---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: remedies.remedy.karmada.io
spec:
  group: remedy.karmada.io
  names:
    categories:
    - karmada-io
    kind: Remedy
    listKind: RemedyList
    plural: remedies
    singular: remedy
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Remedy lists actions in the status of the Clusters that are in some
          condition, for other controllers to take.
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
            description: Which actions, for which clusters, and when.
            properties:
              actions:
                description: What goes into the cluster's status.remedyActions, such
                  as TrafficControl.
                items:
                  type: string
                type: array
              clusterAffinity:
                description: The clusters that it covers. The default is all.
                properties:
                  clusterNames:
                    description: Their names.
                    items:
                      type: string
                    type: array
                type: object
              decisionMatches:
                description: It applies while any of these holds, or always if there
                  are none.
                items:
                  description: DecisionMatch is one occasion for a Remedy.
                  properties:
                    clusterConditionMatch:
                      description: A test of one of the cluster's conditions.
                      properties:
                        conditionStatus:
                          description: What the condition's status is compared with.
                          type: string
                        conditionType:
                          description: The condition's type.
                          type: string
                        operator:
                          description: Equal or NotEqual.
                          enum:
                          - Equal
                          - NotEqual
                          type: string
                      required:
                      - conditionStatus
                      - conditionType
                      - operator
                      type: object
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
