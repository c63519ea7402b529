---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: containerrecreaterequests.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: ContainerRecreateRequest
    listKind: ContainerRecreateRequestList
    plural: containerrecreaterequests
    shortNames:
    - crr
    singular: containerrecreaterequest
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: PHASE
      type: string
    - jsonPath: .spec.podName
      name: POD
      type: string
    - jsonPath: .metadata.labels.crr\.apps\.kruise\.io/node-name
      name: NODE
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ContainerRecreateRequest restarts some containers of a pod, and
          keeps the pod.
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
            description: What to restart, and how. It cannot be changed.
            properties:
              activeDeadlineSeconds:
                description: The request is given up this long after its creation.
                  At least 3.
                format: int64
                type: integer
              containers:
                description: The containers, in the order in which they are stopped.
                items:
                  description: ContainerRecreateRequestContainer is one container.
                    Admission fills all but its name from the pod.
                  properties:
                    name:
                      description: The name of a container or of a native sidecar.
                      type: string
                    ports:
                      description: A record of the ports that an HTTP hook may name.
                        Read-only.
                      items:
                        description: ContainerPort represents a network port in a
                          single container.
                        properties:
                          containerPort:
                            description: |-
                              Number of port to expose on the pod's IP address.
                              This must be a valid port number, 0 < x < 65536.
                            format: int32
                            type: integer
                          hostIP:
                            description: What host IP to bind the external port to.
                            type: string
                          hostPort:
                            description: |-
                              Number of port to expose on the host.
                              If specified, this must be a valid port number, 0 < x < 65536.
                              If HostNetwork is specified, this must match ContainerPort.
                              Most containers do not need this.
                            format: int32
                            type: integer
                          name:
                            description: |-
                              If specified, this must be an IANA_SVC_NAME and unique within the pod. Each
                              named port in a pod must have a unique name. Name for the port that can be
                              referred to by services.
                            type: string
                          protocol:
                            default: TCP
                            description: |-
                              Protocol for port. Must be UDP, TCP, or SCTP.
                              Defaults to "TCP".
                            type: string
                        required:
                        - containerPort
                        type: object
                      type: array
                    preStop:
                      description: A record of the container's preStop hook. Read-only.
                      properties:
                        exec:
                          description: A command.
                          properties:
                            command:
                              description: |-
                                Command is the command line to execute inside the container, the working directory for the
                                command  is root ('/') in the container's filesystem. The command is simply exec'd, it is
                                not run inside a shell, so traditional shell instructions ('|', etc) won't work. To use
                                a shell, you need to explicitly call out to that shell.
                                Exit status of 0 is treated as live/healthy and non-zero is unhealthy.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        httpGet:
                          description: An HTTP request.
                          properties:
                            host:
                              description: |-
                                Host name to connect to, defaults to the pod IP. You probably want to set
                                "Host" in httpHeaders instead.
                              type: string
                            httpHeaders:
                              description: Custom headers to set in the request. HTTP
                                allows repeated headers.
                              items:
                                description: HTTPHeader describes a custom header
                                  to be used in HTTP probes
                                properties:
                                  name:
                                    description: |-
                                      The header field name.
                                      This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                    type: string
                                  value:
                                    description: The header field value
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: Path to access on the HTTP server.
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Name or number of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              x-kubernetes-int-or-string: true
                            protocol:
                              description: |-
                                Protocol selects the wire protocol for the probe connection.
                                Nil defaults to HTTP/1.1.
                              type: string
                            scheme:
                              description: |-
                                Scheme to use for connecting to the host.
                                Defaults to HTTP.
                              type: string
                          required:
                          - port
                          type: object
                        tcpSocket:
                          description: A TCP connection.
                          properties:
                            host:
                              description: 'Optional: Host name to connect to, defaults
                                to the pod IP.'
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Number or name of the port to access on the container.
                                Number must be in the range 1 to 65535.
                                Name must be an IANA_SVC_NAME.
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                      type: object
                    statusContext:
                      description: The run of the container that is to be replaced.
                        Read-only.
                      properties:
                        containerID:
                          description: Its ID in the pod's status.
                          type: string
                        restartCount:
                          description: How many runs came before it.
                          format: int32
                          type: integer
                      required:
                      - containerID
                      - restartCount
                      type: object
                  required:
                  - name
                  type: object
                type: array
              podName:
                description: The pod, in the request's namespace.
                type: string
              strategy:
                description: How they are stopped, and when they count as back.
                properties:
                  failurePolicy:
                    description: Whether a container that cannot be stopped ends the
                      request (Fail, the default) or is passed over (Ignore).
                    type: string
                  forceRecreate:
                    description: Also stops a container that has restarted since the
                      request was made.
                    type: boolean
                  minStartedSeconds:
                    description: How long a new container must have run, besides being
                      ready, to count as back.
                    format: int32
                    type: integer
                  orderedRecreate:
                    description: Stops a container only once the one before it is
                      back.
                    type: boolean
                  terminationGracePeriodSeconds:
                    description: How long a container has for its hook and its exit.
                      The default is the pod's.
                    format: int64
                    type: integer
                  unreadyGracePeriodSeconds:
                    description: Takes the pod out of service this long before the
                      first stop. The pod needs the readiness gate KruisePodReady.
                    format: int64
                    type: integer
                type: object
              ttlSecondsAfterFinished:
                description: The request is deleted this long after it is completed.
                format: int32
                type: integer
            required:
            - containers
            - podName
            type: object
          status:
            description: How far the restart has come.
            properties:
              completionTime:
                description: When the request was completed.
                format: date-time
                type: string
              containerRecreateStates:
                description: One entry for each container.
                items:
                  description: ContainerRecreateRequestContainerRecreateState is one
                    container's progress.
                  properties:
                    containerID:
                      description: The run that the agent stops. It is recorded first,
                        so that a restarted agent stops no second one.
                      type: string
                    isKilled:
                      description: Whether the agent has stopped it.
                      type: boolean
                    message:
                      description: What went wrong, or what was unusual.
                      type: string
                    name:
                      description: The container.
                      type: string
                    phase:
                      description: Pending, Recreating, Succeeded or Failed.
                      type: string
                  required:
                  - name
                  - phase
                  type: object
                type: array
              message:
                description: What the request waits for, or why it was given up.
                type: string
              phase:
                description: Pending, Recreating or Completed. It is empty until the
                  node's agent answers.
                type: string
            required:
            - phase
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
