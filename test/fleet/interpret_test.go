package fleet

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

const interpretDivided = "placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Divided}}"

func interpretOverride(name, template, member, overriders string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: %s}, spec: {
resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %s}], overrideRules: [{targetCluster: {clusterNames: [%s]}, overriders: {%s}}]}}`+"\n---\n", name, template, member, overriders)
}

func interpretAwaitImage(m *harness.Member, name, image string) {
	m.T.Helper()
	harness.Await(m.Env, name, "to run "+image+" in "+m.Name, func(d *appsv1.Deployment) bool { return d.Spec.Template.Spec.Containers[0].Image == image })
}

func TestOverridesChangeOneClusterAndFailAlone(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	one, two := f.Members[0], f.Members[1]
	propRefused(t, f.Apply(interpretOverride("out", "web", "member1", "plaintext: [{operator: replace, path: /metadata/namespace, value: kube-system}]")), "plaintext[0].path: Forbidden")
	f.MustApply(interpretOverride("mirror", "web", "member1", "imageOverrider: [{component: Registry, operator: add, value: mirror.example.com}]") +
		interpretOverride("out", "odd", "member1", "plaintext: [{operator: replace, path: /metadata, value: {name: odd, namespace: default}}]") +
		propDeployment("web", 1, "") + propDeployment("odd", 1, "") + propPolicy("p", propDeployments, propTo("member1, member2")))
	interpretAwaitImage(one, "web", "mirror.example.com/app")
	interpretAwaitImage(two, "web", "app")
	interpretAwaitImage(two, "odd", "app")
	propAwaitEvent(f, "Deployment/web: a copy is changed by the override policies mirror")
	propAwaitApplied(f, "odd-deployment", "OverridePolicy out: spec.overrideRules[0].overriders: an override cannot change")

	f.MustApply(interpretOverride("out", "odd", "member1", "imageOverrider: [{component: Tag, operator: replace, value: mended}]"))
	interpretAwaitImage(one, "odd", "app:mended")
	f.Must(harness.Delete[*policy.OverridePolicy](f.Env, "mirror"))
	interpretAwaitImage(one, "web", "app")
}

func TestInterpretCopiesOnlyTheNodePortsThatTheUserChose(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	m := f.Members[0]
	f.MustApply("{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, ports: [{name: any, port: 80}, {name: chosen, port: 81, nodePort: 30007}]}}")
	allocated := harness.Get[*corev1.Service](f.Env, "s").Spec.Ports[0].NodePort
	harness.Await(m.Env, m.Namespace, "to exist", func(*corev1.Namespace) bool { return true })
	m.MustApply(fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: squatter}, spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}}", allocated))
	f.MustApply(propPolicy("p", "{apiVersion: v1, kind: Service}", propTo("member1")))
	before := harness.Await(m.Env, "s", "to keep the chosen port", func(s *corev1.Service) bool { return s.Spec.Ports[1].NodePort == 30007 })

	harness.Annotate[*corev1.Service](f.Env, "s", "edited", "yes")
	after := harness.Await(m.Env, "s", "to follow an edit", func(s *corev1.Service) bool { return s.Annotations["edited"] != "" })
	if after.Spec.Ports[0].NodePort != before.Spec.Ports[0].NodePort || after.Spec.ClusterIP != before.Spec.ClusterIP {
		t.Errorf("the member's own allocations changed from %v to %v", before.Spec, after.Spec)
	}
}

func TestInterpretStatusesThatToolsRead(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: sum}, spec: {parallelism: 2, completions: 3,
  template: {metadata: {annotations: {sandbox.fairlead.dev/run-for: 10ms}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
` + propPolicy("p", "{apiVersion: apps/v1, kind: StatefulSet}, {apiVersion: batch/v1, kind: Job}", interpretDivided))
	harness.Await(f.Env, "db", "to read as rolled out", func(s *appsv1.StatefulSet) bool {
		status := s.Status
		return status.ObservedGeneration == s.Generation && status.ReadyReplicas == 2 && status.UpdatedReplicas == 2 &&
			status.UpdateRevision != "" && status.CurrentRevision == status.UpdateRevision
	})
	if job := harness.Await(f.Env, "sum", "to complete", func(j *batchv1.Job) bool { return j.Status.CompletionTime != nil }); job.Status.Succeeded != 3 {
		t.Errorf("%d pods succeeded, not 3", job.Status.Succeeded)
	}
}

func interpretDefine(e *harness.Env, group, version, kind string) {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[3]ss.%[1]s},
spec: {group: %[1]s, scope: Namespaced, names: {kind: %[4]s, plural: %[3]ss}, versions: [{name: %[2]s, served: true, storage: true,
  subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, group, version, strings.ToLower(kind), kind))
}

