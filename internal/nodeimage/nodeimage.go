// Package nodeimage is what the manager and the agents agree on about a NodeImage.
package nodeimage

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// The defaults of a pull.
const (
	DefaultTimeoutSeconds int32 = 600
	DefaultBackoffLimit   int32 = 3
)

// SecretNamespace holds the copies of pull Secrets, so that agents need to read no other.
const SecretNamespace = "kruise-daemon-config"

// CopyLabel marks those copies.
const CopyLabel = "fairlead.dev/pull-secret"

const copyPrefix = "pull-job-"

// Image is an image in the two parts under which a NodeImage files it.
type Image struct {
	Name string
	// Tag may be a digest.
	Tag string
}

// Parse reads an image as a container names it.
func Parse(text string) (Image, error) {
	named, err := reference.ParseDockerRef(text)
	if err != nil {
		return Image{}, err
	}
	image := Image{Name: reference.FamiliarName(named)}
	switch named := named.(type) {
	case reference.Digested:
		image.Tag = named.Digest().String()
	case reference.Tagged:
		image.Tag = named.Tag()
	}
	return image, nil
}

func (i Image) String() string {
	if strings.Contains(i.Tag, ":") {
		return i.Name + "@" + i.Tag
	}
	return i.Name + ":" + i.Tag
}

// Entries yields what a NodeImage asks for, in order of name.
func Entries(node *v1beta1.NodeImage) iter.Seq2[Image, *v1beta1.ImageTagSpec] {
	return func(yield func(Image, *v1beta1.ImageTagSpec) bool) {
		for _, name := range slices.Sorted(maps.Keys(node.Spec.Images)) {
			tags := node.Spec.Images[name].Tags
			for i := range tags {
				if !yield(Image{name, tags[i].Tag}, &tags[i]) {
					return
				}
			}
		}
	}
}

// Entry returns what a NodeImage asks for of one image, or nil.
func Entry(node *v1beta1.NodeImage, image Image) *v1beta1.ImageTagSpec {
	tags := node.Spec.Images[image.Name].Tags
	if i := slices.IndexFunc(tags, func(t v1beta1.ImageTagSpec) bool { return t.Tag == image.Tag }); i >= 0 {
		return &tags[i]
	}
	return nil
}

// Answer returns the status of an entry. Its phase is empty if the node has yet to speak of this version.
func Answer(node *v1beta1.NodeImage, name string, entry *v1beta1.ImageTagSpec) v1beta1.ImageTagStatus {
	for _, status := range node.Status.ImageStatuses[name].Tags {
		if status.Tag == entry.Tag && status.Version == entry.Version {
			return status
		}
	}
	return v1beta1.ImageTagStatus{Tag: entry.Tag, Version: entry.Version}
}

// Ended reports whether a pull has succeeded or been given up.
func Ended(status v1beta1.ImageTagStatus) bool {
	return status.Phase == v1beta1.ImagePhaseSucceeded || status.Phase == v1beta1.ImagePhaseFailed
}

// Status returns the status in which every entry has the answer that is given for it.
func Status(node *v1beta1.NodeImage, answer func(Image, *v1beta1.ImageTagSpec) v1beta1.ImageTagStatus) v1beta1.NodeImageStatus {
	status := v1beta1.NodeImageStatus{FirstSyncStatus: node.Status.FirstSyncStatus, ImageStatuses: map[string]v1beta1.ImageStatus{}}
	counts := map[v1beta1.ImagePullPhase]int32{}
	for image, entry := range Entries(node) {
		status.Desired++
		if tag := answer(image, entry); tag.Phase != "" {
			counts[tag.Phase]++
			status.ImageStatuses[image.Name] = v1beta1.ImageStatus{Tags: append(status.ImageStatuses[image.Name].Tags, tag)}
		}
	}
	status.Waiting, status.Pulling = counts[v1beta1.ImagePhaseWaiting], counts[v1beta1.ImagePhasePulling]
	status.Succeeded, status.Failed = counts[v1beta1.ImagePhaseSucceeded], counts[v1beta1.ImagePhaseFailed]
	return status
}

// Asker returns the job for which an entry's current version is pulled: its last owner. It is "" if there is none.
func Asker(entry *v1beta1.ImageTagSpec) types.UID {
	if n := len(entry.OwnerReferences); n > 0 {
		return entry.OwnerReferences[n-1].UID
	}
	return ""
}

// CopyOf names a job's copy of one of its Secrets.
func CopyOf(job types.UID, secret string) v1beta1.ReferenceObject {
	return v1beta1.ReferenceObject{
		Namespace: SecretNamespace, Name: fmt.Sprintf("%s%s.%.6x", copyPrefix, job, sha256.Sum256([]byte(secret))), Mode: v1beta1.ReferenceObjectModeBatch,
	}
}

// CopiedFor returns the job that a Secret is a copy for, or "" if it is no copy.
func CopiedFor(secret v1beta1.ReferenceObject) types.UID {
	rest, isCopy := strings.CutPrefix(secret.Name, copyPrefix)
	if !isCopy || secret.Namespace != SecretNamespace {
		return ""
	}
	job, _, _ := strings.Cut(rest, ".")
	return types.UID(job)
}

// Secrets returns those that an entry's pull may use. All tags of an image share
// one list, but a job must never pull with the credentials of another.
func Secrets(image v1beta1.ImageSpec, entry *v1beta1.ImageTagSpec) []v1beta1.ReferenceObject {
	return slices.DeleteFunc(slices.Clone(image.PullSecrets), func(secret v1beta1.ReferenceObject) bool { return CopiedFor(secret) != Asker(entry) })
}
