package podgroup

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	nodeinfov1alpha1 "fairlead.dev/fairlead/api/nodeinfo.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/advice"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/batch/hypernode"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

func (s *Scheduling) watchSettings() {
	s.advisor.GroupOf = func(pod *corev1.Pod) advice.Group {
		if known := s.groupOf(pod); known != nil {
			return known.advice
		}
		return advice.Group{}
	}
	configmap.Follow(s.cluster, configmap.Source[*settings.Settings]{
		Name: settings.ConfigMap, Key: settings.Key, Absent: settings.Shipped, Parse: settings.Parse,
		Apply: func(latest *settings.Settings) {
			s.latest.Store(latest)
			s.scheduler.Update(s.configure)
		},
	})
	kube.Watch[*nodeinfov1alpha1.Numatopology](s.cluster).OnChange(func(old, report *nodeinfov1alpha1.Numatopology) {
		heard := time.Now()
		s.scheduler.Update(func(state scheduler.State) {
			if err := s.advisor.SetLayout(kube.Either(old, report).Name, report, heard); err != nil {
				s.cluster.Warn(report, "InvalidNumatopology", err.Error())
			}
			state.Disturb()
		})
	})
}

// configure skips to the latest settings, so that a start translates everything once.
func (s *Scheduling) configure(state scheduler.State) {
	if latest := s.latest.Load(); latest != s.settings {
		policy := latest.Policy(state.Space)
		s.settings = latest
		s.advisor.Settings, s.advisor.Scoring, s.advisor.Space = latest, policy.Scoring, state.Space
		state.Configure(policy)
		s.scheduler.Tune(s.advisor.Tuning())
		s.refreshQueues(state, s.queues.List())
		s.retranslate(state)
		for key := range s.known {
			s.scheduler.Refeed(key)
			s.quotas.outdated[key.Namespace] = true
		}
	}
}

func (s *Scheduling) setTopology(state scheduler.State, tree hypernode.Tree) {
	state.SetTopology(tree.Domains)
	if s.advisor.Topology = nil; len(tree.Domains) > 0 {
		s.advisor.Topology = state.Nodes().NewTopology(tree.Domains, true)
	}
	s.tiers = tree.Tiers
	for key, known := range s.known {
		if known.advice.Bounded {
			s.setGang(state, key, known)
		}
	}
}
