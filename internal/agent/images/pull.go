package images

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/distribution/reference"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/nodeimage"
)

// pull is all attempts at one version of an entry.
type pull struct {
	image   nodeimage.Image
	always  bool
	policy  v1beta1.ImageTagPullPolicy
	secrets []v1beta1.ReferenceObject
	sandbox *v1beta1.SandboxConfig
	stop    context.CancelFunc

	mu     sync.Mutex
	status v1beta1.ImageTagStatus
}

func newPull(stored *v1beta1.NodeImage, image nodeimage.Image, stop context.CancelFunc) *pull {
	spec, entry := stored.Spec.Images[image.Name], nodeimage.Entry(stored, image)
	// A pull that an earlier agent began keeps its start, and so its deadline.
	status := nodeimage.Answer(stored, image.Name, entry)
	status.Phase, status.StartTime = v1beta1.ImagePhasePulling, cmp.Or(status.StartTime, stamp())
	return &pull{
		image: image, always: entry.ImagePullPolicy == v1beta1.PullAlways, policy: ptr.Deref(entry.PullPolicy, v1beta1.ImageTagPullPolicy{}),
		secrets: nodeimage.Secrets(spec, entry), sandbox: spec.SandboxConfig, stop: stop, status: status,
	}
}

// stamp is the time as it reads once it is stored.
func stamp() *metav1.Time { return new(metav1.Now().Rfc3339Copy()) }

func (p *pull) now() v1beta1.ImageTagStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status
}

// run calls changed after each attempt. A pull that is stopped says nothing more.
func (p *pull) run(ctx context.Context, runtime agent.Images, logins keyring, changed func()) {
	status, limited := p.now(), ctx
	if seconds := p.policy.ActiveDeadlineSeconds; seconds != nil {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadlineCause(ctx, status.StartTime.Add(agent.Seconds(*seconds)), fmt.Errorf("the pull passed its deadline of %d s", *seconds))
		defer cancel()
	}
	pause := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.1, Steps: 5}
	for retries := ptr.Deref(p.policy.BackoffLimit, nodeimage.DefaultBackoffLimit); ; retries-- {
		id, err := p.attempt(limited, runtime, logins)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			status.Phase, status.Progress, status.ImageID, status.Message = v1beta1.ImagePhaseSucceeded, 100, id, ""
		} else if status.Message = fmt.Sprintf("%.500s", err.Error()); retries <= 0 || limited.Err() != nil {
			status.Phase = v1beta1.ImagePhaseFailed
		}
		if nodeimage.Ended(status) {
			status.CompletionTime = stamp()
		}
		p.mu.Lock()
		p.status = status
		p.mu.Unlock()
		if changed(); nodeimage.Ended(status) {
			return
		}
		select {
		case <-time.After(pause.Step()):
		case <-limited.Done():
		}
	}
}

func (p *pull) attempt(ctx context.Context, runtime agent.Images, logins keyring) (string, error) {
	seconds := cmp.Or(ptr.Deref(p.policy.TimeoutSeconds, 0), nodeimage.DefaultTimeoutSeconds)
	ctx, cancel := context.WithTimeoutCause(ctx, agent.Seconds(seconds), fmt.Errorf("the pull did not end within %d s", seconds))
	defer cancel()
	id, err := p.fetch(ctx, runtime, logins)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return id, err
}

func (p *pull) fetch(ctx context.Context, runtime agent.Images, keys keyring) (string, error) {
	named, err := reference.ParseNormalizedNamed(p.image.String())
	if err != nil {
		return "", err
	}
	image := &runtimeapi.ImageSpec{Image: p.image.String(), UserSpecifiedImage: p.image.String()}
	if !p.always {
		if present, err := runtime.ImageStatus(ctx, image, false); err != nil || present.GetImage() != nil {
			return present.GetImage().GetId(), err
		}
	}
	var sandbox *runtimeapi.PodSandboxConfig
	if p.sandbox != nil {
		sandbox = &runtimeapi.PodSandboxConfig{Labels: p.sandbox.Labels, Annotations: p.sandbox.Annotations}
	}
	logins, refusal := keys(ctx, named.Name(), p.secrets)
	for _, login := range logins {
		id, err := runtime.PullImage(ctx, image, login, sandbox)
		if err == nil {
			return id, nil
		}
		refusal = cmp.Or(refusal, err)
	}
	return "", refusal
}
