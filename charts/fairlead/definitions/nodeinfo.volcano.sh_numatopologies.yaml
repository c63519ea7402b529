---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: numatopologies.nodeinfo.volcano.sh
spec:
  group: nodeinfo.volcano.sh
  names:
    kind: Numatopology
    listKind: NumatopologyList
    plural: numatopologies
    shortNames:
    - numatopo
    singular: numatopology
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Numatopology describes the CPUs of the node that it is named after. An
          exporter on the node writes it, and the numa-aware plugin reads it.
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
            description: What the exporter last saw.
            properties:
              cpuDetail:
                additionalProperties:
                  description: CPUInfo locates one CPU.
                  properties:
                    core:
                      description: The number of its core.
                      minimum: 0
                      type: integer
                    numa:
                      description: The number of its NUMA node.
                      minimum: 0
                      type: integer
                    socket:
                      description: The number of its socket.
                      minimum: 0
                      type: integer
                  type: object
                description: Where each CPU is, by its number.
                type: object
              numares:
                additionalProperties:
                  description: ResourceInfo is the state of one resource.
                  properties:
                    allocatable:
                      description: The CPUs that no container has to itself, as a
                        list such as 0-3,8.
                      type: string
                    capacity:
                      description: How many there are in all.
                      type: integer
                  type: object
                description: What is free, by resource. Only cpu is read.
                type: object
              policies:
                additionalProperties:
                  type: string
                description: The kubelet's policies, under the keys CPUManagerPolicy
                  and TopologyManagerPolicy.
                type: object
              resReserved:
                additionalProperties:
                  type: string
                description: What the kubelet keeps from pods, by resource. The node's
                  allocatable amounts already leave it out.
                type: object
            type: object
        type: object
    served: true
    storage: true
