package images

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

type registry struct {
	present  bool
	takes    time.Duration
	failures int
	pulls    int
	sandbox  *runtimeapi.PodSandboxConfig
}

func (r *registry) ImageStatus(context.Context, *runtimeapi.ImageSpec, bool) (*runtimeapi.ImageStatusResponse, error) {
	if r.present {
		return &runtimeapi.ImageStatusResponse{Image: &runtimeapi.Image{Id: "kept"}}, nil
	}
	return &runtimeapi.ImageStatusResponse{}, nil
}

func (r *registry) PullImage(ctx context.Context, _ *runtimeapi.ImageSpec, _ *runtimeapi.AuthConfig, sandbox *runtimeapi.PodSandboxConfig) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	r.pulls, r.sandbox = r.pulls+1, sandbox
	select {
	case <-time.After(r.takes):
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if r.pulls <= r.failures {
		return "", errors.New("busy")
	}
	return "pulled", nil
}

func anonymous(context.Context, string, []v1beta1.ReferenceObject) ([]*runtimeapi.AuthConfig, error) {
	return []*runtimeapi.AuthConfig{nil}, nil
}

func TestPullPolicies(t *testing.T) {
	type policy = v1beta1.ImageTagPullPolicy
	for name, c := range map[string]struct {
		registry registry
		when     v1beta1.ImagePullPolicy
		policy   policy
		want     string
	}{
		"present":           {registry: registry{present: true}, want: "Succeeded kept after 0 pulls"},
		"always":            {registry: registry{present: true}, when: v1beta1.PullAlways, want: "Succeeded pulled after 1 pulls"},
		"the last retry":    {registry: registry{failures: 3}, want: "Succeeded pulled after 4 pulls"},
		"out of retries":    {registry: registry{failures: 4}, want: "Failed busy after 4 pulls"},
		"the default limit": {registry: registry{takes: time.Hour}, want: "Failed the pull did not end within 600 s after 4 pulls"},
		"a long limit":      {registry: registry{takes: 5 * time.Hour}, policy: policy{TimeoutSeconds: new(int32(86400))}, want: "Succeeded pulled after 1 pulls"},
		"a deadline":        {registry: registry{takes: time.Hour}, policy: policy{ActiveDeadlineSeconds: new(int64(900))}, want: "Failed the pull passed its deadline of 900 s after 2 pulls"},
	} {
		t.Run(name, func(t *testing.T) {
			// The clock in here is simulated.
			synctest.Test(t, func(t *testing.T) {
				p := newPull(&v1beta1.NodeImage{Spec: v1beta1.NodeImageSpec{Images: map[string]v1beta1.ImageSpec{"app": {
					SandboxConfig: &v1beta1.SandboxConfig{Labels: map[string]string{"a": "b"}},
					Tags:          []v1beta1.ImageTagSpec{{Tag: "1", ImagePullPolicy: c.when, PullPolicy: &c.policy}},
				}}}}, nodeimage.Image{Name: "app", Tag: "1"}, nil)
				p.run(t.Context(), &c.registry, anonymous, func() {})
				if s := p.now(); fmt.Sprintf("%s %s%s after %d pulls", s.Phase, s.ImageID, s.Message, c.registry.pulls) != c.want {
					t.Errorf("got %+v after %d pulls, want %s", s, c.registry.pulls, c.want)
				}
				if c.registry.pulls > 0 && c.registry.sandbox.GetLabels()["a"] != "b" {
					t.Errorf("the runtime was told %v", c.registry.sandbox)
				}
			})
		})
	}
}

func TestACredentialProviderAnswersForItsOwnRegistry(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the provider is a shell script")
	}
	dir := t.TempDir()
	name := fmt.Sprint("provider-", filepath.Base(filepath.Dir(dir))) // a process can register a name only once
	for file, text := range map[string]string{
		name: `#!/bin/sh
echo '{"apiVersion": "credentialprovider.kubelet.k8s.io/v1", "kind": "CredentialProviderResponse", "cacheKeyType": "Registry",
  "auth": {"private.example": {"username": "node", "password": "token"}}}'`,
		"config.yaml": `{"apiVersion": "kubelet.config.k8s.io/v1", "kind": "CredentialProviderConfig", "providers": [{"name": "` + name + `",
  "apiVersion": "credentialprovider.kubelet.k8s.io/v1", "matchImages": ["private.example"], "defaultCacheDuration": "1m"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cluster, err := kube.Connect("test", &rest.Config{}, api.NewScheme()) // with no Secret to read, it is never called
	if err != nil {
		t.Fatal(err)
	}
	keys, err := newKeyring(cluster, Options{ProviderConfig: filepath.Join(dir, "config.yaml"), ProviderDir: dir})
	if err != nil {
		t.Fatal(err)
	}
	for repository, want := range map[string]string{"private.example/app": "token", "docker.io/library/app": ""} {
		if logins, err := keys(t.Context(), repository, nil); err != nil || len(logins) != 1 || logins[0].GetPassword() != want {
			t.Errorf("%s: got %v, %v", repository, logins, err)
		}
	}
}
