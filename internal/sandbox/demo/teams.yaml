# Three teams share the cluster. Vision asks for 48 GPUs and may hold 32, so one
# of its jobs has to wait for the other.
apiVersion: v1
kind: Namespace
metadata:
  name: demo
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: vision
spec:
  weight: 2
  capability: {nvidia.com/gpu: 32}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: speech
spec:
  weight: 1
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: analytics
spec:
  weight: 1
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: pretrain
spec:
  schedulerName: volcano
  queue: vision
  minAvailable: 4
  tasks:
    - name: worker
      replicas: 4
      template:
        metadata:
          annotations: {sandbox.fairlead.dev/run-for: 7s}
        spec:
          restartPolicy: Never
          containers:
            - name: worker
              image: example.com/pretrain:1
              resources:
                requests: {cpu: 32, memory: 256Gi}
                limits: {nvidia.com/gpu: 8}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: transcribe
spec:
  schedulerName: volcano
  queue: speech
  minAvailable: 5
  tasks:
    - name: server
      replicas: 1
      template:
        metadata:
          annotations: {sandbox.fairlead.dev/run-for: 5s}
        spec:
          restartPolicy: Never
          containers:
            - name: server
              image: example.com/transcribe:1
              resources:
                requests: {cpu: 8, memory: 32Gi}
    - name: worker
      replicas: 4
      template:
        metadata:
          annotations: {sandbox.fairlead.dev/run-for: 5s}
        spec:
          restartPolicy: Never
          containers:
            - name: worker
              image: example.com/transcribe:1
              resources:
                requests: {cpu: 16, memory: 64Gi}
                limits: {nvidia.com/gpu: 4}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: nightly-report
spec:
  schedulerName: volcano
  queue: analytics
  minAvailable: 12
  tasks:
    - name: shard
      replicas: 12
      template:
        metadata:
          annotations: {sandbox.fairlead.dev/run-for: 3s}
        spec:
          restartPolicy: Never
          containers:
            - name: shard
              image: example.com/report:1
              resources:
                requests: {cpu: 4, memory: 16Gi}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: finetune
spec:
  schedulerName: volcano
  queue: vision
  minAvailable: 2
  tasks:
    - name: worker
      replicas: 2
      template:
        metadata:
          annotations: {sandbox.fairlead.dev/run-for: 3s}
        spec:
          restartPolicy: Never
          containers:
            - name: worker
              image: example.com/finetune:1
              resources:
                requests: {cpu: 32, memory: 256Gi}
                limits: {nvidia.com/gpu: 8}
