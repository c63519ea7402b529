package sidecarset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/fieldpath"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

var envReference = regexp.MustCompile(`\$\(([^()]+)\)`)

// chosen is the edition of a set that a new pod gets.
type chosen struct {
	set string
	edition
}

// injection adds sidecars to one pod.
type injection struct {
	pod        *corev1.Pod
	ranges     []*corev1.LimitRange
	sortByName bool
	now        metav1.Time

	// apps are the pod's own containers, and running those with its own native sidecars.
	apps, running []corev1.Container
}

// placed is a finished sidecar.
type placed struct {
	corev1.Container
	first bool
}

func (in injection) run(sets []chosen) error {
	spec := &in.pod.Spec
	owners := map[string]string{}
	for _, s := range sets {
		for _, c := range slices.Concat(s.InitContainers, s.Containers) {
			if other, taken := owners[c.Name]; taken {
				return fmt.Errorf("the SidecarSets %s and %s both inject a container named %s", other, s.set, c.Name)
			}
			owners[c.Name] = s.set
		}
		if err := patchAnnotations(in.pod, s.PatchPodMetadata); err != nil {
			return fmt.Errorf("SidecarSet %s: %w", s.set, err)
		}
	}
	sidecar := func(c corev1.Container) bool {
		return owners[c.Name] != "" || envNamed(c.Env, injectedEnv).Value == "true"
	}
	in.apps = slices.DeleteFunc(slices.Clone(spec.Containers), sidecar)
	in.running = append(slices.DeleteFunc(slices.Clone(spec.InitContainers), func(c corev1.Container) bool { return sidecar(c) || !native(&c) }), in.apps...)

	var inits, containers []placed
	for _, s := range sets {
		for i, c := range slices.Concat(s.InitContainers, s.Containers) {
			list, isInit := &containers, i < len(s.InitContainers)
			if isInit {
				list = &inits
			}
			finished, err := in.finish(&c)
			if err != nil {
				return fmt.Errorf("SidecarSet %s: container %s: %w", s.set, c.Name, err)
			}
			in.addVolumes(&c.Container, s.Volumes)
			made := []corev1.Container{finished}
			if hot(&c) && (!isInit || native(&c.Container)) {
				made = in.twin(finished, c.UpgradeStrategy.HotUpgradeEmptyImage)
			}
			for _, container := range made {
				*list = append(*list, placed{container, c.PodInjectPolicy == v1beta1.BeforeAppContainerType})
			}
		}
		for _, secret := range s.ImagePullSecrets {
			if !slices.Contains(spec.ImagePullSecrets, secret) {
				spec.ImagePullSecrets = append(spec.ImagePullSecrets, secret)
			}
		}
		s.stamp(in.pod, s.set, in.now)
	}
	spec.InitContainers, spec.Containers = place(spec.InitContainers, inits, true), place(spec.Containers, containers, in.sortByName)
	// A copy of another pod brings that pod's last upgrade, which would never be seen to end.
	delete(in.pod.Annotations, upgradeStateKey)
	return nil
}

func place(own []corev1.Container, sidecars []placed, byName bool) []corev1.Container {
	if byName {
		slices.SortStableFunc(sidecars, func(a, b placed) int { return cmp.Compare(a.Name, b.Name) })
	}
	var before, after []corev1.Container
	for _, sidecar := range sidecars {
		switch slot := containerNamed(own, sidecar.Name); {
		case slot != nil:
			*slot = sidecar.Container
		case sidecar.first:
			before = append(before, sidecar.Container)
		default:
			after = append(after, sidecar.Container)
		}
	}
	return slices.Concat(before, own, after)
}

