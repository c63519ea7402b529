package handover

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// flags returns a program's flags by name. One that has no value is "true", and
// one that is repeated has its values joined by commas. r may be nil.
func (r *running) flags() map[string]string {
	flags := map[string]string{}
	if r == nil {
		return flags
	}
	words := slices.Concat(r.container.Command, r.container.Args)
	for i, word := range words {
		if !strings.HasPrefix(word, "-") {
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !joined {
			// Volcano's manifests end their arguments with a shell's redirection.
			if value = "true"; i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") && words[i+1] != "2>&1" {
				value = words[i+1]
			}
		}
		if earlier, repeated := flags[name]; repeated {
			value = earlier + "," + value
		}
		flags[name] = value
	}
	return flags
}

// gates returns the feature gates that a program's flags set.
func (r *running) gates() map[string]bool {
	gates := map[string]bool{}
	for pair := range strings.SplitSeq(r.flags()["feature-gates"], ",") {
		name, value, _ := strings.Cut(pair, "=")
		if on, err := strconv.ParseBool(strings.TrimSpace(value)); err == nil {
			gates[strings.TrimSpace(name)] = on
		}
	}
	return gates
}

// fixed is a flag or a gate for which Fairlead has one behaviour.
type fixed struct {
	// value is the one that says what Fairlead does.
	value   string
	verdict Verdict
	message string
}

// judgeFlags notes each flag, and each gate, that is set otherwise than table says.
func (h *Handover) judgeFlags(r *running, table map[string]fixed) {
	given := map[string]string{}
	for name, value := range r.flags() {
		given["--"+name] = value
	}
	for name, on := range r.gates() {
		given[name] = strconv.FormatBool(on)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if rule, listed := table[name]; listed && given[name] != rule.value {
			h.note(rule.verdict, r.String(), name+"="+given[name], rule.message)
		}
	}
}

// mounted reads the file that a flag names from the ConfigMap that provides it.
// It returns nothing if the flag is not given, or if the file comes from elsewhere, which it notes.
func (h *Handover) mounted(ctx context.Context, r *running, flag string) (source kube.Key, text string, err error) {
	file := r.flags()[flag]
	if file == "" {
		return source, "", nil
	}
	for _, mount := range r.container.VolumeMounts {
		rest, within := strings.CutPrefix(path.Join("/", file)+"/", path.Join("/", mount.MountPath)+"/")
		at := slices.IndexFunc(r.pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name && v.ConfigMap != nil })
		if !within || at < 0 {
			continue
		}
		volume, key := r.pod.Volumes[at].ConfigMap, path.Join(mount.SubPath, rest)
		if item := slices.IndexFunc(volume.Items, func(item corev1.KeyToPath) bool { return item.Path == key }); item >= 0 {
			key = volume.Items[item].Key
		}
		source = kube.Key{Namespace: r.Namespace, Name: volume.Name}
		data, err := h.readData(ctx, source)
		if text, ok := data[key]; ok || err != nil {
			return source, text, err
		}
	}
	h.note(Refused, r.String(), "--"+flag, "the file "+file+" is in no ConfigMap, so it cannot be judged or carried over")
	return kube.Key{}, "", nil
}

// readData returns nothing for a ConfigMap that does not exist.
func (h *Handover) readData(ctx context.Context, key kube.Key) (map[string]string, error) {
	stored, err := kube.ClientFor[*corev1.ConfigMap](h.cluster).Fetch(ctx, key.Namespace, key.Name)
	if err == nil {
		return stored.Data, nil
	} else if kube.UnlessGone(err) != nil {
		return nil, fmt.Errorf("reading the ConfigMap %s: %w", key, err)
	}
	return nil, nil
}