func TestInterpretByScripts(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	kind := schema.GroupVersionKind{Group: f.Namespace + ".example.com", Version: "v1", Kind: "Herd"}
	for _, e := range []*harness.Env{f.Env, f.Members[0].Env, f.Members[1].Env} {
		interpretDefine(e, kind.Group, kind.Version, kind.Kind)
	}
	customize := func(scripts string) error {
		return f.Apply(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: $NS},
spec: {target: {apiVersion: $NS.example.com/v1, kind: Herd}, customizations: {` + scripts + `}}}`)
	}
	propRefused(t, customize(`retention: {luaScript: "\n\nfunction Retain( end"}`), "spec.customizations.retention.luaScript: Invalid value: script line:3")
	propRefused(t, customize(`retention: {luaScript: "function Keep() end"}`), "must define the function Retain")
	propRefused(t, f.Apply(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterWebhookConfiguration, metadata: {name: $NS},
webhooks: [{name: a.example.com, clientConfig: {}, interpreterContextVersions: [v1alpha1]}]}`), "webhooks[0].clientConfig: Required value")
	f.Must(customize(`replicaResource: {luaScript: "function GetReplicas(o) return o.spec.size end"},
replicaRevision: {luaScript: "function ReviseReplica(o, n) if o.spec.greedy then string.rep('x', 2^31) end o.spec.size = n return o end"},
healthInterpretation: {luaScript: "function InterpretHealth(o) return o.status ~= nil and o.status.up == o.spec.size end"},
statusAggregation: {luaScript: "function AggregateStatus(o, items) o.status = {up = 0} for _, i in ipairs(items or {}) do o.status.up = o.status.up + (i.status and i.status.up or 0) end return o end"}`))
	f.Eventually("the kind to be served", func() error {
		return f.Apply(`{apiVersion: $NS.example.com/v1, kind: Herd, metadata: {name: greedy}, spec: {size: 4, greedy: true}}
---
{apiVersion: $NS.example.com/v1, kind: Herd, metadata: {name: tame}, spec: {size: 4}}
---
` + propPolicy("p", "{apiVersion: $NS.example.com/v1, kind: Herd}", interpretDivided))
	})

	await := func(e *harness.Env, path workload.Path, want int64) (herd *kube.Unstructured) {
		e.Eventually(fmt.Sprint(path, " to be ", want), func() (err error) {
			if herd, err = kube.ClientOf(e.Cluster, kube.ResourceOf(kind)).Fetch(e.Ctx, e.Namespace, "tame"); err == nil && path.Get(herd.Object) != want {
				err = fmt.Errorf("it is %v", path.Get(herd.Object))
			}
			return err
		})
		return herd
	}
	for _, m := range f.Members[:2] {
		herd := await(m.Env, "spec.size", 2)
		herd.Object["status"] = workload.Object{"up": int64(2)}
		_, err := kube.ClientOf(m.Cluster, kube.ResourceOf(kind)).UpdateStatus(m.Ctx, herd)
		m.Must(err)
	}
	await(f.Env, "status.up", 4)
	harness.Await(f.Env, "tame-herd", "to be healthy", func(b *work.ResourceBinding) bool {
		return len(b.Status.AggregatedStatus) == 2 && b.Status.AggregatedStatus[0].Health == "Healthy"
	})
	propAwaitApplied(f, "greedy-herd", "it needed more than 256 MiB of memory")
}

func TestAnImportNamesItsService(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply("{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, metadata: {name: db}, spec: {type: ClusterSetIP, ports: [{port: 80}]}}")
	propAwaitEvent(f, "ServiceImport/db: it is reached through the Service derived-db")
}

func TestServicesCrossClusters(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	exporter, importer := f.Members[0], f.Members[1]
	interpretDefine(exporter.Env, multicluster.GroupName, "v1alpha1", "ServiceExport")
	interpretDefine(importer.Env, multicluster.GroupName, "v1alpha1", "ServiceImport")
	const version = "apiVersion: multicluster.x-k8s.io/v1alpha1"
	propRefused(t, f.Apply("{"+version+", kind: ServiceImport, metadata: {name: db}, spec: {type: ClusterSetIP, ports: [{port: 0}]}}"), "spec.ports[0].port")
	f.MustApply("{" + version + ", kind: ServiceExport, metadata: {name: db}}\n---\n" +
		"{" + version + ", kind: ServiceImport, metadata: {name: db}, spec: {type: ClusterSetIP, ports: [{port: 80}]}}\n---\n" +
		propPolicy("export", "{"+version+", kind: ServiceExport}", propTo("member1")) + propPolicy("import", "{"+version+", kind: ServiceImport}", propTo("member2")))
	harness.Await(exporter.Env, f.Namespace, "to exist", func(*corev1.Namespace) bool { return true })
	const imported = "imported-member1-db-a"
	for _, address := range []string{"192.0.2.1", "192.0.2.2"} {
		exporter.MustApply(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: db-a, labels: {kubernetes.io/service-name: db}},
addressType: IPv4, ports: [{port: 8080}], endpoints: [{addresses: [` + address + `], nodeName: there}]}`)
		harness.Await(importer.Env, imported, "to lead to "+address, func(s *discoveryv1.EndpointSlice) bool {
			return s.Labels[discoveryv1.LabelServiceName] == "derived-db" && s.Endpoints[0].Addresses[0] == address && s.Endpoints[0].NodeName == nil
		})
	}
	harness.Await(importer.Env, "derived-db", "to have its port", func(s *corev1.Service) bool { return s.Spec.Ports[0].Port == 80 })
	harness.Await(f.Env, "db", "to name its exporter", func(i *multicluster.ServiceImport) bool { return fmt.Sprint(i.Status.Clusters) == "[{member1}]" })

	f.Must(harness.Delete[*multicluster.ServiceExport](f.Env, "db"))
	harness.AwaitGone[*discoveryv1.EndpointSlice](importer.Env, imported)
	f.Must(harness.Delete[*multicluster.ServiceImport](f.Env, "db"))
	harness.AwaitGone[*corev1.Service](importer.Env, "derived-db")
}
