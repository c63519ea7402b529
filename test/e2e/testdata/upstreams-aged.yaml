# Nothing has written this since its kind was stored in an older version, so reading it needs conversion.
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: aged, uid: 7b0c3f52-6a1e-4d59-9c14-2f8e5d0a91b3, generation: 1, creationTimestamp: '2025-01-02T10:00:00Z'}
spec: {nodeLabels: {pool: old}}
