apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: planned}
spec:
  tasks:
  - name: worker
    replicas: 8
    template:
      spec:
        containers: [{name: main, image: example.com/load:1, resources: {requests: {cpu: 1}}}]
