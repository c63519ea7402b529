package plugins

import (
	"cmp"
	"flag"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// svc lets a Job's pods find each other by name.
func svc(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	publishNotReady := flags.Bool("publish-not-ready-addresses", false, "")
	noPolicy := flags.Bool("disable-network-policy", false, "")
	const suffix = "-svc"
	hostList := corev1.LocalObjectReference{Name: job.Name + suffix}
	return plugin{
		check: func() error { return requireLabel(job, suffix) },
		decorate: func(m member) {
			m.Spec.Hostname, m.Spec.Subdomain = cmp.Or(m.Spec.Hostname, m.Name), cmp.Or(m.Spec.Subdomain, job.Name)
			m.mount(corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: hostList}},
				corev1.VolumeMount{Name: hostList.Name, MountPath: "/etc/volcano"})
			for i := range job.Spec.Tasks {
				_, hosts, count := hostKeys(job.Spec.Tasks[i].Name)
				for _, key := range []string{hosts, count} {
					from := &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: hostList, Key: key}}
					for c := range m.all() {
						c.Env = append(c.Env, corev1.EnvVar{Name: key, ValueFrom: from})
					}
				}
			}
		},
		declare: func(o *objects) {
			o.services = append(o.services, &corev1.Service{
				ObjectMeta: Owned(job, job.Name),
				Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: podsOf(job), PublishNotReadyAddresses: *publishNotReady},
			})
			o.configMaps = append(o.configMaps, &corev1.ConfigMap{ObjectMeta: Owned(job, hostList.Name), Data: hostFiles(job)})
			if *noPolicy {
				return
			}
			peers := metav1.LabelSelector{MatchLabels: podsOf(job)}
			o.policies = append(o.policies, &networkingv1.NetworkPolicy{
				ObjectMeta: Owned(job, job.Name),
				Spec: networkingv1.NetworkPolicySpec{
					PodSelector: peers,
					PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
					Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: &peers}}}},
				},
			})
		},
	}
}

func podsOf(job *batchv1alpha1.Job) map[string]string {
	return map[string]string{batchv1alpha1.JobNameKey: job.Name, batchv1alpha1.JobNamespaceLabel: job.Namespace}
}

func hostKeys(task string) (file, hosts, count string) {
	task = strings.ReplaceAll(task, "-", "_")
	variable := "VC_" + strings.ToUpper(task)
	return task + ".host", variable + "_HOSTS", variable + "_NUM"
}

func hostFiles(job *batchv1alpha1.Job) map[string]string {
	files := map[string]string{}
	for i := range job.Spec.Tasks {
		name := job.Spec.Tasks[i].Name
		file, list, count := hostKeys(name)
		hosts := hostsOf(job, name)
		files[file], files[list], files[count] = strings.Join(hosts, "\n"), strings.Join(hosts, ","), strconv.Itoa(len(hosts))
	}
	return files
}
