---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: serviceimports.multicluster.x-k8s.io
spec:
  group: multicluster.x-k8s.io
  names:
    kind: ServiceImport
    listKind: ServiceImportList
    plural: serviceimports
    shortNames:
    - svcim
    singular: serviceimport
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.ips
      name: IP
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ServiceImport gives each cluster that it is propagated to a Service,
          derived-NAME, that leads to the endpoints of all exporters.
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
            description: What the derived Service is like.
            properties:
              ips:
                description: Stored for other controllers. Each cluster allocates
                  the derived Service's address itself.
                items:
                  type: string
                maxItems: 1
                type: array
              ports:
                description: Its ports, named like those of the exported Service.
                items:
                  description: ServicePort is a port of an imported Service.
                  properties:
                    appProtocol:
                      description: The protocol that is spoken on top.
                      type: string
                    name:
                      description: The name of the exported Service's port that it
                        leads to.
                      type: string
                    port:
                      description: The number that clients dial.
                      format: int32
                      type: integer
                    protocol:
                      description: TCP, UDP or SCTP. The default is TCP.
                      type: string
                  required:
                  - port
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              sessionAffinity:
                description: ClientIP keeps each client with one endpoint. The default
                  is None.
                type: string
              sessionAffinityConfig:
                description: How long a client stays with its endpoint.
                properties:
                  clientIP:
                    description: clientIP contains the configurations of Client IP
                      based session affinity.
                    properties:
                      timeoutSeconds:
                        description: |-
                          timeoutSeconds specifies the seconds of ClientIP type session sticky time.
                          The value must be >0 && <=86400(for 1 day) if ServiceAffinity == "ClientIP".
                          Default value is 10800(for 3 hours).
                        format: int32
                        type: integer
                    type: object
                type: object
              type:
                description: Whether it has an address of its own.
                enum:
                - ClusterSetIP
                - Headless
                type: string
            required:
            - ports
            - type
            type: object
          status:
            description: Who exports it.
            properties:
              clusters:
                description: The clusters that its endpoints come from.
                items:
                  description: ClusterStatus is one exporter.
                  properties:
                    cluster:
                      description: Its name.
                      type: string
                  required:
                  - cluster
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - cluster
                x-kubernetes-list-type: map
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
