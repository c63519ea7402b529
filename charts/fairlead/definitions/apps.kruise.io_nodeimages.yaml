---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodeimages.apps.kruise.io
spec:
  group: apps.kruise.io
  names:
    kind: NodeImage
    listKind: NodeImageList
    plural: nodeimages
    singular: nodeimage
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: DESIRED
      type: integer
    - jsonPath: .status.pulling
      name: PULLING
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeImage lists the images that the node of the same name should
          pull.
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
            description: What to pull.
            properties:
              images:
                additionalProperties:
                  description: ImageSpec lists the wanted tags of one image.
                  properties:
                    pullSecrets:
                      description: Secrets that hold the registry's credentials.
                      items:
                        description: ReferenceObject names a Secret.
                        properties:
                          name:
                            description: The Secret's name.
                            type: string
                          namespace:
                            description: The Secret's namespace.
                            type: string
                        type: object
                      type: array
                    sandboxConfig:
                      description: What the container runtime is told with the pull.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: The annotations of the pull's sandbox.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: The labels of the pull's sandbox.
                          type: object
                      type: object
                    tags:
                      description: The tags and digests to pull.
                      items:
                        description: ImageTagSpec asks for one pull.
                        properties:
                          createdAt:
                            description: When the pull was asked for.
                            format: date-time
                            type: string
                          imagePullPolicy:
                            description: IfNotPresent (the default) or Always.
                            type: string
                          ownerReferences:
                            description: The jobs that wait for the pull. The entry
                              goes with the last of them.
                            items:
                              description: ObjectReference contains enough information
                                to let you inspect or modify the referred object.
                              properties:
                                apiVersion:
                                  description: API version of the referent.
                                  type: string
                                fieldPath:
                                  description: |-
                                    If referring to a piece of an object instead of an entire object, this string
                                    should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                    For example, if the object reference is to a container within a pod, this would take on a value like:
                                    "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                    the event) or if no container name is specified "spec.containers[2]" (container with
                                    index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                    referencing a part of an object.
                                  type: string
                                kind:
                                  description: |-
                                    Kind of the referent.
                                    More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                  type: string
                                name:
                                  description: |-
                                    Name of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                namespace:
                                  description: |-
                                    Namespace of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                  type: string
                                resourceVersion:
                                  description: |-
                                    Specific resourceVersion to which this reference is made, if any.
                                    More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                  type: string
                                uid:
                                  description: |-
                                    UID of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                          pullPolicy:
                            description: How hard the node tries, and how long the
                              entry stays.
                            properties:
                              activeDeadlineSeconds:
                                description: How long all attempts together may take.
                                format: int64
                                type: integer
                              backoffLimit:
                                description: How often a failed attempt is repeated.
                                  The default is 3.
                                format: int32
                                type: integer
                              timeoutSeconds:
                                description: How long one attempt may take. The default
                                  is 600.
                                format: int32
                                type: integer
                              ttlSecondsAfterFinished:
                                description: How long after the pull has ended the
                                  entry is removed. The image stays.
                                format: int32
                                type: integer
                            type: object
                          tag:
                            description: A tag or a digest.
                            type: string
                          version:
                            description: Changing it asks for another pull.
                            format: int64
                            type: integer
                        required:
                        - tag
                        type: object
                      type: array
                  required:
                  - tags
                  type: object
                description: The images, by their name without a tag.
                type: object
            type: object
          status:
            description: How far the pulls are.
            properties:
              desired:
                description: Tags that are asked for.
                format: int32
                type: integer
              failed:
                description: Those that it gave up on.
                format: int32
                type: integer
              firstSyncStatus:
                description: Stored, and neither read nor written.
                properties:
                  message:
                    description: Why it failed.
                    type: string
                  status:
                    description: Succeeded or Failed.
                    type: string
                  syncAt:
                    description: When the node first answered.
                    format: date-time
                    type: string
                type: object
              imageStatuses:
                additionalProperties:
                  description: ImageStatus lists the pulls of one image.
                  properties:
                    tags:
                      description: One for each tag.
                      items:
                        description: ImageTagStatus tells of one pull.
                        properties:
                          completionTime:
                            description: When the last attempt ended.
                            format: date-time
                            type: string
                          imageID:
                            description: What the container runtime calls the image.
                            type: string
                          message:
                            description: Why the latest attempt failed.
                            type: string
                          phase:
                            description: One of Waiting, Pulling, Succeeded and Failed.
                            type: string
                          progress:
                            description: The percentage that is known to be done.
                            format: int32
                            type: integer
                          startTime:
                            description: When the first attempt began.
                            format: date-time
                            type: string
                          tag:
                            description: The tag or digest.
                            type: string
                          version:
                            description: The version in the spec that this answers.
                            format: int64
                            type: integer
                        required:
                        - phase
                        - tag
                        type: object
                      type: array
                  required:
                  - tags
                  type: object
                description: Each pull, by the image's name without a tag.
                type: object
              pulling:
                description: Those that it is pulling.
                format: int32
                type: integer
              succeeded:
                description: Those that the node has.
                format: int32
                type: integer
              waiting:
                description: Those that wait for their turn.
                format: int32
                type: integer
            required:
            - desired
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.desired
      name: DESIRED
      type: integer
    - jsonPath: .status.pulling
      name: PULLING
      type: integer
    - jsonPath: .status.succeeded
      name: SUCCEED
      type: integer
    - jsonPath: .status.failed
      name: FAILED
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: NodeImage lists the images that the node of the same name should
          pull.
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
            description: What to pull.
            properties:
              images:
                additionalProperties:
                  description: ImageSpec lists the wanted tags of one image.
                  properties:
                    pullSecrets:
                      description: Secrets that hold the registry's credentials.
                      items:
                        description: ReferenceObject names a Secret.
                        properties:
                          mode:
                            description: '"batch" if the Secret is a copy that was
                              made for pull jobs.'
                            type: string
                          name:
                            description: The Secret's name.
                            type: string
                          namespace:
                            description: The Secret's namespace.
                            type: string
                        type: object
                      type: array
                    sandboxConfig:
                      description: What the container runtime is told with the pull.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: The annotations of the pull's sandbox.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: The labels of the pull's sandbox.
                          type: object
                      type: object
                    tags:
                      description: The tags and digests to pull.
                      items:
                        description: ImageTagSpec asks for one pull.
                        properties:
                          createdAt:
                            description: When the pull was asked for.
                            format: date-time
                            type: string
                          imagePullPolicy:
                            description: IfNotPresent (the default) or Always.
                            type: string
                          ownerReferences:
                            description: The jobs that wait for the pull. The entry
                              goes with the last of them.
                            items:
                              description: ObjectReference contains enough information
                                to let you inspect or modify the referred object.
                              properties:
                                apiVersion:
                                  description: API version of the referent.
                                  type: string
                                fieldPath:
                                  description: |-
                                    If referring to a piece of an object instead of an entire object, this string
                                    should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                    For example, if the object reference is to a container within a pod, this would take on a value like:
                                    "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                    the event) or if no container name is specified "spec.containers[2]" (container with
                                    index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                    referencing a part of an object.
                                  type: string
                                kind:
                                  description: |-
                                    Kind of the referent.
                                    More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                  type: string
                                name:
                                  description: |-
                                    Name of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                namespace:
                                  description: |-
                                    Namespace of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                  type: string
                                resourceVersion:
                                  description: |-
                                    Specific resourceVersion to which this reference is made, if any.
                                    More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                  type: string
                                uid:
                                  description: |-
                                    UID of the referent.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                          pullPolicy:
                            description: How hard the node tries, and how long the
                              entry stays.
                            properties:
                              activeDeadlineSeconds:
                                description: How long all attempts together may take.
                                format: int64
                                type: integer
                              backoffLimit:
                                description: How often a failed attempt is repeated.
                                  The default is 3.
                                format: int32
                                type: integer
                              timeoutSeconds:
                                description: How long one attempt may take. The default
                                  is 600.
                                format: int32
                                type: integer
                              ttlSecondsAfterFinished:
                                description: How long after the pull has ended the
                                  entry is removed. The image stays.
                                format: int32
                                type: integer
                            type: object
                          tag:
                            description: A tag or a digest.
                            type: string
                          version:
                            description: Changing it asks for another pull.
                            format: int64
                            type: integer
                        required:
                        - tag
                        type: object
                      type: array
                  required:
                  - tags
                  type: object
                description: The images, by their name without a tag.
                type: object
            type: object
          status:
            description: How far the pulls are.
            properties:
              desired:
                description: Tags that are asked for.
                format: int32
                type: integer
              failed:
                description: Those that it gave up on.
                format: int32
                type: integer
              firstSyncStatus:
                description: Stored, and neither read nor written.
                properties:
                  message:
                    description: Why it failed.
                    type: string
                  status:
                    description: Succeeded or Failed.
                    type: string
                  syncAt:
                    description: When the node first answered.
                    format: date-time
                    type: string
                type: object
              imageStatuses:
                additionalProperties:
                  description: ImageStatus lists the pulls of one image.
                  properties:
                    tags:
                      description: One for each tag.
                      items:
                        description: ImageTagStatus tells of one pull.
                        properties:
                          completionTime:
                            description: When the last attempt ended.
                            format: date-time
                            type: string
                          imageID:
                            description: What the container runtime calls the image.
                            type: string
                          message:
                            description: Why the latest attempt failed.
                            type: string
                          phase:
                            description: One of Waiting, Pulling, Succeeded and Failed.
                            type: string
                          progress:
                            description: The percentage that is known to be done.
                            format: int32
                            type: integer
                          startTime:
                            description: When the first attempt began.
                            format: date-time
                            type: string
                          tag:
                            description: The tag or digest.
                            type: string
                          version:
                            description: The version in the spec that this answers.
                            format: int64
                            type: integer
                        required:
                        - phase
                        - tag
                        type: object
                      type: array
                  required:
                  - tags
                  type: object
                description: Each pull, by the image's name without a tag.
                type: object
              pulling:
                description: Those that it is pulling.
                format: int32
                type: integer
              succeeded:
                description: Those that the node has.
                format: int32
                type: integer
              waiting:
                description: Those that wait for their turn.
                format: int32
                type: integer
            required:
            - desired
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
