---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cronjobs.batch.volcano.sh
spec:
  group: batch.volcano.sh
  names:
    kind: CronJob
    listKind: CronJobList
    plural: cronjobs
    shortNames:
    - cronvcjob
    - cronvj
    singular: cronjob
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: CronJob creates a Job at each time of a schedule.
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
            description: When to run, and what.
            properties:
              concurrencyPolicy:
                default: Allow
                description: |-
                  While an earlier Job has not ended, a run starts beside it (Allow), waits for
                  it (Forbid) or deletes it (Replace).
                enum:
                - Allow
                - Forbid
                - Replace
                type: string
              failedJobsHistoryLimit:
                default: 1
                description: How many Failed or Terminated Jobs to keep.
                format: int32
                minimum: 0
                type: integer
              jobTemplate:
                description: The Job of each run.
                properties:
                  metadata:
                    description: What each Job gets as its metadata.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: The annotations of each Job.
                        type: object
                      finalizers:
                        description: The finalizers of each Job.
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        description: The labels of each Job.
                        type: object
                      name:
                        description: 'Not read: a Job is named <cronjob>-<minutes
                          from 1970 to when it was due>.'
                        type: string
                      namespace:
                        description: 'Not read: Jobs are in the CronJob''s namespace.'
                        type: string
                    type: object
                  spec:
                    description: What each Job gets as its spec.
                    properties:
                      maxRetry:
                        default: 3
                        description: The Job fails at this many restarts, so 3 allows
                          three runs. 0 means the default.
                        format: int32
                        minimum: 0
                        type: integer
                      minAvailable:
                        description: |-
                          How many pods must get nodes at once for the Job to start. Defaults to the
                          sum of the tasks' minAvailable.
                        format: int32
                        minimum: 0
                        type: integer
                      minSuccess:
                        description: The Job completes as soon as this many pods have
                          succeeded, and fails if it ends with fewer.
                        format: int32
                        minimum: 1
                        type: integer
                      networkTopology:
                        description: How close in the network the pods must be, in
                          terms of HyperNodes.
                        properties:
                          highestTierAllowed:
                            description: The highest network tier that the gang may
                              span; lower tiers are closer. Excludes highestTierName.
                            minimum: 0
                            type: integer
                          highestTierName:
                            description: The same bound, given as the tier's name.
                              Excludes highestTierAllowed.
                            maxLength: 253
                            type: string
                          mode:
                            default: hard
                            description: With hard the gang waits until it fits within
                              the bound; with soft it spreads further instead.
                            enum:
                            - hard
                            - soft
                            type: string
                        type: object
                      plugins:
                        additionalProperties:
                          items:
                            type: string
                          type: array
                        description: |-
                          Set-up for distributed programs, as a name and a list of --flag=value arguments:
                          env (each pod's index), svc (host names and lists of them), ssh (shared keys),
                          mpi, pytorch, tensorflow, ray and hcclrank. Write no arguments as [].
                        type: object
                      policies:
                        description: How to react to events in any task. A task's
                          own policies go first, and the first match wins.
                        items:
                          description: LifecyclePolicy pairs events, or an exit code,
                            with an action.
                          properties:
                            action:
                              description: |-
                                What to do: RestartJob, RestartTask, RestartPod, RestartPartition, AbortJob,
                                ResumeJob, CompleteJob or TerminateJob.
                              type: string
                            event:
                              description: |-
                                When to do it. PodFailed: a pod fails. PodEvicted: someone else deletes a pod.
                                PodPending: a pod stays pending for timeout. TaskCompleted: all of a task's pods
                                have succeeded. TaskFailed: a task reaches its maxRetry. Unknown: the gang has
                                lost too many pods. "*": any of these.
                              enum:
                              - '*'
                              - PodPending
                              - PodRunning
                              - PodFailed
                              - PodEvicted
                              - Unknown
                              - TaskCompleted
                              - OutOfSync
                              - CommandIssued
                              - JobUpdated
                              - TaskFailed
                              type: string
                            events:
                              description: Further events with the same action.
                              items:
                                description: Event is what sets off a Job's lifecycle
                                  policy.
                                enum:
                                - '*'
                                - PodPending
                                - PodRunning
                                - PodFailed
                                - PodEvicted
                                - Unknown
                                - TaskCompleted
                                - OutOfSync
                                - CommandIssued
                                - JobUpdated
                                - TaskFailed
                                type: string
                              type: array
                            exitCode:
                              description: |-
                                Acts when a pod fails and its first container exited with this code, which
                                cannot be 0. Excludes event and events.
                              format: int32
                              type: integer
                            timeout:
                              description: Delays the action by a duration such as
                                5m, and drops it if the pod recovers meanwhile.
                              type: string
                          type: object
                        type: array
                      priorityClassName:
                        description: The PriorityClass that orders the Job within
                          its queue. Pods that name none inherit it.
                        maxLength: 253
                        type: string
                      queue:
                        default: default
                        description: The Queue that is charged for the Job. It must
                          be open when the Job is created.
                        maxLength: 253
                        type: string
                      runningEstimate:
                        description: How long the Job is expected to run, such as
                          1h30m. It is not a deadline.
                        type: string
                      schedulerName:
                        description: The scheduler of pods that name none. Defaults
                          to volcano.
                        maxLength: 63
                        type: string
                      tasks:
                        description: 'The sets of pods to run: at most 1,000 tasks,
                          with 50,000 replicas in all.'
                        items:
                          description: TaskSpec is a set of like pods within a Job.
                          properties:
                            dependsOn:
                              description: Holds this task's pods back until other
                                tasks are up.
                              properties:
                                iteration:
                                  description: Whether to wait for all of them (the
                                    default) or for any one.
                                  type: string
                                name:
                                  description: The tasks to wait for. One is up when
                                    minAvailable of its pods are ready or have succeeded.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            maxRetry:
                              description: |-
                                Raises TaskFailed once the containers of the task's live pods have restarted
                                this often in all. Unset or 0, it is 3.
                              format: int32
                              minimum: 0
                              type: integer
                            minAvailable:
                              description: How many of this task's pods the gang needs,
                                and how many must succeed. Defaults to replicas.
                              format: int32
                              minimum: 0
                              type: integer
                            name:
                              description: |-
                                Pods are named <job>-<task>-<index>, which must fit in 63 characters.
                                Defaults to default<position in the list>.
                              maxLength: 63
                              type: string
                            partitionPolicy:
                              description: Splits the task into equal gangs, each
                                with a topology of its own.
                              properties:
                                minPartitions:
                                  default: 0
                                  description: How many whole partitions the Job needs
                                    in order to start.
                                  format: int32
                                  minimum: 0
                                  type: integer
                                networkTopology:
                                  description: How close in the network the pods of
                                    each partition must be.
                                  properties:
                                    highestTierAllowed:
                                      description: The highest network tier that the
                                        gang may span; lower tiers are closer. Excludes
                                        highestTierName.
                                      minimum: 0
                                      type: integer
                                    highestTierName:
                                      description: The same bound, given as the tier's
                                        name. Excludes highestTierAllowed.
                                      maxLength: 253
                                      type: string
                                    mode:
                                      default: hard
                                      description: With hard the gang waits until
                                        it fits within the bound; with soft it spreads
                                        further instead.
                                      enum:
                                      - hard
                                      - soft
                                      type: string
                                  type: object
                                partitionSize:
                                  description: How many pods each partition has.
                                  format: int32
                                  minimum: 1
                                  type: integer
                                totalPartitions:
                                  description: How many partitions there are. Times
                                    partitionSize, it must equal replicas.
                                  format: int32
                                  minimum: 1
                                  type: integer
                              required:
                              - partitionSize
                              - totalPartitions
                              type: object
                            policies:
                              description: How to react to events in this task, ahead
                                of the Job's policies.
                              items:
                                description: LifecyclePolicy pairs events, or an exit
                                  code, with an action.
                                properties:
                                  action:
                                    description: |-
                                      What to do: RestartJob, RestartTask, RestartPod, RestartPartition, AbortJob,
                                      ResumeJob, CompleteJob or TerminateJob.
                                    type: string
                                  event:
                                    description: |-
                                      When to do it. PodFailed: a pod fails. PodEvicted: someone else deletes a pod.
                                      PodPending: a pod stays pending for timeout. TaskCompleted: all of a task's pods
                                      have succeeded. TaskFailed: a task reaches its maxRetry. Unknown: the gang has
                                      lost too many pods. "*": any of these.
                                    enum:
                                    - '*'
                                    - PodPending
                                    - PodRunning
                                    - PodFailed
                                    - PodEvicted
                                    - Unknown
                                    - TaskCompleted
                                    - OutOfSync
                                    - CommandIssued
                                    - JobUpdated
                                    - TaskFailed
                                    type: string
                                  events:
                                    description: Further events with the same action.
                                    items:
                                      description: Event is what sets off a Job's
                                        lifecycle policy.
                                      enum:
                                      - '*'
                                      - PodPending
                                      - PodRunning
                                      - PodFailed
                                      - PodEvicted
                                      - Unknown
                                      - TaskCompleted
                                      - OutOfSync
                                      - CommandIssued
                                      - JobUpdated
                                      - TaskFailed
                                      type: string
                                    type: array
                                  exitCode:
                                    description: |-
                                      Acts when a pod fails and its first container exited with this code, which
                                      cannot be 0. Excludes event and events.
                                    format: int32
                                    type: integer
                                  timeout:
                                    description: Delays the action by a duration such
                                      as 5m, and drops it if the pod recovers meanwhile.
                                    type: string
                                type: object
                              type: array
                            replicas:
                              description: How many pods to run. Lowering it removes
                                the highest indexes.
                              format: int32
                              minimum: 0
                              type: integer
                            template:
                              description: |-
                                The metadata and spec of each pod, checked as a Pod's are when the Job is
                                created. For its fields, run "kubectl explain podtemplate.template".
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            topologyPolicy:
                              description: The NUMA alignment that the pods need of
                                their node, if the scheduler has the numa-aware plugin.
                              enum:
                              - none
                              - best-effort
                              - restricted
                              - single-numa-node
                              type: string
                          type: object
                        minItems: 1
                        type: array
                      ttlSecondsAfterFinished:
                        description: Deletes the Job this long after it becomes Completed,
                          Failed or Terminated. Unset, it stays.
                        format: int32
                        minimum: 0
                        type: integer
                      volumes:
                        description: Persistent volumes to mount in every regular
                          container of every task.
                        items:
                          description: VolumeSpec is a persistent volume that all
                            of a Job's pods share.
                          properties:
                            mountPath:
                              description: Where the volume appears in each container.
                              minLength: 1
                              type: string
                            volumeClaim:
                              description: A claim to create, which is deleted with
                                the Job. For its fields, run "kubectl explain pvc.spec".
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            volumeClaimName:
                              description: An existing PersistentVolumeClaim to mount.
                                Excludes volumeClaim.
                              maxLength: 253
                              type: string
                          required:
                          - mountPath
                          type: object
                        type: array
                    type: object
                type: object
              schedule:
                description: |-
                  Minute, hour, day of the month, month and day of the week, as in "30 2 * * 1-5";
                  or a shorthand such as @daily or "@every 90m".
                type: string
              startingDeadlineSeconds:
                description: How late a run may start. Unset, the latest run that
                  was missed starts however late.
                format: int64
                minimum: 0
                type: integer
              successfulJobsHistoryLimit:
                default: 3
                description: How many Completed Jobs to keep.
                format: int32
                minimum: 0
                type: integer
              suspend:
                default: false
                description: Stops further runs. Jobs that exist go on.
                type: boolean
              timeZone:
                description: The zone in which the schedule is read, such as Europe/Oslo.
                  Unset, it is UTC.
                type: string
            required:
            - jobTemplate
            - schedule
            type: object
          status:
            description: What has been run.
            properties:
              active:
                description: The Jobs that have not ended, oldest first.
                items:
                  description: JobReference identifies a Job.
                  properties:
                    apiVersion:
                      description: The Job's API group and version.
                      type: string
                    fieldPath:
                      description: Not written.
                      type: string
                    kind:
                      description: Always Job.
                      type: string
                    name:
                      description: The Job's name.
                      type: string
                    namespace:
                      description: The Job's namespace.
                      type: string
                    resourceVersion:
                      description: Not written.
                      type: string
                    uid:
                      description: The Job's UID.
                      type: string
                  type: object
                type: array
              lastScheduleTime:
                description: When the latest run that started was due. No run up to
                  this time starts again.
                format: date-time
                type: string
              lastSuccessfulTime:
                description: When a Job last completed.
                format: date-time
                type: string
              message:
                description: Why the latest run that was due has not started.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
