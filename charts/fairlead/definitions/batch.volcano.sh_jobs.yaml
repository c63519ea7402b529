---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: jobs.batch.volcano.sh
spec:
  group: batch.volcano.sh
  names:
    kind: Job
    listKind: JobList
    plural: jobs
    shortNames:
    - vcjob
    - vj
    singular: job
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state.phase
      name: STATUS
      type: string
    - jsonPath: .status.minAvailable
      name: minAvailable
      type: integer
    - jsonPath: .status.running
      name: RUNNINGS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    - jsonPath: .spec.queue
      name: QUEUE
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Job runs one or more tasks, each a set of like pods, as a gang: no pod gets a
          node until minAvailable of them can.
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
            description: What to run. Only replicas, minAvailable and priorityClassName
              can change later.
            properties:
              maxRetry:
                default: 3
                description: The Job fails at this many restarts, so 3 allows three
                  runs. 0 means the default.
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
                description: The Job completes as soon as this many pods have succeeded,
                  and fails if it ends with fewer.
                format: int32
                minimum: 1
                type: integer
              networkTopology:
                description: How close in the network the pods must be, in terms of
                  HyperNodes.
                properties:
                  highestTierAllowed:
                    description: The highest network tier that the gang may span;
                      lower tiers are closer. Excludes highestTierName.
                    minimum: 0
                    type: integer
                  highestTierName:
                    description: The same bound, given as the tier's name. Excludes
                      highestTierAllowed.
                    maxLength: 253
                    type: string
                  mode:
                    default: hard
                    description: With hard the gang waits until it fits within the
                      bound; with soft it spreads further instead.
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
                description: How to react to events in any task. A task's own policies
                  go first, and the first match wins.
                items:
                  description: LifecyclePolicy pairs events, or an exit code, with
                    an action.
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
                        description: Event is what sets off a Job's lifecycle policy.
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
                      description: Delays the action by a duration such as 5m, and
                        drops it if the pod recovers meanwhile.
                      type: string
                  type: object
                type: array
              priorityClassName:
                description: The PriorityClass that orders the Job within its queue.
                  Pods that name none inherit it.
                maxLength: 253
                type: string
              queue:
                default: default
                description: The Queue that is charged for the Job. It must be open
                  when the Job is created.
                maxLength: 253
                type: string
              runningEstimate:
                description: How long the Job is expected to run, such as 1h30m. It
                  is not a deadline.
                type: string
              schedulerName:
                description: The scheduler of pods that name none. Defaults to volcano.
                maxLength: 63
                type: string
              tasks:
                description: 'The sets of pods to run: at most 1,000 tasks, with 50,000
                  replicas in all.'
                items:
                  description: TaskSpec is a set of like pods within a Job.
                  properties:
                    dependsOn:
                      description: Holds this task's pods back until other tasks are
                        up.
                      properties:
                        iteration:
                          description: Whether to wait for all of them (the default)
                            or for any one.
                          type: string
                        name:
                          description: The tasks to wait for. One is up when minAvailable
                            of its pods are ready or have succeeded.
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
                      description: How many of this task's pods the gang needs, and
                        how many must succeed. Defaults to replicas.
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
                      description: Splits the task into equal gangs, each with a topology
                        of its own.
                      properties:
                        minPartitions:
                          default: 0
                          description: How many whole partitions the Job needs in
                            order to start.
                          format: int32
                          minimum: 0
                          type: integer
                        networkTopology:
                          description: How close in the network the pods of each partition
                            must be.
                          properties:
                            highestTierAllowed:
                              description: The highest network tier that the gang
                                may span; lower tiers are closer. Excludes highestTierName.
                              minimum: 0
                              type: integer
                            highestTierName:
                              description: The same bound, given as the tier's name.
                                Excludes highestTierAllowed.
                              maxLength: 253
                              type: string
                            mode:
                              default: hard
                              description: With hard the gang waits until it fits
                                within the bound; with soft it spreads further instead.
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
                          description: How many partitions there are. Times partitionSize,
                            it must equal replicas.
                          format: int32
                          minimum: 1
                          type: integer
                      required:
                      - partitionSize
                      - totalPartitions
                      type: object
                    policies:
                      description: How to react to events in this task, ahead of the
                        Job's policies.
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
                            description: Delays the action by a duration such as 5m,
                              and drops it if the pod recovers meanwhile.
                            type: string
                        type: object
                      type: array
                    replicas:
                      description: How many pods to run. Lowering it removes the highest
                        indexes.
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
                      description: The NUMA alignment that the pods need of their
                        node, if the scheduler has the numa-aware plugin.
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
                description: Persistent volumes to mount in every regular container
                  of every task.
                items:
                  description: VolumeSpec is a persistent volume that all of a Job's
                    pods share.
                  properties:
                    mountPath:
                      description: Where the volume appears in each container.
                      minLength: 1
                      type: string
                    volumeClaim:
                      description: A claim to create, which is deleted with the Job.
                        For its fields, run "kubectl explain pvc.spec".
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    volumeClaimName:
                      description: An existing PersistentVolumeClaim to mount. Excludes
                        volumeClaim.
                      maxLength: 253
                      type: string
                  required:
                  - mountPath
                  type: object
                type: array
            type: object
          status:
            description: The Job's phase and the count of its pods.
            properties:
              conditions:
                description: One entry for each phase that the Job has been in, the
                  latest last.
                items:
                  description: JobCondition records that a Job has been in a phase.
                  properties:
                    lastTransitionTime:
                      description: When the Job last entered it.
                      format: date-time
                      type: string
                    status:
                      description: The phase.
                      type: string
                  required:
                  - status
                  type: object
                type: array
              controlledResources:
                additionalProperties:
                  type: string
                description: What has been set up for the Job, under the keys plugin-<name>
                  and volume-pvc-<name>.
                type: object
              failed:
                description: How many pods have failed.
                format: int32
                minimum: 0
                type: integer
              minAvailable:
                description: How many pods the gang needs, as last read from the spec.
                format: int32
                minimum: 0
                type: integer
              pending:
                description: How many pods exist and have yet to start.
                format: int32
                minimum: 0
                type: integer
              progress:
                description: Fairlead's own record of the work done so far, which
                  outlasts the pods.
                properties:
                  lastCommand:
                    description: The UID of the last Command that took effect.
                    type: string
                  rejected:
                    description: Set while the gang is short because a kubelet rejected
                      a pod, which raises no event.
                    type: boolean
                  requeue:
                    description: 'Set while the whole Job restarts: it gives up its
                      PodGroup and queues again.'
                    type: boolean
                  tasks:
                    additionalProperties:
                      description: TaskProgress lists pods of one task by index, in
                        ranges such as "0-3,7".
                      properties:
                        completionHandled:
                          description: Whether a policy has already acted on the task's
                            completion.
                          type: boolean
                        created:
                          description: |-
                            The pods known to exist, so that one that goes missing counts as evicted.
                            Kept only for a task with a policy on PodEvicted.
                          type: string
                        retired:
                          description: The pods that the controller is removing. Nothing
                            they do counts any more.
                          type: string
                        succeeded:
                          description: The pods that have succeeded. They do not run
                            again if they are deleted.
                          type: string
                      type: object
                    description: What is known of each task's pods, by the task's
                      name.
                    type: object
                  timers:
                    description: The policy actions that an event has called for and
                      that are yet to be taken.
                    items:
                      description: PolicyTimer is a policy's action that waits for
                        its time.
                      properties:
                        action:
                          description: What the policy asks for.
                          type: string
                        due:
                          description: When the action is taken, unless it is cancelled
                            first.
                          format: date-time
                          type: string
                        event:
                          description: What happened.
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
                        indexes:
                          description: The pods of that task that the event concerns,
                            if any, in ranges such as "0-3,7".
                          type: string
                        task:
                          description: The task that the event concerns, if any.
                          type: string
                      type: object
                    type: array
                  workload:
                    description: The UID of the Workload under whose admission the
                      Job may have pods.
                    type: string
                type: object
              retryCount:
                description: How many restarts have counted against maxRetry.
                format: int32
                minimum: 0
                type: integer
              running:
                description: How many pods are running.
                format: int32
                minimum: 0
                type: integer
              runningDuration:
                description: The time from the Job's creation to its end.
                type: string
              state:
                description: The phase that the Job is in, and why.
                properties:
                  lastTransitionTime:
                    description: When the Job entered the phase.
                    format: date-time
                    type: string
                  message:
                    description: The cause, for people to read.
                    type: string
                  phase:
                    description: |-
                      Pending until minAvailable pods have started, then Running. Completed, Failed and
                      Terminated are final; an Aborted Job is suspended and can be resumed. The other
                      phases last while pods are being deleted.
                    enum:
                    - Pending
                    - Aborting
                    - Aborted
                    - Running
                    - Restarting
                    - Completing
                    - Completed
                    - Terminating
                    - Terminated
                    - Failed
                    type: string
                  reason:
                    description: The cause, for programs to read.
                    type: string
                type: object
              succeeded:
                description: How many pods have succeeded.
                format: int32
                minimum: 0
                type: integer
              taskStatusCount:
                additionalProperties:
                  description: TaskState counts the pods of one task.
                  properties:
                    phase:
                      additionalProperties:
                        format: int32
                        type: integer
                      description: How many of the task's pods are in each pod phase.
                      type: object
                  type: object
                description: The counts of pods for each task, by the task's name.
                type: object
              terminating:
                description: How many pods are being deleted.
                format: int32
                minimum: 0
                type: integer
              unknown:
                description: How many pods are in a state that their node has not
                  reported.
                format: int32
                minimum: 0
                type: integer
              version:
                description: Rises with each action on the whole Job. Pods of an earlier
                  version set off no policy.
                format: int32
                minimum: 0
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
