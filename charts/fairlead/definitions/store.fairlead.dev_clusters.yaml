---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusters.store.fairlead.dev
spec:
  group: store.fairlead.dev
  names:
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.kubernetesVersion
      name: Version
      type: string
    - jsonPath: .spec.syncMode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.zones
      name: Zones
      priority: 1
      type: string
    - jsonPath: .spec.region
      name: Region
      priority: 1
      type: string
    - jsonPath: .spec.provider
      name: Provider
      priority: 1
      type: string
    - jsonPath: .spec.apiEndpoint
      name: API-Endpoint
      priority: 1
      type: string
    - jsonPath: .spec.proxyURL
      name: Proxy-URL
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Cluster is a member of the fleet.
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
            description: How the member is reached, where it stands, and what it repels.
            properties:
              apiEndpoint:
                description: The https URL of the member's API server.
                type: string
              id:
                description: |-
                  Tells members apart, whatever they are named: the UID of the member's
                  kube-system namespace. It is unique in the fleet, and fixed once set.
                maxLength: 128000
                type: string
              impersonatorSecretRef:
                description: The Secret with the token by which the proxy acts as
                  its callers.
                properties:
                  name:
                    description: The Secret's name.
                    type: string
                  namespace:
                    description: The Secret's namespace.
                    type: string
                required:
                - name
                - namespace
                type: object
              insecureSkipTLSVerification:
                description: Accepts any certificate from the member, and so lets
                  others pose as it.
                type: boolean
              provider:
                description: Who runs the member's machines, for policies to select
                  and spread by.
                type: string
              proxyHeader:
                additionalProperties:
                  type: string
                description: Headers for the CONNECT requests to that proxy. Commas
                  separate the values of one header.
                type: object
              proxyURL:
                description: An http, https or socks5 proxy between the hub and the
                  member.
                type: string
              region:
                description: The member's region, for policies to select and spread
                  by.
                type: string
              resourceModels:
                description: |-
                  The grades by which the status counts the member's nodes. The default is
                  nine grades of CPU and memory.
                items:
                  description: ResourceModel is one grade of free room on a node.
                  properties:
                    grade:
                      description: Higher grades have more room.
                      type: integer
                    ranges:
                      description: One range for each resource. Each starts where
                        that of the grade below ends.
                      items:
                        description: ResourceModelRange bounds one resource within
                          a grade.
                        properties:
                          max:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The least amount beyond the grade; 9223372036854775807
                              in the highest.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          min:
                            anyOf:
                            - type: integer
                            - type: string
                            description: The least amount in the grade; 0 in the lowest.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: cpu, memory, storage or ephemeral-storage.
                            type: string
                        required:
                        - max
                        - min
                        - name
                        type: object
                      type: array
                  required:
                  - grade
                  - ranges
                  type: object
                type: array
              secretRef:
                description: The Secret with the token and caBundle by which the hub
                  manages the member.
                properties:
                  name:
                    description: The Secret's name.
                    type: string
                  namespace:
                    description: The Secret's namespace.
                    type: string
                required:
                - name
                - namespace
                type: object
              syncMode:
                description: With Push the hub calls the member. With Pull an agent
                  in the member calls the hub.
                enum:
                - Push
                - Pull
                type: string
              taints:
                description: They keep away whatever does not tolerate them. The effect
                  is NoSchedule or NoExecute.
                items:
                  description: |-
                    The node this Taint is attached to has the "effect" on
                    any pod that does not tolerate the Taint.
                  properties:
                    effect:
                      description: |-
                        Required. The effect of the taint on pods
                        that do not tolerate the taint.
                        Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: Required. The taint key to be applied to a node.
                      type: string
                    timeAdded:
                      description: TimeAdded represents the time at which the taint
                        was added.
                      format: date-time
                      type: string
                    value:
                      description: The taint value corresponding to the taint key.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
              zone:
                description: The older form of zones, into which it is moved.
                type: string
              zones:
                description: The zones that the member spans, for policies to select
                  and spread by.
                items:
                  type: string
                type: array
            required:
            - syncMode
            type: object
          status:
            description: What was last seen of the member.
            properties:
              apiEnablements:
                description: The kinds that the member serves, sorted.
                items:
                  description: APIEnablement lists the kinds of one API version.
                  properties:
                    groupVersion:
                      description: Such as apps/v1.
                      type: string
                    resources:
                      description: Its kinds, sorted by name, without subresources.
                      items:
                        description: APIResource is a kind that a member serves.
                        properties:
                          kind:
                            description: Its name in manifests.
                            type: string
                          name:
                            description: Its plural name, as in URLs.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                  required:
                  - groupVersion
                  type: object
                type: array
              conditions:
                description: Ready, CompleteAPIEnablements, and any that other controllers
                  add.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              kubernetesVersion:
                description: The version of the member's API server.
                type: string
              nodeSummary:
                description: How many nodes the member has.
                properties:
                  readyNum:
                    description: Those that are Ready.
                    format: int32
                    type: integer
                  totalNum:
                    description: All of them.
                    format: int32
                    type: integer
                type: object
              remedyActions:
                description: The actions of the Remedies that now apply, for other
                  controllers to take.
                items:
                  type: string
                type: array
              resourceSummary:
                description: What those nodes offer, and what pods ask of them.
                properties:
                  allocatable:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: What all nodes offer.
                    type: object
                  allocatableModelings:
                    description: The nodes, counted by the grade of their free room.
                    items:
                      description: AllocatableModeling counts the nodes of one grade.
                      properties:
                        count:
                          description: How many nodes reach it, and not the next,
                            in their scarcest resource.
                          type: integer
                        grade:
                          description: A grade of spec.resourceModels.
                          type: integer
                      required:
                      - count
                      - grade
                      type: object
                    type: array
                  allocated:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The number and the requests of the unfinished pods
                      that have a node.
                    type: object
                  allocating:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The number and the requests of the pods that wait
                      for a node.
                    type: object
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
