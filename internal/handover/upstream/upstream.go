// Package upstream recognises the systems whose APIs Fairlead serves, and tells
// whether one of them is at work in a cluster.
package upstream

import (
	"fmt"
	"path"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// The names of the APIs.
const (
	Kruise  = "kruise"
	Volcano = "volcano"
	Kueue   = "kueue"
	Karmada = "karmada"
)

// Role is what a program does for its system.
type Role int

// The roles.
const (
	// Controller acts on the API's objects, and so must never run beside Fairlead.
	Controller Role = iota
	// Server only answers the API server, and can run until Fairlead answers in its place.
	Server
	// Extra does something that Fairlead does not, and is left running.
	Extra
)

// Program is one of a system's executables. It is known by the last part of its
// image's name, which mirrors keep, or else by its ServiceAccount.
type Program struct {
	Image, Account string
	Role           Role
}

// System is one upstream.
type System struct {
	API, Title string
	// Domain ends the names of all its API groups.
	Domain string
	// Namespace is where it is usually installed.
	Namespace string
	// Anchor is the CRD that stands for all its others. Every controller may update objects of that kind.
	Anchor string
	// Selector matches its controllers' Deployments, as its manifests and its chart label them.
	Selector string
	Programs []Program
	// Leases, in Namespace, show controllers that run outside the cluster.
	Leases []string
}

// Systems are all upstreams.
var Systems = []System{
	{
		API: Kruise, Title: "OpenKruise", Domain: "kruise.io", Namespace: "kruise-system", Anchor: "clonesets.apps.kruise.io",
		Selector: "control-plane=controller-manager", Leases: []string{"kruise-manager"},
		Programs: []Program{{"kruise-manager", "kruise-manager", Controller}, {"kruise-daemon", "kruise-daemon", Controller}},
	},
	{
		API: Volcano, Title: "Volcano", Domain: "volcano.sh", Namespace: "volcano-system", Anchor: "podgroups.scheduling.volcano.sh",
		Selector: "app in (volcano-scheduler,volcano-controller)", Leases: []string{"volcano", "vc-controller-manager"},
		Programs: []Program{
			{"vc-scheduler", "volcano-scheduler", Controller}, {"vc-controller-manager", "volcano-controllers", Controller},
			{"vc-webhook-manager", "volcano-admission", Server},
			{"vc-agent", "volcano-agent", Extra}, {"vc-agent-scheduler", "volcano-agent-scheduler", Extra},
		},
	},
	{
		API: Kueue, Title: "Kueue", Domain: "kueue.x-k8s.io", Namespace: "kueue-system", Anchor: "workloads.kueue.x-k8s.io",
		Selector: "control-plane=controller-manager", Leases: []string{"c1f6bfd2.kueue.x-k8s.io"},
		Programs: []Program{{"kueue", "kueue-controller-manager", Controller}},
	},
	{
		API: Karmada, Title: "Karmada", Domain: "karmada.io", Namespace: "karmada-system", Anchor: "resourcebindings.work.karmada.io",
		Leases: []string{"karmada-controller-manager", "karmada-scheduler", "karmada-descheduler"},
		Programs: []Program{
			{Image: "karmada-controller-manager"}, {Image: "karmada-scheduler"}, {Image: "karmada-descheduler"},
			{Image: "karmada-webhook", Role: Server}, {Image: "karmada-aggregated-apiserver", Role: Server}, {Image: "karmada-metrics-adapter", Role: Server},
			{Image: "karmada-search", Role: Extra},
		},
	},
}

// Named returns the system that has an API.
func Named(api string) (System, error) {
	var names []string
	for _, s := range Systems {
		if s.API == api {
			return s, nil
		}
		names = append(names, s.API)
	}
	return System{}, fmt.Errorf("%q is not an API; the APIs are %s", api, strings.Join(names, ", "))
}

// Owns reports whether an API group, or a name that ends in one, is in the system's domain.
func (s System) Owns(name string) bool {
	return name == s.Domain || strings.HasSuffix(name, "."+s.Domain)
}

// Identify returns the program that a pod runs, and its container.
func (s System) Identify(pod *corev1.PodSpec) (Program, *corev1.Container) {
	for i, c := range pod.Containers {
		name, _, _ := strings.Cut(c.Image, "@")
		name, _, _ = strings.Cut(path.Base(name), ":")
		if at := slices.IndexFunc(s.Programs, func(p Program) bool { return p.Image == name }); at >= 0 {
			return s.Programs[at], &pod.Containers[i]
		}
	}
	for _, p := range s.Programs {
		if p.Account != "" && p.Account == pod.ServiceAccountName {
			return p, &pod.Containers[0]
		}
	}
	return Program{}, nil
}

func (s System) control() authorizationv1.ResourceAttributes {
	resource, group, _ := strings.Cut(s.Anchor, ".")
	return authorizationv1.ResourceAttributes{Verb: "update", Group: group, Resource: resource}
}

func (s System) lease(name string) kube.Key { return kube.Key{Namespace: s.Namespace, Name: name} }
