package kubelet

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// pulledImage is an image that a node's agent has pulled since the sandbox started.
type pulledImage struct {
	node  types.UID
	image string
}

func imageID(image string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(image))) }

// missing reports whether a node cannot pull an image.
func missing(node *corev1.Node, image string) bool {
	return slices.ContainsFunc(listed(node.Annotations[MissingImages]), func(part string) bool { return strings.Contains(image, part) })
}

func (r nodeRuntime) ImageStatus(_ context.Context, image *runtimeapi.ImageSpec, _ bool) (*runtimeapi.ImageStatusResponse, error) {
	node, err := r.reach()
	if err != nil {
		return nil, err
	}
	answer := &runtimeapi.ImageStatusResponse{}
	if _, present := r.pulled.Load(pulledImage{node.UID, image.Image}); present {
		answer.Image = &runtimeapi.Image{Id: imageID(image.Image), RepoTags: []string{image.Image}, Size: 1}
	}
	return answer, nil
}

func (r nodeRuntime) PullImage(ctx context.Context, image *runtimeapi.ImageSpec, auth *runtimeapi.AuthConfig, _ *runtimeapi.PodSandboxConfig) (string, error) {
	node, err := r.reach()
	if err != nil {
		return "", err
	}
	if login, set := node.Annotations[RegistryLogin]; set && login != auth.GetUsername()+":"+auth.GetPassword() {
		return "", fmt.Errorf("pulling %s: 401 Unauthorized", image.Image)
	}
	if missing(node, image.Image) {
		return "", fmt.Errorf("pulling %s: not found", image.Image)
	}
	takes, err := duration(node, PullFor, 0)
	if err != nil {
		return "", err
	}
	select {
	case <-time.After(takes):
	case <-ctx.Done():
		return "", ctx.Err()
	}
	r.pulled.Store(pulledImage{node.UID, image.Image}, true)
	return imageID(image.Image), nil
}
