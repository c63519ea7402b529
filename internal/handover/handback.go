package handover

import (
	"context"
	"errors"
	"fmt"

	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
)

// SurveyHandback reads what a handback would meet. It writes nothing.
func SurveyHandback(ctx context.Context, options Options) (*Handover, error) {
	if options.API == upstream.Karmada {
		return nil, errors.New("a hub cannot be handed back")
	}
	h, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	anchor := h.stored[h.system.Anchor]
	if !isOurs(anchor) && !h.record.found && anchor.Annotations[upstream.HoldAnnotation] == "" {
		return nil, fmt.Errorf("the CRD %s is not Fairlead's, so there is nothing to hand back", anchor.Name)
	}
	if err := h.findPrograms(ctx); err != nil {
		return nil, err
	}
	if !h.restartable() && (isOurs(anchor) || h.record.found) {
		h.note(Differs, h.system.Title, "", "no takeover left it installed, so nothing serves "+h.API+" until you install it")
	}
	for _, r := range h.record.Programs {
		if h.restartable() && r.Kind == deploymentKind && r.Role != upstream.Extra && r.Replicas == 0 {
			h.note(Differs, r.String(), "spec.replicas", "it had none at the takeover, and gets one")
		}
	}
	if err := h.noteUnanswered(ctx); err != nil {
		return nil, err
	}
	if err := h.own(h.dialect.surveyBack)(ctx); err != nil {
		return nil, err
	}
	if h.returning() {
		return h, nil // an earlier run got further, and the upstream may not be able to convert yet
	}
	if err := h.readObjects(ctx); err != nil {
		return nil, err
	}
	for name, objects := range h.objects {
		if theirs, recorded := h.record.Definitions[name]; recorded {
			if err := h.judgeSchema(&theirs, objects, h.system.Title); err != nil {
				return nil, err
			}
		}
	}
	h.noteUses(h.dialect.losses)
	return h, nil
}

// restartable reports whether the upstream's programs are still there to be started.
func (h *Handover) restartable() bool { return h.record.found && len(h.record.Programs) > 0 }

// HandBack has the upstream serve the API. Its webhooks are registered before
// Fairlead's go, so that nothing is admitted unchecked in between.
func (h *Handover) HandBack(ctx context.Context) error {
	title := h.system.Title
	return h.run(ctx, []step{
		{"registering " + title + "'s webhooks", h.restoreRegistrations},
		{"waiting for Fairlead to let go of " + h.API, func(ctx context.Context) error {
			if err := h.hold(ctx, upstream.HandedBack); err != nil {
				return err
			}
			return h.awaitRelease(ctx)
		}},
		{"putting what Fairlead wrote in " + title + "'s terms", func(ctx context.Context) error {
			if h.returning() {
				return nil // that was done, and the upstream may be at work
			}
			return h.own(h.dialect.handBack)(ctx)
		}},
		{"moving the CRDs and their conversion", h.restoreDefinitions},
		{"starting " + title, func(ctx context.Context) error {
			if err := h.start(ctx); err != nil {
				return err
			}
			return h.restoreRegistrations(ctx) // a manager takes an APIService back while it serves it, and then deletes it
		}},
		{"releasing Fairlead's finalizers", h.releaseFinalizers},
		{"removing the record of the takeover", h.forget},
	})
}

// releaseFinalizers keeps trying, since the upstream's webhooks may answer a moment later than its pods are ready.
func (h *Handover) releaseFinalizers(ctx context.Context) error {
	return h.await(ctx, func(ctx context.Context) error {
		return kube.Each(ctx, h.dialect.held, h.site.DropOwnFinalizers)
	})
}
