---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: jobflows.flow.volcano.sh
spec:
  group: flow.volcano.sh
  names:
    kind: JobFlow
    listKind: JobFlowList
    plural: jobflows
    shortNames:
    - jf
    singular: jobflow
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state.phase
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: JobFlow runs Jobs from JobTemplates, each once those that it
          depends on allow.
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
            description: The steps, and what becomes of their Jobs.
            properties:
              flows:
                description: The steps, at most 500, in any order. They cannot change
                  once the flow has ended.
                items:
                  description: Flow is one step.
                  properties:
                    dependsOn:
                      description: What the step waits for. Unset, it starts at once.
                      properties:
                        probe:
                          description: Tests of the targets' pods, all of which must
                            pass.
                          properties:
                            httpGetList:
                              description: Requests that must be answered with a status
                                from 200 to 399.
                              items:
                                description: HTTPGet is a request to each of a task's
                                  pods.
                                properties:
                                  httpHeader:
                                    description: A header to send. It cannot be Host,
                                      or one that steers the connection.
                                    properties:
                                      name:
                                        description: The header's name. With none,
                                          no header is sent.
                                        type: string
                                      value:
                                        description: The header's value.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  path:
                                    description: The path and query to ask for. Defaults
                                      to /.
                                    type: string
                                  port:
                                    description: The pod's port. Unset or 0, it is
                                      80.
                                    maximum: 65535
                                    minimum: 0
                                    type: integer
                                  taskName:
                                    description: The task whose pods are asked. Unset,
                                      it is every task.
                                    maxLength: 253
                                    type: string
                                type: object
                              type: array
                            taskStatusList:
                              description: Phases that pods must have reached.
                              items:
                                description: TaskStatus is a phase for a task's pods
                                  to reach.
                                properties:
                                  phase:
                                    description: |-
                                      Pending, Running, Succeeded (or Completed) or Failed. A pod that has gone on
                                      towards success still counts for an earlier phase.
                                    maxLength: 63
                                    type: string
                                  taskName:
                                    description: The task whose pods are counted.
                                      Unset, it is every task.
                                    maxLength: 253
                                    type: string
                                type: object
                              type: array
                            tcpSocketList:
                              description: Ports that must accept a connection.
                              items:
                                description: TCPSocket is a connection to each of
                                  a task's pods.
                                properties:
                                  port:
                                    description: The pod's port, which cannot be 0.
                                    maximum: 65535
                                    minimum: 0
                                    type: integer
                                  taskName:
                                    description: The task whose pods are dialled.
                                      Unset, it is every task.
                                    maxLength: 253
                                    type: string
                                required:
                                - port
                                type: object
                              type: array
                          type: object
                        targets:
                          description: Other steps. Each must complete, unless a probe
                            names one of its tasks.
                          items:
                            type: string
                          type: array
                      type: object
                    name:
                      description: The JobTemplate to run. The Job is named <jobflow>-<name>.
                      minLength: 1
                      type: string
                    patch:
                      description: How this step's Job differs from the template.
                      properties:
                        jobSpec:
                          description: |-
                            Fields of a Job's spec to lay over the template's. Tasks, containers,
                            variables and volumes are matched by name. For the fields, run "kubectl explain vcjob.spec".
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                  required:
                  - name
                  type: object
                type: array
              jobRetainPolicy:
                description: Whether to retain (the default) or delete the Jobs once
                  all have completed.
                enum:
                - retain
                - delete
                type: string
            type: object
          status:
            description: How far the steps have come.
            properties:
              completedJobs:
                description: The Jobs that have Completed.
                items:
                  type: string
                type: array
              conditions:
                additionalProperties:
                  description: Condition is the state of one Job.
                  properties:
                    createTime:
                      description: When the Job was created.
                      format: date-time
                      type: string
                    phase:
                      description: The Job's phase.
                      type: string
                    runningDuration:
                      description: The time from the Job's creation to its end.
                      type: string
                    taskStatusCount:
                      additionalProperties:
                        description: TaskState counts the pods of one task.
                        properties:
                          phase:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: How many of the task's pods are in each pod
                              phase.
                            type: object
                        type: object
                      description: The counts of pods for each task, by the task's
                        name.
                      type: object
                  type: object
                description: The state of each Job, by its name.
                type: object
              failedJobs:
                description: The Jobs that have Failed.
                items:
                  type: string
                type: array
              jobStatusList:
                description: The history of each Job, in order of name.
                items:
                  description: JobStatus is the history of one Job.
                  properties:
                    endTimestamp:
                      description: When the Job ended.
                      format: date-time
                      type: string
                    name:
                      description: The Job's name.
                      type: string
                    restartCount:
                      description: How many retries the Job has spent.
                      format: int32
                      minimum: 0
                      type: integer
                    runningHistories:
                      description: The last 10 phases in which the Job was seen, the
                        latest last.
                      items:
                        description: JobRunningHistory is a Job's stay in one phase.
                        properties:
                          endTimestamp:
                            description: When the Job left it.
                            format: date-time
                            type: string
                          startTimestamp:
                            description: When the Job entered it.
                            format: date-time
                            type: string
                          state:
                            description: The phase.
                            type: string
                        type: object
                      type: array
                    startTimestamp:
                      description: When the Job was created.
                      format: date-time
                      type: string
                    state:
                      description: The Job's phase.
                      type: string
                  type: object
                type: array
              pendingJobs:
                description: The Jobs that are Pending.
                items:
                  type: string
                type: array
              runningJobs:
                description: The Jobs that are Running.
                items:
                  type: string
                type: array
              state:
                description: The phase that the flow is in, and what holds it up.
                properties:
                  message:
                    description: Why the flow failed, or what keeps a step from starting
                      other than unfinished targets.
                    type: string
                  phase:
                    description: |-
                      Pending until a Job runs, then Running. Succeed when all Jobs have completed,
                      Failed when one fails or is terminated. Terminating while the flow is being deleted.
                    enum:
                    - Succeed
                    - Terminating
                    - Failed
                    - Running
                    - Pending
                    type: string
                type: object
              terminatedJobs:
                description: The Jobs that were Terminated.
                items:
                  type: string
                type: array
              unKnowJobs:
                description: The Jobs that are suspended or restarting.
                items:
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
