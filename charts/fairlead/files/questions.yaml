# Admission checks what this schema leaves open.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: questions.fairlead.dev
spec:
  group: fairlead.dev
  scope: Cluster
  names: {kind: Question, listKind: QuestionList, plural: questions, singular: question}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          description: A question to Fairlead's manager. It is created as a dry run, and comes back with its reply.
          properties:
            spec: {type: object, description: What is asked., x-kubernetes-preserve-unknown-fields: true}
            reply: {type: object, description: What the manager says., x-kubernetes-preserve-unknown-fields: true}
