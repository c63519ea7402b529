package imagepull

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/nodeimage"
)

// Jobs that want one image on one node take turns at its entry. The status
// answers the last owner, and the answers to earlier ones move to an annotation.
// So no job pulls with another's credentials or settings, or inherits its failure.

const (
	// earlierKey holds, by the job's UID, the status of its pull.
	earlierKey = "fairlead.dev/earlier-pulls"
	// maxEntries and maxSettings, in bytes, keep a NodeImage well within the size of an object.
	maxEntries  = 512
	maxSettings = 256 << 10
	// secretSize is what a reference to the copy of a Secret takes up.
	secretSize = 128
	// keepSeconds is how long the entries of a job that has ended can still be looked at.
	keepSeconds = 600
	jobKind     = "ImagePullJob"
)

type answers = map[types.UID]v1beta1.ImageTagStatus

func earlier(node *v1beta1.NodeImage) answers {
	found := answers{}
	if text := node.Annotations[earlierKey]; text != "" && (json.Unmarshal([]byte(text), &found) != nil || found == nil) {
		return answers{}
	}
	return found
}

func setEarlier(node *v1beta1.NodeImage, all answers) {
	if delete(node.Annotations, earlierKey); len(all) > 0 {
		text, _ := json.Marshal(all) // it came from JSON
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, earlierKey, string(text))
	}
}

func countEntries(node *v1beta1.NodeImage) (n int) {
	for _, image := range node.Spec.Images {
		n += len(image.Tags)
	}
	return n
}

func sizeOf(config *v1beta1.SandboxConfig) (size int) {
	if config == nil {
		return 0
	}
	for _, pairs := range [...]map[string]string{config.Labels, config.Annotations} {
		for key, value := range pairs {
			size += len(key) + len(value) + len(`"":"",`)
		}
	}
	return size
}

// full reports whether a NodeImage takes no further entry. One that outgrew an object would
// leave no room for its status, so that none of its pulls could end.
func full(node *v1beta1.NodeImage) bool {
	settings := 0
	for _, image := range node.Spec.Images {
		settings += sizeOf(image.SandboxConfig) + len(image.PullSecrets)*secretSize
	}
	return settings >= maxSettings || countEntries(node) >= maxEntries
}

// answerTo returns how a job's pull stands on a node, if the job has asked for one.
func answerTo(job types.UID, image nodeimage.Image, node *v1beta1.NodeImage) (answer v1beta1.ImageTagStatus, asked bool) {
	entry := nodeimage.Entry(node, image)
	if entry == nil || !slices.ContainsFunc(entry.OwnerReferences, func(ref corev1.ObjectReference) bool { return ref.UID == job }) {
		return answer, false
	}
	if answer, ok := earlier(node)[job]; ok {
		return answer, true
	}
	return nodeimage.Answer(node, image.Name, entry), true
}

// taken reports whether a job must wait before it asks. The tags of an image also share one sandboxConfig.
func taken(j *job, image nodeimage.Image, node *v1beta1.NodeImage) bool {
	spec := node.Spec.Images[image.Name]
	otherSandbox := !equality.Semantic.DeepEqual(spec.SandboxConfig, j.Spec.SandboxConfig)
	return nodeimage.Entry(node, image) == nil && full(node) || slices.ContainsFunc(spec.Tags, func(entry v1beta1.ImageTagSpec) bool {
		return (entry.Tag == image.Tag || otherSandbox) && !nodeimage.Ended(nodeimage.Answer(node, image.Name, &entry))
	})
}

// lifetime is how many seconds a job's answer stays. Endless jobs then pull again, and not on all nodes at once.
func lifetime(j *job, node string) int32 {
	if j.Spec.CompletionPolicy.Type != v1beta1.Never {
		return keepSeconds
	}
	const day, spread = 24 * 60 * 60, 20 * 60
	return day - spread/2 + int32(crc32.ChecksumIEEE([]byte(node))%spread)
}

