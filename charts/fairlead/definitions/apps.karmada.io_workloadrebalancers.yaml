---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workloadrebalancers.apps.karmada.io
spec:
  group: apps.karmada.io
  names:
    kind: WorkloadRebalancer
    listKind: WorkloadRebalancerList
    plural: workloadrebalancers
    singular: workloadrebalancer
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: WorkloadRebalancer has the clusters of some workloads chosen
          afresh, once.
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
            description: The workloads.
            properties:
              ttlSecondsAfterFinished:
                description: How long after it has finished the rebalancer is deleted.
                  Unset keeps it.
                format: int32
                type: integer
              workloads:
                description: The templates on the hub.
                items:
                  description: ObjectReference names a template.
                  properties:
                    apiVersion:
                      description: Its group and version.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace, if it has one.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
            required:
            - workloads
            type: object
          status:
            description: What became of each.
            properties:
              finishTime:
                description: When the last workload was dealt with.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that these results are for.
                format: int64
                type: integer
              observedWorkloads:
                description: One entry for each workload.
                items:
                  description: ObservedWorkload is the outcome for one template.
                  properties:
                    reason:
                      description: Why it failed.
                      type: string
                    result:
                      description: Successful once its rescheduling has been asked
                        for, or Failed.
                      type: string
                    workload:
                      description: The template.
                      properties:
                        apiVersion:
                          description: Its group and version.
                          type: string
                        kind:
                          description: Its kind.
                          type: string
                        name:
                          description: Its name.
                          type: string
                        namespace:
                          description: Its namespace, if it has one.
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                  required:
                  - workload
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
