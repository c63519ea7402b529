---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: podprobemarkers.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: PodProbeMarker
    listKind: PodProbeMarkerList
    plural: podprobemarkers
    singular: podprobemarker
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          PodProbeMarker runs further probes on pods, and shows their results as
          conditions, labels and annotations. A failure restarts nothing.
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
            description: The pods and their probes.
            properties:
              probes:
                description: The probes that each of them gets.
                items:
                  description: PodContainerProbe is a probe, and how its result is
                    shown.
                  properties:
                    containerName:
                      description: The container that is probed.
                      type: string
                    markerPolicy:
                      description: What the pod carries in each state. What the other
                        state lists is removed.
                      items:
                        description: ProbeMarkerPolicy is the marks of one state.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations for the pod.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels for the pod.
                            type: object
                          state:
                            description: Succeeded or Failed.
                            type: string
                        required:
                        - state
                        type: object
                      type: array
                    name:
                      description: Unique within the marker, and without "#".
                      type: string
                    podConditionType:
                      description: A condition of the pod that is True while the probe
                        succeeds.
                      type: string
                    probe:
                      description: As a container's own probes, with exec, tcpSocket
                        or httpGet, and without a host.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - containerName
                  - name
                  - probe
                  type: object
                type: array
              selector:
                description: The pods, in the marker's namespace. It cannot be empty
                  or changed.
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
            required:
            - probes
            - selector
            type: object
          status:
            description: How many pods are probed.
            properties:
              matchedPods:
                description: The selected pods that are on a node, initialized and
                  not ended.
                format: int64
                type: integer
              observedGeneration:
                description: The generation that the count is of.
                format: int64
                type: integer
            required:
            - observedGeneration
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
