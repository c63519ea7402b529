---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: persistentpodstates.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: PersistentPodState
    listKind: PersistentPodStateList
    plural: persistentpodstates
    singular: persistentpodstate
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: PersistentPodState sends a workload's pods back to where their
          namesakes ran.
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
            description: What to remember.
            properties:
              persistentPodAnnotations:
                description: Annotations of the pods to record in the status.
                items:
                  description: PersistentPodAnnotation names an annotation to remember.
                  properties:
                    key:
                      description: The annotation's key.
                      type: string
                  required:
                  - key
                  type: object
                type: array
              persistentPodStateRetentionPolicy:
                description: WhenScaled (the default) forgets the pods that a scale-in
                  removes. WhenDeleted keeps them while the workload exists.
                type: string
              preferredPersistentTopology:
                description: Labels in which it should.
                items:
                  description: PreferredTopologyTerm becomes a preferred node affinity.
                  properties:
                    preference:
                      description: The labels that should all be as before.
                      properties:
                        nodeTopologyKeys:
                          description: The labels' keys.
                          items:
                            type: string
                          type: array
                      required:
                      - nodeTopologyKeys
                      type: object
                    weight:
                      description: From 1 to 100.
                      format: int32
                      type: integer
                  required:
                  - preference
                  - weight
                  type: object
                type: array
              requiredPersistentTopology:
                description: Labels in which a pod's node must equal the earlier one.
                properties:
                  nodeTopologyKeys:
                    description: The labels' keys.
                    items:
                      type: string
                    type: array
                required:
                - nodeTopologyKeys
                type: object
              targetRef:
                description: The workload, whose pods keep their names when they are
                  recreated.
                properties:
                  apiVersion:
                    description: Its group and version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
            required:
            - targetRef
            type: object
          status:
            description: What is remembered.
            properties:
              observedGeneration:
                description: The generation that the records follow.
                format: int64
                type: integer
              podStates:
                additionalProperties:
                  description: PodState is how a pod was when it was last ready.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: The chosen annotations of the pod.
                      type: object
                    nodeName:
                      description: Its node.
                      type: string
                    nodeTopologyLabels:
                      additionalProperties:
                        type: string
                      description: The chosen labels of that node.
                      type: object
                  type: object
                description: The records, by the pod's name.
                type: object
            required:
            - observedGeneration
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
