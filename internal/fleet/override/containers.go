package override

import (
	_ "crypto/sha256" // digests are checked against the linked algorithms
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// usual are the kinds whose containers even a policy without selectors changes.
var usual = []string{"Pod", "ReplicaSet.apps", "Deployment.apps", "DaemonSet.apps", "StatefulSet.apps", "Job.batch"}

func containersOf(obj *kube.Unstructured, named bool) []workload.Object {
	kind := obj.GroupVersionKind().GroupKind()
	if !named && !slices.Contains(usual, kind.String()) {
		return nil
	}
	return workload.ProfileOf(kind).Containers(obj.Object)
}

func changeWords(containers []workload.Object, key string, overriders []policy.CommandArgsOverrider) {
	for _, o := range overriders {
		for _, container := range containers {
			if container["name"] != o.ContainerName {
				continue
			}
			words, _ := container[key].([]any)
			for _, word := range o.Value {
				if o.Operator == policy.OverriderOpAdd {
					words = append(words, word)
				} else {
					words = slices.DeleteFunc(words, func(other any) bool { return other == word })
				}
			}
			if container[key] = words; len(words) == 0 {
				delete(container, key)
			}
		}
	}
}

// changeImages judges only the final names, since a part may be removed by one overrider and added by the next.
func changeImages(obj *kube.Unstructured, containers []workload.Object, overriders []policy.ImageOverrider, path *field.Path) error {
	var changed []text
	for i, o := range overriders {
		var images []text
		if o.Predicate != nil {
			image, err := textAt(obj, o.Predicate.Path)
			if err != nil {
				return fmt.Errorf("%s: %w", path.Index(i).Child("predicate", "path"), err)
			}
			images = append(images, image)
		} else {
			for _, container := range containers {
				if image, _ := container["image"].(string); image != "" {
					images = append(images, member(container, "image"))
				}
			}
		}
		for _, image := range images {
			image.set(changeImage(image.get(), o))
		}
		changed = append(changed, images...)
	}
	for _, image := range changed {
		if _, err := reference.Parse(image.get()); err != nil {
			return fmt.Errorf("%s: the result, %.200q, is not the name of an image: %w", path, image.get(), err)
		}
	}
	return nil
}

func changeImage(image string, o policy.ImageOverrider) string {
	var registry, tag string
	if host, rest, nested := strings.Cut(image, "/"); nested && (strings.ContainsAny(host, ".:") || host == "localhost") {
		registry, image = host, rest
	}
	image, digest, _ := strings.Cut(image, "@")
	image, tag, _ = strings.Cut(image, ":")

	edit := func(part string) string {
		switch o.Operator {
		case policy.OverriderOpAdd:
			return part + o.Value
		case policy.OverriderOpReplace:
			return o.Value
		}
		return ""
	}
	switch o.Component {
	case policy.Registry:
		registry = edit(registry)
	case policy.Repository:
		image = edit(image)
	case policy.Tag:
		if tag == "" {
			tag = digest
		}
		// A digest that stayed would pin the old image, whatever the tag said.
		if tag, digest = edit(tag), ""; strings.Contains(tag, ":") && !strings.Contains(tag, "@") {
			tag, digest = "", tag
		}
	}
	if registry != "" {
		image = registry + "/" + image
	}
	if tag != "" {
		image += ":" + tag
	}
	if digest != "" {
		image += "@" + digest
	}
	return image
}
