---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: commands.bus.volcano.sh
spec:
  group: bus.volcano.sh
  names:
    kind: Command
    listKind: CommandList
    plural: commands
    singular: command
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Command asks for one action on a Job or a Queue. Fairlead deletes the Command
          and carries it out at most once. Its author must be allowed to update the target.
        properties:
          action:
            description: |-
              What to do. For a Job: AbortJob (suspend), ResumeJob, RestartJob, CompleteJob,
              TerminateJob or SyncJob. For a Queue: OpenQueue, CloseQueue or SyncQueue.
            type: string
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
          message:
            description: Why the action is wanted, for people to read.
            type: string
          metadata:
            type: object
          reason:
            description: Why the action is wanted, as one CamelCase word.
            type: string
          target:
            description: The Queue, or the Job in the Command's own namespace, to
              act on.
            properties:
              apiVersion:
                description: API version of the referent.
                type: string
              blockOwnerDeletion:
                description: |-
                  If true, AND if the owner has the "foregroundDeletion" finalizer, then
                  the owner cannot be deleted from the key-value store until this
                  reference is removed.
                  See https://kubernetes.io/docs/concepts/architecture/garbage-collection/#foreground-deletion
                  for how the garbage collector interacts with this field and enforces the foreground deletion.
                  Defaults to false.
                  To set this field, a user needs "delete" permission of the owner,
                  otherwise 422 (Unprocessable Entity) will be returned.
                type: boolean
              controller:
                description: If true, this reference points to the managing controller.
                type: boolean
              kind:
                description: |-
                  Kind of the referent.
                  More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                type: string
              name:
                description: |-
                  Name of the referent.
                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names#names
                type: string
              uid:
                description: |-
                  UID of the referent.
                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names#uids
                type: string
            required:
            - apiVersion
            - kind
            - name
            - uid
            type: object
            x-kubernetes-map-type: atomic
        type: object
    served: true
    storage: true
