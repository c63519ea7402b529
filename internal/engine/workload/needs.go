package workload

import (
	"cmp"
	"errors"
	"slices"
)

// Reference names an object in the namespace of the one that refers to it.
type Reference struct{ APIVersion, Kind, Name string }

// need says that the names at a path are those of a kind.
type need struct {
	kind Reference
	at   Path
}

var (
	configMaps = Reference{APIVersion: "v1", Kind: "ConfigMap"}
	secrets    = Reference{APIVersion: "v1", Kind: "Secret"}
	claims     = Reference{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
	accounts   = Reference{APIVersion: "v1", Kind: "ServiceAccount"}

	containerNeeds = []need{
		{configMaps, "env[*].valueFrom.configMapKeyRef.name"}, {configMaps, "envFrom[*].configMapRef.name"},
		{secrets, "env[*].valueFrom.secretKeyRef.name"}, {secrets, "envFrom[*].secretRef.name"},
	}
	podNeeds = slices.Concat(
		within("containers[*]", containerNeeds), within("initContainers[*]", containerNeeds), within("ephemeralContainers[*]", containerNeeds),
		within("volumes[*]", []need{
			{configMaps, "configMap.name"}, {configMaps, "projected.sources[*].configMap.name"},
			{secrets, "*.secretName"}, {secrets, "*.secretRef.name"}, {secrets, "csi.nodePublishSecretRef.name"}, {secrets, "projected.sources[*].secret.name"},
			{claims, "persistentVolumeClaim.claimName"},
		}),
		[]need{{secrets, "imagePullSecrets[*].name"}, {accounts, "serviceAccountName"}, {accounts, "serviceAccount"}},
	)
	sparkNeeds = []need{
		{accounts, "spec.*.serviceAccount"}, {secrets, "spec.imagePullSecrets[*]"}, {secrets, "spec.*.secrets[*].name"},
		{configMaps, "spec.*.configMaps[*].name"}, {configMaps, "spec.sparkConfigMap"}, {configMaps, "spec.hadoopConfigMap"},
	}

	// everywhere lists what each cluster makes for itself in each namespace.
	everywhere = []Reference{accounts.named("default"), configMaps.named("kube-root-ca.crt")}
)

func (r Reference) named(name string) Reference { return Reference{r.APIVersion, r.Kind, name} }

func within(root Path, needs []need) []need {
	moved := make([]need, len(needs))
	for i, n := range needs {
		moved[i] = need{n.kind, root.join(n.at)}
	}
	return moved
}

func references(obj Object, needs []need) (found []Reference) {
	for _, n := range needs {
		for _, m := range n.at.matches(obj) {
			if name, _ := m.value.(string); name != "" && !slices.Contains(everywhere, n.kind.named(name)) {
				found = append(found, n.kind.named(name))
			}
		}
	}
	return found
}

// Needs lists, in order and once each, the objects without which obj cannot run.
func (p *Profile) Needs(obj Object, lookup Lookup) ([]Reference, error) {
	sets, err := p.PodSets(obj, lookup)
	if err != nil && !errors.Is(err, ErrMissing) {
		return nil, err
	}
	found := references(obj, p.needs)
	if ref := Path("spec.runtimeRef"); p.job != nil && p.job.Kind == trainJob.Kind && ref.join("kind").text(obj) == localRuntime.Kind {
		found = append(found, Reference{trainJob.APIVersion, localRuntime.Kind, ref.join("name").text(obj)})
	}
	// Each pod gets a claim of its own in place of a volume that is named like a claim template.
	generated := references(obj, []need{{claims, "spec.volumeClaimTemplates[*].metadata.name"}})
	for i := range sets {
		spec := tree(&sets[i].Template.Spec)
		spec["volumes"] = slices.DeleteFunc(Path("volumes").list(spec), func(volume any) bool {
			return slices.Contains(generated, claims.named(Path("name").text(volume)))
		})
		found = append(found, references(spec, podNeeds)...)
	}
	found = slices.DeleteFunc(found, func(r Reference) bool { return slices.Contains(generated, r) })
	slices.SortFunc(found, func(a, b Reference) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(found), nil
}