func (in injection) finish(sidecar *v1beta1.SidecarContainer) (c corev1.Container, err error) {
	c = *sidecar.Container.DeepCopy()
	if sidecar.ResourcesPolicy != nil {
		if c.Resources, err = size(sidecar.ResourcesPolicy, in.running, in.ranges); err != nil {
			return c, fmt.Errorf("resourcesPolicy: %w", err)
		}
	}
	c.Env = append(c.Env, corev1.EnvVar{Name: injectedEnv, Value: "true"})
	for _, transfer := range sidecar.TransferEnv {
		name := transfer.SourceContainerName
		if from := transfer.SourceContainerNameFrom; from != nil && from.FieldRef != nil {
			name, _ = fieldpath.ExtractFieldPathAsString(in.pod, from.FieldRef.FieldPath) // admission has checked the path
		}
		if source := containerNamed(in.pod.Spec.Containers, name); source != nil {
			copyEnv(&c, source, append([]string{transfer.EnvName}, transfer.EnvNames...))
		}
	}
	for _, app := range in.apps {
		for _, mount := range app.VolumeMounts {
			if sidecar.ShareVolumePolicy.Type == v1beta1.ShareVolumePolicyEnabled && !usesPath(&c, mount.MountPath) {
				c.VolumeMounts = append(c.VolumeMounts, mount)
				for _, reference := range envReference.FindAllStringSubmatch(mount.SubPathExpr, -1) {
					copyEnv(&c, &app, reference[1:])
				}
			}
		}
	}
	if policy := sidecar.ShareVolumeDevicePolicy; policy != nil && policy.Type == v1beta1.ShareVolumePolicyEnabled {
		for _, app := range in.apps {
			for _, device := range app.VolumeDevices {
				// A container may name a device only once.
				if !usesPath(&c, device.DevicePath) && !usesVolume(&c, device.Name) {
					c.VolumeDevices = append(c.VolumeDevices, device)
				}
			}
		}
	}
	return c, nil
}

// envNamed returns the entry that takes effect, or an empty one.
func envNamed(env []corev1.EnvVar, name string) corev1.EnvVar {
	for _, e := range slices.Backward(env) {
		if e.Name == name {
			return e
		}
	}
	return corev1.EnvVar{}
}

// copyEnv keeps the source's order, in which one variable can refer to another.
func copyEnv(to, from *corev1.Container, names []string) {
	for _, e := range from.Env {
		if slices.Contains(names, e.Name) && envNamed(to.Env, e.Name).Name == "" {
			to.Env = append(to.Env, envNamed(from.Env, e.Name))
		}
	}
}

func usesPath(c *corev1.Container, path string) bool {
	return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == path }) ||
		slices.ContainsFunc(c.VolumeDevices, func(d corev1.VolumeDevice) bool { return d.DevicePath == path })
}

func usesVolume(c *corev1.Container, name string) bool {
	return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == name }) ||
		slices.ContainsFunc(c.VolumeDevices, func(d corev1.VolumeDevice) bool { return d.Name == name })
}

func (in injection) addVolumes(c *corev1.Container, offered []corev1.Volume) {
	for _, volume := range offered {
		needed := usesVolume(c, volume.Name) || slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool {
			return e.ValueFrom != nil && e.ValueFrom.FileKeyRef != nil && e.ValueFrom.FileKeyRef.VolumeName == volume.Name
		})
		if needed && !slices.ContainsFunc(in.pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }) {
			in.pod.Spec.Volumes = append(in.pod.Spec.Volumes, *volume.DeepCopy())
		}
	}
}

// twin makes the working and the idle container of a hot sidecar. Each learns from the two versions which it is.
func (in injection) twin(c corev1.Container, emptyImage string) (twins []corev1.Container) {
	fromAnnotation := func(name, key string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.annotations['" + key + "']"},
		}}
	}
	annotateEntry(in.pod, workingTwinKey, c.Name, twinsOf(c.Name)[0])
	for i, name := range twinsOf(c.Name) {
		twin := *c.DeepCopy()
		twin.Name = name
		twin.Env = append(twin.Env, fromAnnotation("SIDECARSET_VERSION", versionPrefix+name), fromAnnotation("SIDECARSET_VERSION_ALT", altVersionPrefix+name))
		in.pod.Annotations[versionPrefix+name], in.pod.Annotations[altVersionPrefix+name] = strconv.Itoa(1-i), strconv.Itoa(i)
		twins = append(twins, twin)
	}
	twins[1].Image = emptyImage
	return twins
}

func patchAnnotations(pod *corev1.Pod, patches []v1beta1.SidecarSetPatchPodMetadata) error {
	for _, patch := range patches {
		for key, value := range patch.Annotations {
			current, has := pod.Annotations[key]
			switch {
			case has && patch.PatchPolicy == v1beta1.SidecarSetRetainPatchPolicy:
				continue
			case current != "" && patch.PatchPolicy == v1beta1.SidecarSetMergePatchJSONPatchPolicy:
				merged, err := jsonpatch.MergePatch([]byte(current), []byte(value))
				if err != nil {
					return fmt.Errorf("merging into the pod's annotation %s: %w", key, err)
				}
				value = string(merged)
			}
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, value)
		}
	}
	return nil
}
