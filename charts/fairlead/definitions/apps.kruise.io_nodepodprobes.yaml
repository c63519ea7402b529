---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodepodprobes.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: NodePodProbe
    listKind: NodePodProbeList
    plural: nodepodprobes
    singular: nodepodprobe
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          NodePodProbe carries probes to the agent of the node that it is named after,
          and their results back. The manager keeps it in line with the PodProbeMarkers.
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
            description: The probes to run.
            properties:
              podProbes:
                description: One entry for each probed pod.
                items:
                  description: PodProbe is one pod's probes.
                  properties:
                    IP:
                      description: A record of the pod's address. The agent dials
                        the one in the pod's status.
                      type: string
                    name:
                      description: The pod's name.
                      type: string
                    namespace:
                      description: The pod's namespace.
                      type: string
                    probes:
                      description: Its probes.
                      items:
                        description: ContainerProbe is one probe of one container.
                        properties:
                          containerName:
                            description: The container that is probed.
                            type: string
                          name:
                            description: The marker's name, "#", and the probe's name.
                            type: string
                          probe:
                            description: The probe, as the marker has it.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - containerName
                        - name
                        - probe
                        type: object
                      type: array
                    uid:
                      description: The pod's UID.
                      type: string
                  required:
                  - IP
                  - name
                  - namespace
                  - uid
                  type: object
                type: array
            type: object
          status:
            description: Their results.
            properties:
              podProbeStatuses:
                description: One entry for each pod that has a result.
                items:
                  description: PodProbeStatus is one pod's results.
                  properties:
                    name:
                      description: The pod's name.
                      type: string
                    namespace:
                      description: The pod's namespace.
                      type: string
                    probeStates:
                      description: One entry for each probe that has a result.
                      items:
                        description: ContainerProbeState is one probe's result.
                        properties:
                          lastProbeTime:
                            description: When the state or the message last changed.
                              Equal results are not written.
                            format: date-time
                            type: string
                          lastTransitionTime:
                            description: When the state last changed.
                            format: date-time
                            type: string
                          message:
                            description: A command's output, or what went wrong.
                            type: string
                          name:
                            description: The probe's name in the spec.
                            type: string
                          state:
                            description: Succeeded, Failed, or Unknown if the probe
                              cannot be run.
                            type: string
                        required:
                        - name
                        - state
                        type: object
                      type: array
                    uid:
                      description: The pod's UID.
                      type: string
                  required:
                  - name
                  - namespace
                  - uid
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
