---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cronfederatedhpas.autoscaling.karmada.io
spec:
  group: autoscaling.karmada.io
  names:
    categories:
    - karmada-io
    kind: CronFederatedHPA
    listKind: CronFederatedHPAList
    plural: cronfederatedhpas
    shortNames:
    - cronfhpa
    singular: cronfederatedhpa
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.scaleTargetRef.kind
      name: REFERENCE-KIND
      type: string
    - jsonPath: .spec.scaleTargetRef.name
      name: REFERENCE-NAME
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: CronFederatedHPA sets a template's replicas, or a FederatedHPA's
          bounds, on a schedule.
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
            description: What to scale, and when.
            properties:
              rules:
                description: The timetable.
                items:
                  description: CronFederatedHPARule is one recurring change.
                  properties:
                    failedHistoryLimit:
                      default: 3
                      description: How many failures the status keeps.
                      format: int32
                      maximum: 32
                      minimum: 0
                      type: integer
                    name:
                      description: Tells it from the other rules.
                      maxLength: 32
                      minLength: 1
                      type: string
                    schedule:
                      description: When it is due, as a cron expression.
                      type: string
                    successfulHistoryLimit:
                      default: 3
                      description: How many successes the status keeps.
                      format: int32
                      maximum: 32
                      minimum: 1
                      type: integer
                    suspend:
                      default: false
                      description: Skips the rule for as long as it is true.
                      type: boolean
                    targetMaxReplicas:
                      description: The maxReplicas to give a FederatedHPA.
                      format: int32
                      type: integer
                    targetMinReplicas:
                      description: The minReplicas to give a FederatedHPA.
                      format: int32
                      type: integer
                    targetReplicas:
                      description: The replicas to give a workload.
                      format: int32
                      type: integer
                    timeZone:
                      description: The IANA name of the schedule's time zone. Unset
                        means UTC.
                      type: string
                  required:
                  - name
                  - schedule
                  type: object
                type: array
              scaleTargetRef:
                description: A FederatedHPA, or anything that has a scale subresource,
                  in the same namespace.
                properties:
                  apiVersion:
                    description: apiVersion is the API version of the referent
                    type: string
                  kind:
                    description: 'kind is the kind of the referent; More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
                    type: string
                  name:
                    description: 'name is the name of the referent; More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names'
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - rules
            - scaleTargetRef
            type: object
          status:
            description: What each rule has done.
            properties:
              executionHistories:
                description: One entry for each rule.
                items:
                  description: ExecutionHistory is the record of one rule.
                  properties:
                    failedExecutions:
                      description: Its latest failures, newest first.
                      items:
                        description: FailedExecution is a change that could not be
                          made.
                        properties:
                          executionTime:
                            description: When it was tried.
                            format: date-time
                            type: string
                          message:
                            description: What went wrong.
                            type: string
                          scheduleTime:
                            description: When it was due.
                            format: date-time
                            type: string
                        required:
                        - executionTime
                        - message
                        - scheduleTime
                        type: object
                      type: array
                    nextExecutionTime:
                      description: When it is next due. A suspended rule has none.
                      format: date-time
                      type: string
                    ruleName:
                      description: The rule.
                      type: string
                    successfulExecutions:
                      description: Its latest successes, newest first.
                      items:
                        description: SuccessfulExecution is a change that was made.
                        properties:
                          appliedMaxReplicas:
                            description: The FederatedHPA's new maxReplicas.
                            format: int32
                            type: integer
                          appliedMinReplicas:
                            description: The FederatedHPA's new minReplicas.
                            format: int32
                            type: integer
                          appliedReplicas:
                            description: The workload's new replicas.
                            format: int32
                            type: integer
                          executionTime:
                            description: When it was made.
                            format: date-time
                            type: string
                          scheduleTime:
                            description: When it was due.
                            format: date-time
                            type: string
                        required:
                        - executionTime
                        - scheduleTime
                        type: object
                      type: array
                  required:
                  - ruleName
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
