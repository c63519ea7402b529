package snapshot

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/internal/kube"
)

// Wherever tenants write freely, a snapshot lists what it keeps and not what it
// drops, so that a field which is added later leaks nothing.

type object = map[string]any

func words(text string) sets.Set[string] { return sets.New(strings.Fields(text)...) }

var (
	podFields = words(`containers initContainers volumes affinity tolerations topologySpreadConstraints nodeSelector nodeName schedulerName
		schedulingGates readinessGates priority priorityClassName preemptionPolicy runtimeClassName overhead resources resourceClaims
		restartPolicy activeDeadlineSeconds terminationGracePeriodSeconds hostNetwork hostUsers os selector namespace namespaceSelector updateStrategy`)
	containerFields = words("name image resources ports restartPolicy restartPolicyRules resizePolicy")
	volumeFields    = words("name persistentVolumeClaim ephemeral")
	// dropped are the fields of known kinds that hold drivers' settings, or what a container printed.
	dropped = words("managedFields volumeAttributes parameters mountOptions flexVolume attachmentMetadata config data terminated.message lastState")
	// foreignText are the fields of other operators' jobs whose text is kept, and foreignTrees those that are kept whole.
	foreignText  = words("apiVersion apiGroup kind name groupName type status reason state phase managedBy priorityClassName priorityClass memory memoryOverhead coreRequest coreLimit mode submissionMode")
	foreignTrees = words("resources resourcesPerNode nodeSelector tolerations affinity selector")
	// foreignSettings matches those of their fields that go whole, since the keys in them are the tenant's too.
	foreignSettings = regexp.MustCompile(`(?i)env|conf$|params|secret`)
	// domains are those whose annotations bear on scheduling, with their subdomains.
	domains = words(`fairlead.dev volcano.sh kueue.x-k8s.io kruise.io scheduling.k8s.io scheduler.alpha.kubernetes.io volume.kubernetes.io volume.beta.kubernetes.io
		pv.kubernetes.io storageclass.kubernetes.io storage.alpha.kubernetes.io deployment.kubernetes.io batch.kubernetes.io resource.kubernetes.io sla-waiting-time`)
)

// scrub takes out all that scheduling does not read and that could be confidential.
func scrub(obj *kube.Unstructured) {
	kind := obj.GroupVersionKind().GroupKind()
	data, _ := obj.Object["data"].(object)
	scrubValue(obj.Object, "", !listed(kind) && kind.String() != "ConfigMap")
	if delete(obj.Object, "binaryData"); kind.String() == "ConfigMap" {
		if key := KeptKey(kube.KeyOf(obj)); data[key] != nil {
			obj.Object["data"] = object{key: data[key]}
		}
	}
}

// scrubValue reports whether to keep the value of a field.
func scrubValue(value any, field string, foreign bool) bool {
	switch value := value.(type) {
	case string:
		return !foreign || foreignText.Has(field)
	case []any:
		keep := true
		for _, item := range value {
			keep = scrubValue(item, field, foreign) && keep
		}
		return keep
	case object:
		// A SidecarSet, or a patch, may have init containers alone. Other operators put those beside their own fields.
		_, isPod := value["containers"].([]any)
		switch isPod = isPod || !foreign && value["initContainers"] != nil; {
		case field == "annotations":
			maps.DeleteFunc(value, func(key string, _ any) bool { return !bearsOnScheduling(key) })
			return true
		case slices.Contains([]string{"labels", "matchLabels", "nodeSelector", "nodeLabels", "minTaskMember"}, field):
			return true // the keys are users' own
		case isPod:
			scrubPod(value)
			foreign = false
		}
		maps.DeleteFunc(value, func(key string, member any) bool {
			return dropped.Has(key) || dropped.Has(field+"."+key) || foreign && foreignSettings.MatchString(key) ||
				!scrubValue(member, key, foreign && !foreignTrees.Has(key) && (field != "" || key != "metadata"))
		})
	}
	return true
}

func scrubPod(spec object) {
	keep := func(value any, fields sets.Set[string]) {
		members, _ := value.(object)
		maps.DeleteFunc(members, func(key string, _ any) bool { return !fields.Has(key) })
	}
	keep(spec, podFields)
	for list, fields := range map[string]sets.Set[string]{"containers": containerFields, "initContainers": containerFields, "volumes": volumeFields} {
		items, _ := spec[list].([]any)
		for _, item := range items {
			keep(item, fields)
		}
	}
}

func bearsOnScheduling(annotation string) bool {
	for domain, _, _ := strings.Cut(annotation, "/"); domain != ""; _, domain, _ = strings.Cut(domain, ".") {
		if domains.Has(domain) {
			return true
		}
	}
	return false
}
