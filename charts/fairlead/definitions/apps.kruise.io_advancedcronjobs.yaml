---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: advancedcronjobs.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: AdvancedCronJob
    listKind: AdvancedCronJobList
    plural: advancedcronjobs
    shortNames:
    - acj
    singular: advancedcronjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .status.type
      name: Type
      type: string
    - jsonPath: .status.lastScheduleTime
      name: LastScheduleTime
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: AdvancedCronJob creates a job on a schedule.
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
            description: What to run, and when.
            properties:
              concurrencyPolicy:
                description: What a run does about an earlier one that has not ended.
                  The default is Allow, and for image lists Replace.
                enum:
                - Allow
                - Forbid
                - Replace
                type: string
              failedJobsHistoryLimit:
                description: How many jobs that failed are kept. The default is 1.
                format: int32
                type: integer
              paused:
                description: Starts no further run.
                type: boolean
              schedule:
                description: Five cron fields, a shorthand such as @daily, or "@every
                  <duration>".
                minLength: 0
                type: string
              startingDeadlineSeconds:
                description: How late a run may still start.
                format: int64
                type: integer
              successfulJobsHistoryLimit:
                description: How many jobs that succeeded are kept. The default is
                  3.
                format: int32
                type: integer
              template:
                description: What each run creates.
                properties:
                  broadcastJobTemplate:
                    description: Makes a BroadcastJob.
                    properties:
                      metadata:
                        description: The job's labels and annotations.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: The job's annotations.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: The job's labels.
                            type: object
                        type: object
                      spec:
                        description: The job's spec.
                        properties:
                          completionPolicy:
                            description: When the job ends.
                            properties:
                              activeDeadlineSeconds:
                                description: How long after its start the job is given
                                  up. Only with Always.
                                format: int64
                                type: integer
                              ttlSecondsAfterFinished:
                                description: How long after its end the job is deleted.
                                  Only with Always.
                                format: int32
                                type: integer
                              type:
                                description: Always (the default) ends once every
                                  node is done. Never stays, and serves the nodes
                                  that come later.
                                type: string
                            type: object
                          failurePolicy:
                            description: What a failed pod does to the job.
                            properties:
                              restartLimit:
                                description: With restartPolicy OnFailure, a pod has
                                  failed once its containers have restarted more often
                                  than this.
                                format: int32
                                type: integer
                              type:
                                description: FailFast (the default) fails the job,
                                  Pause pauses it, and Continue goes on.
                                type: string
                            type: object
                          parallelism:
                            anyOf:
                            - type: integer
                            - type: string
                            description: How many pods, or what percentage of the
                              nodes' pods, run at once. The default is all.
                            x-kubernetes-int-or-string: true
                          paused:
                            description: Starts no further pod.
                            type: boolean
                          template:
                            description: What pods are made from. For its fields,
                              run "kubectl explain podtemplate.template".
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - template
                        type: object
                    type: object
                  jobTemplate:
                    description: Makes a Job of Kubernetes. For its fields, run "kubectl
                      explain cronjob.spec.jobTemplate".
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              timeZone:
                description: The zone that the schedule is read in, such as Europe/Oslo.
                  The default is UTC.
                type: string
            required:
            - schedule
            - template
            type: object
          status:
            description: What has run.
            properties:
              active:
                description: The jobs that have not ended.
                items:
                  description: ObjectReference contains enough information to let
                    you inspect or modify the referred object.
                  properties:
                    apiVersion:
                      description: API version of the referent.
                      type: string
                    fieldPath:
                      description: |-
                        If referring to a piece of an object instead of an entire object, this string
                        should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                        For example, if the object reference is to a container within a pod, this would take on a value like:
                        "spec.containers{name}" (where "name" refers to the name of the container that triggered
                        the event) or if no container name is specified "spec.containers[2]" (container with
                        index 2 in this pod). This syntax is chosen only to have some well-defined way of
                        referencing a part of an object.
                      type: string
                    kind:
                      description: |-
                        Kind of the referent.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                      type: string
                    name:
                      description: |-
                        Name of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                    namespace:
                      description: |-
                        Namespace of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                      type: string
                    resourceVersion:
                      description: |-
                        Specific resourceVersion to which this reference is made, if any.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                      type: string
                    uid:
                      description: |-
                        UID of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              lastScheduleTime:
                description: When the latest run was due.
                format: date-time
                type: string
              type:
                description: 'The kind that it creates: Job, BroadcastJob or ImageListPullJob.'
                type: string
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .status.type
      name: Type
      type: string
    - jsonPath: .status.lastScheduleTime
      name: LastScheduleTime
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AdvancedCronJob creates a job on a schedule.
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
            description: What to run, and when.
            properties:
              concurrencyPolicy:
                description: What a run does about an earlier one that has not ended.
                  The default is Allow, and for image lists Replace.
                enum:
                - Allow
                - Forbid
                - Replace
                type: string
              failedJobsHistoryLimit:
                description: How many jobs that failed are kept. The default is 1.
                format: int32
                type: integer
              paused:
                description: Starts no further run.
                type: boolean
              schedule:
                description: Five cron fields, a shorthand such as @daily, or "@every
                  <duration>".
                minLength: 0
                type: string
              startingDeadlineSeconds:
                description: How late a run may still start.
                format: int64
                type: integer
              successfulJobsHistoryLimit:
                description: How many jobs that succeeded are kept. The default is
                  3.
                format: int32
                type: integer
              template:
                description: What each run creates.
                properties:
                  broadcastJobTemplate:
                    description: Makes a BroadcastJob.
                    properties:
                      metadata:
                        description: The job's labels and annotations.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: The job's annotations.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: The job's labels.
                            type: object
                        type: object
                      spec:
                        description: The job's spec.
                        properties:
                          completionPolicy:
                            description: When the job ends.
                            properties:
                              activeDeadlineSeconds:
                                description: How long after its start the job is given
                                  up. Only with Always.
                                format: int64
                                type: integer
                              ttlSecondsAfterFinished:
                                description: How long after its end the job is deleted.
                                  Only with Always.
                                format: int32
                                type: integer
                              type:
                                description: Always (the default) ends once every
                                  node is done. Never stays, and serves the nodes
                                  that come later.
                                type: string
                            type: object
                          failurePolicy:
                            description: What a failed pod does to the job.
                            properties:
                              restartLimit:
                                description: With restartPolicy OnFailure, a pod has
                                  failed once its containers have restarted more often
                                  than this.
                                format: int32
                                type: integer
                              type:
                                description: FailFast (the default) fails the job,
                                  Pause pauses it, and Continue goes on.
                                type: string
                            type: object
                          parallelism:
                            anyOf:
                            - type: integer
                            - type: string
                            description: How many pods, or what percentage of the
                              nodes' pods, run at once. The default is all.
                            x-kubernetes-int-or-string: true
                          paused:
                            description: Starts no further pod.
                            type: boolean
                          template:
                            description: What pods are made from. For its fields,
                              run "kubectl explain podtemplate.template".
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - template
                        type: object
                    type: object
                  imageListPullJobTemplate:
                    description: Makes an ImageListPullJob.
                    properties:
                      metadata:
                        description: The job's labels and annotations.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: The job's annotations.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: The job's labels.
                            type: object
                        type: object
                      spec:
                        description: The job's spec.
                        properties:
                          completionPolicy:
                            default: {}
                            description: When the job ends.
                            properties:
                              activeDeadlineSeconds:
                                description: How long after its start the job is given
                                  up. Only with Always.
                                format: int64
                                type: integer
                              ttlSecondsAfterFinished:
                                description: How long after its end the job is deleted.
                                  Only with Always.
                                format: int32
                                type: integer
                              type:
                                description: Always (the default) ends once every
                                  node is done. Never stays, and serves the nodes
                                  that come later.
                                type: string
                            type: object
                          imagePullPolicy:
                            description: IfNotPresent (the default) or Always.
                            type: string
                          images:
                            description: Up to 255 different images.
                            items:
                              type: string
                            type: array
                          parallelism:
                            anyOf:
                            - type: integer
                            - type: string
                            description: How many nodes pull at once. The default
                              is 1, and 0 pauses the job.
                            x-kubernetes-int-or-string: true
                          podSelector:
                            description: Pull on the nodes of these pods of the job's
                              namespace. Not together with selector.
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
                          pullPolicy:
                            description: How hard each node tries.
                            properties:
                              backoffLimit:
                                description: How often a failed attempt is repeated.
                                  The default is 3.
                                format: int32
                                type: integer
                              timeoutSeconds:
                                description: How long one attempt may take. The default
                                  is 600.
                                format: int32
                                type: integer
                            type: object
                          pullSecrets:
                            description: Secrets in the job's namespace that hold
                              the registry's credentials.
                            items:
                              type: string
                            type: array
                          sandboxConfig:
                            description: What the container runtime is told with the
                              pull.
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
                              names:
                                description: The nodes' names.
                                items:
                                  type: string
                                type: array
                            type: object
                            x-kubernetes-map-type: atomic
                        required:
                        - completionPolicy
                        - images
                        type: object
                    type: object
                  jobTemplate:
                    description: Makes a Job of Kubernetes. For its fields, run "kubectl
                      explain cronjob.spec.jobTemplate".
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              timeZone:
                description: The zone that the schedule is read in, such as Europe/Oslo.
                  The default is UTC.
                type: string
            required:
            - schedule
            - template
            type: object
          status:
            description: What has run.
            properties:
              active:
                description: The jobs that have not ended.
                items:
                  description: ObjectReference contains enough information to let
                    you inspect or modify the referred object.
                  properties:
                    apiVersion:
                      description: API version of the referent.
                      type: string
                    fieldPath:
                      description: |-
                        If referring to a piece of an object instead of an entire object, this string
                        should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                        For example, if the object reference is to a container within a pod, this would take on a value like:
                        "spec.containers{name}" (where "name" refers to the name of the container that triggered
                        the event) or if no container name is specified "spec.containers[2]" (container with
                        index 2 in this pod). This syntax is chosen only to have some well-defined way of
                        referencing a part of an object.
                      type: string
                    kind:
                      description: |-
                        Kind of the referent.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                      type: string
                    name:
                      description: |-
                        Name of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                    namespace:
                      description: |-
                        Namespace of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                      type: string
                    resourceVersion:
                      description: |-
                        Specific resourceVersion to which this reference is made, if any.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                      type: string
                    uid:
                      description: |-
                        UID of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              lastScheduleTime:
                description: When the latest run was due.
                format: date-time
                type: string
              type:
                description: 'The kind that it creates: Job, BroadcastJob or ImageListPullJob.'
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
