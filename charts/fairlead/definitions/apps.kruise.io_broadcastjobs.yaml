---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: broadcastjobs.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: BroadcastJob
    listKind: BroadcastJobList
    plural: broadcastjobs
    shortNames:
    - bcj
    singular: broadcastjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: Desired
      type: integer
    - jsonPath: .status.active
      name: Active
      type: integer
    - jsonPath: .status.succeeded
      name: Succeeded
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: BroadcastJob runs one pod to its end on every suitable node.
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
            description: What to run, and how.
            properties:
              completionPolicy:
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
              failurePolicy:
                description: What a failed pod does to the job.
                properties:
                  restartLimit:
                    description: With restartPolicy OnFailure, a pod has failed once
                      its containers have restarted more often than this.
                    format: int32
                    type: integer
                  type:
                    description: FailFast (the default) fails the job, Pause pauses
                      it, and Continue goes on.
                    type: string
                type: object
              parallelism:
                anyOf:
                - type: integer
                - type: string
                description: How many pods, or what percentage of the nodes' pods,
                  run at once. The default is all.
                x-kubernetes-int-or-string: true
              paused:
                description: Starts no further pod.
                type: boolean
              template:
                description: What pods are made from. For its fields, run "kubectl
                  explain podtemplate.template".
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - template
            type: object
          status:
            description: How far the nodes are.
            properties:
              active:
                description: Pods that have not ended.
                format: int32
                type: integer
              completionTime:
                description: When it ended.
                format: date-time
                type: string
              conditions:
                description: How the job ended.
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
              desired:
                description: Nodes that have a pod or should get one.
                format: int32
                type: integer
              failed:
                description: Pods that failed.
                format: int32
                type: integer
              phase:
                description: One of running, paused, completed and failed.
                type: string
              startTime:
                description: When the job began.
                format: date-time
                type: string
              succeeded:
                description: Pods that succeeded.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: Desired
      type: integer
    - jsonPath: .status.active
      name: Active
      type: integer
    - jsonPath: .status.succeeded
      name: Succeeded
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: BroadcastJob runs one pod to its end on every suitable node.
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
            description: What to run, and how.
            properties:
              completionPolicy:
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
              failurePolicy:
                description: What a failed pod does to the job.
                properties:
                  restartLimit:
                    description: With restartPolicy OnFailure, a pod has failed once
                      its containers have restarted more often than this.
                    format: int32
                    type: integer
                  type:
                    description: FailFast (the default) fails the job, Pause pauses
                      it, and Continue goes on.
                    type: string
                type: object
              parallelism:
                anyOf:
                - type: integer
                - type: string
                description: How many pods, or what percentage of the nodes' pods,
                  run at once. The default is all.
                x-kubernetes-int-or-string: true
              paused:
                description: Starts no further pod.
                type: boolean
              template:
                description: What pods are made from. For its fields, run "kubectl
                  explain podtemplate.template".
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - template
            type: object
          status:
            description: How far the nodes are.
            properties:
              active:
                description: Pods that have not ended.
                format: int32
                type: integer
              completionTime:
                description: When it ended.
                format: date-time
                type: string
              conditions:
                description: How the job ended.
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
              desired:
                description: Nodes that have a pod or should get one.
                format: int32
                type: integer
              failed:
                description: Pods that failed.
                format: int32
                type: integer
              phase:
                description: One of running, paused, completed and failed.
                type: string
              startTime:
                description: When the job began.
                format: date-time
                type: string
              succeeded:
                description: Pods that succeeded.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
