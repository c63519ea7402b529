---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: ephemeraljobs.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: EphemeralJob
    listKind: EphemeralJobList
    plural: ephemeraljobs
    shortNames:
    - ejob
    singular: ephemeraljob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: STATUS
      type: string
    - jsonPath: .status.match
      name: MATCH
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    - jsonPath: .status.running
      name: RUNNING
      type: integer
    - jsonPath: .status.waiting
      name: WAITING
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: EphemeralJob adds ephemeral containers to running pods.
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
            description: What to add, and to which pods.
            properties:
              activeDeadlineSeconds:
                description: How long after its start the job is given up.
                format: int64
                type: integer
              parallelism:
                description: In how many pods the containers run at once. The default
                  is 1.
                format: int32
                type: integer
              paused:
                description: Adds containers to no further pod.
                type: boolean
              replicas:
                description: How many of them get the containers. The default is all.
                format: int32
                type: integer
              selector:
                description: The labels of the pods, which are in the job's namespace.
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
              template:
                description: What to add.
                properties:
                  ephemeralContainers:
                    description: A list of containers. For their fields, run "kubectl
                      explain pod.spec.ephemeralContainers".
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - ephemeralContainers
                type: object
              ttlSecondsAfterFinished:
                description: How long after its end the job is deleted. The default
                  is 1800.
                format: int32
                type: integer
            required:
            - selector
            - template
            type: object
          status:
            description: How far the pods are.
            properties:
              completionTime:
                description: When it ended.
                format: date-time
                type: string
              conditions:
                description: What has happened to the job.
                items:
                  description: JobCondition is something that has happened to a job.
                  properties:
                    lastProbeTime:
                      description: When it was observed.
                      format: date-time
                      type: string
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, in one word.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    type:
                      description: What happened.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              failed:
                description: Pods in which one failed.
                format: int32
                type: integer
              match:
                description: Pods that the selector matches.
                format: int32
                type: integer
              phase:
                description: One of Waiting, Running, Paused, Succeeded and Failed.
                type: string
              running:
                description: Pods in which they run.
                format: int32
                type: integer
              startTime:
                description: When the job began.
                format: date-time
                type: string
              succeeded:
                description: Pods in which all succeeded.
                format: int32
                type: integer
              waiting:
                description: Pods in which the containers have yet to start.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
