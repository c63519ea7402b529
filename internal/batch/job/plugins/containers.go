package plugins

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func each(lists ...[]corev1.Container) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, list := range lists {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

func (m member) regular() iter.Seq[*corev1.Container] { return each(m.Spec.Containers) }

func (m member) all() iter.Seq[*corev1.Container] {
	return each(m.Spec.Containers, m.Spec.InitContainers)
}

func setEnv(c *corev1.Container, name, value string) {
	c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value})
}

// open declares a port on c, unless the template already does.
func (m member) open(c *corev1.Container, name string, port int32) {
	rivals := each([]corev1.Container{*c})
	if m.Spec.HostNetwork {
		rivals = m.all() // on the host's network, a pod may declare a port only once
	}
	for rival := range rivals {
		if slices.ContainsFunc(rival.Ports, func(p corev1.ContainerPort) bool { return p.ContainerPort == port }) {
			return
		}
	}
	if slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.Name == name }) {
		name = ""
	}
	c.Ports = append(c.Ports, corev1.ContainerPort{Name: name, ContainerPort: port})
}

// mount adds a volume to every container that has nothing of its own at that path.
func (m member) mount(source corev1.VolumeSource, at corev1.VolumeMount) {
	m.Spec.Volumes = append(m.Spec.Volumes, corev1.Volume{Name: at.Name, VolumeSource: source})
	for c := range m.all() {
		if !slices.ContainsFunc(c.VolumeMounts, func(own corev1.VolumeMount) bool { return own.MountPath == at.MountPath }) {
			c.VolumeMounts = append(c.VolumeMounts, at)
		}
	}
}

var plainWord = regexp.MustCompile(`^[\w.:-]+$`)

// quote makes text one word of a container's shell command. The kubelet reads
// the command first, and turns $$ back into $.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$$").Replace(text) + "'"
}
