package kubelet

import (
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const prefix = "sandbox.fairlead.dev/"

// The annotations that steer the simulation. They may be changed at any time.
const (
	// Simulated, "true" on a Node, gives it a kubelet. Without it the node falls silent.
	Simulated = prefix + "simulated"
	// Unready, "true" on a Node or a Pod, makes it report that it is not Ready.
	Unready = prefix + "unready"
	// Pending, "true" on a Pod, keeps its containers from starting. On a claim, it keeps the volume from growing.
	Pending = prefix + "pending"
	// RunFor is how long a Pod's containers run before they exit. Followed by a
	// dot and a name it speaks of one container, which may be an init container.
	RunFor = prefix + "run-for"
	// ExitCode is what they then exit with. It takes a container's name too.
	ExitCode = prefix + "exit-code"
	// StopFor is how long a Pod's containers take to stop once it is deleted.
	StopFor = prefix + "stop-for"
)

// The annotations that steer a simulated node's agent and container runtime.
const (
	// NoAgent, "true" on a Node, leaves it without an agent.
	NoAgent = prefix + "no-agent"
	// RuntimeDown, "true" on a Node, fails every call that its agent makes to the runtime.
	RuntimeDown = prefix + "runtime-down"
	// Failing, on a Pod, lists the probes and hooks that fail in it, by their own
	// name or their container's, with commas. A preStop hook is named preStop.
	Failing = prefix + "failing"
	// StopCode is what a Pod's containers exit with when the agent stops them or it is deleted.
	StopCode = prefix + "stop-code"
	// PullFor is how long a Node takes to pull an image.
	PullFor = prefix + "pull-for"
	// MissingImages, on a Node, lists parts of the names of images that cannot be pulled, with commas.
	MissingImages = prefix + "missing-images"
	// RegistryLogin, on a Node, is the user:password without which its pulls are refused.
	RegistryLogin = prefix + "registry-login"
)

// RackLabel names the rack of a node made by RackedNode.
const RackLabel = prefix + "rack"

// IsSimulated reports whether node asks for a simulated kubelet.
func IsSimulated(node *corev1.Node) bool { return node.Annotations[Simulated] == "true" }

// forever stands for a container that runs until it is stopped.
const forever time.Duration = -1

// script is what a container does once it has started.
type script struct {
	runFor   time.Duration
	exitCode int32
}

// scriptOf reads a container's script. Init containers and sidecars heed only
// annotations that name them.
func scriptOf(pod *corev1.Pod, name string, kind role) (script, error) {
	pick := func(key string) string {
		if _, named := pod.Annotations[key+"."+name]; named || kind != regular {
			return key + "." + name
		}
		return key
	}
	fallback := forever
	if kind == initializer {
		fallback = 0
	}
	runFor, err := duration(pod, pick(RunFor), fallback)
	if err != nil {
		return script{runFor: forever}, err
	}
	code, err := exitCode(pod, pick(ExitCode), 0)
	if err != nil {
		return script{runFor: forever}, err
	}
	return script{runFor, code}, nil
}

func exitCode(pod *corev1.Pod, key string, fallback int32) (int32, error) {
	text, set := pod.Annotations[key]
	if !set {
		return fallback, nil
	}
	code, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return fallback, fmt.Errorf("annotation %s: %q is not a number from 0 to 255", key, text)
	}
	return int32(code), nil
}

func duration(obj metav1.Object, key string, fallback time.Duration) (time.Duration, error) {
	text, set := obj.GetAnnotations()[key]
	if !set {
		return fallback, nil
	}
	value, err := time.ParseDuration(text)
	if err != nil || value < 0 {
		return fallback, fmt.Errorf("annotation %s: %q is not a duration such as 30s", key, text)
	}
	return value, nil
}