// ask returns a copy of node that asks for a job's pull.
func ask(j *job, image nodeimage.Image, node *v1beta1.NodeImage) *v1beta1.NodeImage {
	node = node.DeepCopy()
	t, spec := defaulted(j.Spec.ImagePullJobTemplate), node.Spec.Images[image.Name]
	entry := v1beta1.ImageTagSpec{
		// No version may come twice, since the status may still answer one that was removed.
		Tag: image.Tag, Version: node.Generation + 1, CreatedAt: fanout.Now(), ImagePullPolicy: t.ImagePullPolicy,
		PullPolicy: &v1beta1.ImageTagPullPolicy{
			TimeoutSeconds: t.PullPolicy.TimeoutSeconds, BackoffLimit: t.PullPolicy.BackoffLimit, TTLSecondsAfterFinished: new(lifetime(j, node.Name)),
		},
	}
	all := earlier(node)
	if was := nodeimage.Entry(node, image); was != nil {
		for _, owner := range was.OwnerReferences {
			answer, _ := answerTo(owner.UID, image, node)
			answer.ImageID, answer.StartTime = "", nil
			all[owner.UID] = answer
		}
		entry.OwnerReferences, entry.Version = was.OwnerReferences, max(entry.Version, was.Version+1)
	}
	delete(all, j.UID)
	entry.OwnerReferences = slices.DeleteFunc(entry.OwnerReferences, func(owner corev1.ObjectReference) bool { return owner.UID == j.UID })
	setEarlier(node, all)
	entry.OwnerReferences = append(entry.OwnerReferences, corev1.ObjectReference{
		APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: jobKind, Namespace: j.Namespace, Name: j.Name, UID: j.UID,
	})
	spec.Tags = append(slices.DeleteFunc(spec.Tags, func(e v1beta1.ImageTagSpec) bool { return e.Tag == image.Tag }), entry)
	for _, name := range t.PullSecrets {
		if secret := nodeimage.CopyOf(j.UID, name); !slices.Contains(spec.PullSecrets, secret) {
			spec.PullSecrets = append(spec.PullSecrets, secret)
		}
	}
	if spec.SandboxConfig = t.SandboxConfig; node.Spec.Images == nil {
		node.Spec.Images = map[string]v1beta1.ImageSpec{}
	}
	node.Spec.Images[image.Name] = spec
	return node
}

// prune returns a copy of node without the owners that over names, the entries that had
// no others, and what only they needed. An entry with no owners is asked about with none.
func prune(node *v1beta1.NodeImage, over func(nodeimage.Image, *v1beta1.ImageTagSpec, corev1.ObjectReference) bool) *v1beta1.NodeImage {
	pruned, left := node.DeepCopy(), map[types.UID]bool{}
	for name, spec := range pruned.Spec.Images {
		var tags []v1beta1.ImageTagSpec
		for _, entry := range spec.Tags {
			image := nodeimage.Image{Name: name, Tag: entry.Tag}
			isOver := func(owner corev1.ObjectReference) bool { return over(image, nodeimage.Entry(node, image), owner) }
			ownerless := len(entry.OwnerReferences) == 0
			entry.OwnerReferences = slices.DeleteFunc(entry.OwnerReferences, isOver)
			if len(entry.OwnerReferences) > 0 || ownerless && !isOver(corev1.ObjectReference{}) {
				tags = append(tags, entry)
			}
			for _, owner := range entry.OwnerReferences {
				left[owner.UID] = true
			}
		}
		spec.PullSecrets = slices.DeleteFunc(spec.PullSecrets, func(secret v1beta1.ReferenceObject) bool {
			return nodeimage.CopiedFor(secret) != "" && !left[nodeimage.CopiedFor(secret)]
		})
		if len(tags) == 0 && len(spec.Tags) > 0 {
			delete(pruned.Spec.Images, name)
		} else if len(tags) > 0 {
			spec.Tags = tags
			pruned.Spec.Images[name] = spec
		}
	}
	all := earlier(node)
	maps.DeleteFunc(all, func(job types.UID, _ v1beta1.ImageTagStatus) bool { return !left[job] })
	setEarlier(pruned, all)
	return pruned
}
