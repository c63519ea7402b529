package handover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
)

// SurveyTakeover reads what a takeover would meet. It writes nothing.
func SurveyTakeover(ctx context.Context, options Options) (*Handover, error) {
	h, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	looks := []func(context.Context) error{h.findPrograms, h.findRegistrations, h.judgeInstallation}
	if h.resumed() {
		h.note(Differs, h.system.Title, "", "an earlier run judged its objects, and they are not read again")
		looks = append(looks, h.own(h.dialect.survey))
	} else {
		looks = append(looks, h.readObjects, h.own(h.dialect.survey), h.judgeObjects)
	}
	for _, look := range looks {
		if err := look(ctx); err != nil {
			return nil, err
		}
	}
	h.noteDefinitions()
	// Until its last CRD has moved, the upstream may have been at work again.
	h.record.Carried = h.record.Carried && isOurs(h.stored[h.system.Anchor])
	return h, nil
}

// resumed reports whether an earlier run has stopped the upstream's controllers. Nothing may convert
// their objects now, and their webhooks refuse new pods until a run ends. Karmada's servers stop last.
func (h *Handover) resumed() bool {
	anchor := h.stored[h.system.Anchor]
	return h.record.found && h.API != upstream.Karmada && (isOurs(anchor) || anchor.Annotations[upstream.HoldAnnotation] == upstream.TakingOver)
}

// judgeInstallation finds what would leave the API with two masters, or none.
func (h *Handover) judgeInstallation(ctx context.Context) error {
	controlled, active := false, false
	for _, p := range h.record.Programs {
		if p.Role == upstream.Extra {
			h.note(Differs, p.String(), "", "Fairlead has nothing in its place, so it is left running")
		} else if tool := p.keeper(); tool != "" && p.active {
			h.note(Differs, p.String(), "", tool+" may start it again, and Fairlead would then stop serving "+h.API+": suspend its sync first")
		}
		controlled, active = controlled || p.Role == upstream.Controller, active || p.active && p.Role != upstream.Extra
	}
	held, err := h.system.HeldLeases(ctx, h.cluster)
	if err != nil {
		return err
	}
	if len(held) > 0 && !controlled {
		advice := "stop it first"
		if h.host == nil {
			advice = "name the cluster that it runs in with --host-kubeconfig or --host-context, or stop it first"
		}
		h.note(Blocks, "Lease "+kube.KeyOf(held[0]).String(), "", h.system.Title+" holds it, and runs in no Deployment that could be found: "+advice)
	}
	if h.WithoutManager {
		return nil
	}
	report, alive := h.leader(ctx)
	if alive && (slices.Contains(report.Waiting, h.API) || slices.Contains(report.APIs, h.API)) {
		return nil
	}
	// With nothing running on either side, and no webhook to remove, there is no service to interrupt.
	if h.WithoutManager = !active && !alive && len(h.record.Registrations) == 0; !h.WithoutManager {
		h.note(Blocks, "Fairlead", "", fmt.Sprintf("no manager in the namespace %s is waiting to serve %s: start one with --takeover %[2]s, or give --without-manager", h.Namespace, h.API))
	}
	return nil
}

// TakeOver has Fairlead serve the API. The upstream's webhooks stay registered
// until Fairlead's are, so that nothing is admitted unchecked in between.
func (h *Handover) TakeOver(ctx context.Context) error {
	title := h.system.Title
	return h.run(ctx, []step{
		{"recording how " + title + " is installed", h.saveRecord},
		{"protecting the CRDs from pruning", h.protectDefinitions},
		{"stopping " + title + "'s controllers", func(ctx context.Context) error {
			// A manager does not see a daemon that has come back, nor a Deployment with other labels.
			stopped := !slices.ContainsFunc(h.record.Programs, func(r *running) bool { return r.active && r.Role == upstream.Controller })
			if report, _ := h.leader(ctx); stopped && h.record.Carried && slices.Contains(report.APIs, h.API) {
				return nil // an earlier run got further
			}
			if err := h.own(h.dialect.prepare)(ctx); err != nil {
				return err
			}
			if err := h.hold(ctx, upstream.TakingOver); err != nil {
				return err
			}
			if err := h.stop(ctx, upstream.Controller); err != nil {
				return err
			}
			return h.awaitRelease(ctx) // a manager that served the API must start anew to read its settings
		}},
		{"carrying the configuration over", h.carry},
		{"moving the CRDs and their conversion", h.adoptDefinitions},
		{"waiting for Fairlead to serve " + h.API, h.awaitService},
		{"removing " + title + "'s webhooks", func(ctx context.Context) error {
			if err := h.withdrawRegistrations(ctx); err != nil {
				return err
			}
			return h.stop(ctx, upstream.Server)
		}},
	})
}

// carry works only once, since the settings are Fairlead's to edit from then on.
func (h *Handover) carry(ctx context.Context) error {
	if h.record.Carried {
		return nil
	}
	if h.carried != "" {
		key := kube.Key{Namespace: h.Namespace, Name: upstream.CarriedConfigMap}
		if err := h.putData(ctx, key, map[string]string{h.API: h.carried}); err != nil {
			return err
		}
	}
	if err := h.own(h.dialect.takeOver)(ctx); err != nil {
		return err
	}
	h.record.Carried = true
	return h.saveRecord(ctx)
}

// putData sets some keys of a ConfigMap.
func (h *Handover) putData(ctx context.Context, key kube.Key, data map[string]string) error {
	if err := h.ensureNamespace(ctx, key.Namespace); err != nil {
		return err
	}
	return put(ctx, kube.ClientFor[*corev1.ConfigMap](h.cluster), key, func(stored *corev1.ConfigMap) {
		stored.Data = merged(stored.Data, data)
	})
}

func (h *Handover) ensureNamespace(ctx context.Context, name string) error {
	return kube.ClientFor[*corev1.Namespace](h.cluster).Ensure(ctx, kube.Key{Name: name}, func(*corev1.Namespace) (bool, error) { return false, nil })
}

func (h *Handover) awaitService(ctx context.Context) error {
	if h.WithoutManager {
		return nil
	}
	return h.await(ctx, func(ctx context.Context) error {
		switch report, _ := h.leader(ctx); {
		case report.Problem != "" && !slices.Contains(report.Warnings, report.Problem): // such a one is about another API
			return errors.New(report.Problem)
		case !slices.Contains(report.APIs, h.API):
			return fmt.Errorf("the manager does not serve it: %q", report.Warnings)
		}
		return nil
	})
}
