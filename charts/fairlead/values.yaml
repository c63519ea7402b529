# The APIs to serve, from kruise, volcano and kueue. Each brings its own CRDs and rights.
apis: [kruise, volcano, kueue]

# Those of them that are still their upstreams'. The chart leaves their CRDs alone, and the manager waits for `fairlead takeover`.
# While kruise is among them, the agent is left out.
takeover: []

image:
  # Where you pushed the release's image. The default suits one that was loaded onto the nodes.
  repository: localhost/fairlead
  # The default is the chart's appVersion.
  tag: ""
  # sha256:..., which outranks the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

crds:
  # Off if you apply `fairlead manifests --crds` yourself. They are never deleted with the release.
  install: true

manager:
  replicas: 2
  logLevel: info
  # Further flags of `fairlead manager`.
  extraArgs: []
  env: []
  # Memory grows with the cluster, so there is no limit.
  resources:
    requests: {cpu: 200m, memory: 256Mi}
  priorityClassName: system-cluster-critical
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podLabels: {}
  podAnnotations: {}
  # For the kubeconfig files of MultiKueue, for example.
  volumes: []
  volumeMounts: []

kruise:
  # OpenKruise's feature gates, as Name: true.
  gates: {}

kueue:
  # A Kueue Configuration, with its apiVersion and kind.
  config: {}

certificates:
  # self: the manager issues and rotates them. cert-manager: the chart asks cert-manager.
  source: self
  # With cert-manager, an issuer that fills in ca.crt, as {kind, name}. The default is a private authority.
  issuerRef: {}

rbac:
  # Adds Fairlead's namespaced kinds to Kubernetes' roles view, edit and admin.
  aggregate: true
  # Who may use `fairlead explain`, each within their own rights.
  askers:
    - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
  # Further rules for the manager, such as reading your own kinds of workload.
  extraRules: []

monitoring:
  # A PodMonitor and the alerts. They need the Prometheus operator's CRDs.
  prometheus: false
  # The dashboard, in a ConfigMap labelled grafana_dashboard.
  grafana: false
  # Further labels on these, by which your Prometheus or Grafana selects them.
  labels: {}
  # Where the alerts' links lead: your copy of the runbooks.
  runbooks: docs/runbooks.md

# The node daemon of OpenKruise's API: image pulls, container restarts and probes.
agent:
  enabled: false
  runtimeSocket: /run/containerd/containerd.sock
  # The group that may use the socket.
  runtimeGroup: 0
  # Off if the namespace kruise-daemon-config is there already.
  createSecretsNamespace: true
  extraArgs: []
  resources:
    requests: {cpu: 10m, memory: 48Mi}
  priorityClassName: system-node-critical
  nodeSelector: {}
  tolerations: [{operator: Exists}]
  volumes: []
  volumeMounts: []

# The agent of a member that joined a fleet with `fairlead join NAME --pull`.
pull:
  # That NAME, which turns it on.
  cluster: ""
  replicas: 2
  extraArgs: []
  resources:
    requests: {cpu: 50m, memory: 128Mi}

# A fleet's hub, in place of all the above: etcd, an API server, and a manager that serves Karmada's API.
hub:
  enabled: false
  # The URL by which people and pull agents reach the API server. The default works within this cluster.
  endpoint: ""
  # Lets policies propagate roles and role bindings.
  propagateRBAC: false
  service:
    type: ClusterIP
    annotations: {}
  apiServer:
    image: localhost/kube-apiserver:v1.34.3
    replicas: 2
    # The addresses that the hub gives to Services.
    serviceRange: 10.96.0.0/12
    extraArgs: []
    resources:
      requests: {cpu: 250m, memory: 1Gi}
  controllerManager:
    image: localhost/kube-controller-manager:v1.34.3
    resources:
      requests: {cpu: 50m, memory: 128Mi}
  etcd:
    image: localhost/etcd:3.6.4-0
    # These three cannot be changed later.
    replicas: 3
    storage: 20Gi
    storageClassName: ""
    extraArgs: []
    resources:
      requests: {cpu: 100m, memory: 256Mi}
  # Renders what goes into the hub's own API server, in place of its pods. They apply it when they start.
  contents: false

# Renders no pods: only the accounts and rights, for a manager that runs outside with --standalone.
standalone: false
