package statefulset

import (
	"strings"
	"testing"

	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/settings"
)

// parse lays fields over a valid spec.
func parse(t *testing.T, fields ...string) *v1beta1.StatefulSet {
	t.Helper()
	set := &v1beta1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "s", UID: "set"}}
	const base = "selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}"
	for _, text := range append([]string{base}, fields...) {
		if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), &set.Spec); err != nil {
			t.Fatal(err)
		}
	}
	return set
}

func wantProblem(t *testing.T, given string, problems field.ErrorList, want string) {
	t.Helper()
	if want == "" && len(problems) > 0 || want != "" && (len(problems) != 1 || !strings.Contains(problems[0].Error(), want)) {
		t.Errorf("%s: want %q, got %v", given, want, problems)
	}
}

func TestBadInputIsRefusedByPath(t *testing.T) {
	const rolling, parallel = "updateStrategy: {rollingUpdate: ", "podManagementPolicy: Parallel, "
	for given, want := range map[string]string{
		`reserveOrdinals: [1, "2", "3-5", "7-7"]`:                   "",
		`reserveOrdinals: [1, "5-3"]`:                               `spec.reserveOrdinals[1]: Invalid value: "5-3": the range runs backwards`,
		`reserveOrdinals: ["0-2000000000"]`:                         "spec.reserveOrdinals[0]",
		`reserveOrdinals: ["0-99999999999999999999"]`:               "spec.reserveOrdinals[0]",
		`reserveOrdinals: [-1]`:                                     "spec.reserveOrdinals[0]",
		`reserveOrdinals: ["1-2-3"]`:                                "spec.reserveOrdinals[0]",
		"ordinals: {start: -1}":                                     "spec.ordinals.start",
		"selector: {matchLabels: {a: other}}":                       "spec.template.metadata.labels",
		"podManagementPolicy: Any":                                  "spec.podManagementPolicy",
		"persistentVolumeClaimRetentionPolicy: {whenScaled: Never}": "whenScaled",
		"scaleStrategy: {maxUnavailable: 0}":                        "spec.scaleStrategy.maxUnavailable",
		rolling + "{maxUnavailable: 2}}":                            "rollingUpdate.maxUnavailable",
		rolling + "{unorderedUpdate: {}}}":                          "rollingUpdate.unorderedUpdate",
		rolling + "{minReadySeconds: 301}}":                         "rollingUpdate.minReadySeconds",
		rolling + "{podUpdatePolicy: InPlaceOnly}}":                 "spec.template.spec.readinessGates",
		rolling + "{partition: 1}, type: OnDelete}":                 "spec.updateStrategy.rollingUpdate",
		parallel + rolling + "{maxUnavailable: 101%}}":              "rollingUpdate.maxUnavailable",
		parallel + rolling + "{maxUnavailable: 100%}}":              "",
	} {
		wantProblem(t, given, admit(parse(t, given), nil, settings.Settings{}), want)
	}
}

func TestEdits(t *testing.T) {
	const gated = "template: {spec: {readinessGates: [{conditionType: InPlaceUpdateReady}]}}"
	old := parse(t, gated, "updateStrategy: {rollingUpdate: {podUpdatePolicy: InPlaceOnly}}")
	if admit(old, nil, settings.Settings{}); *old.Spec.UpdateStrategy.RollingUpdate.Partition != 0 || *old.Spec.Replicas != 1 {
		t.Fatalf("stored %+v", old.Spec)
	}
	for given, want := range map[string]string{
		"serviceName: other": "spec.serviceName", "podManagementPolicy: Parallel": "spec.podManagementPolicy", "updateStrategy: {type: OnDelete}": "",
		"template: {spec: {containers: [{name: c, image: j}]}}": "", "template: {spec: {hostname: h}}": "InPlaceOnly",
		"template: {metadata: {labels: {kueue.x-k8s.io/queue-name: q}}}": "only on a new pod",
	} {
		set := old.DeepCopy()
		if err := yaml.Unmarshal([]byte("{"+given+"}"), &set.Spec); err != nil {
			t.Fatal(err)
		}
		wantProblem(t, given, admit(set, old, settings.Settings{}), want)
	}
}

func TestASetStoredWithoutDefaultsHasAGoal(t *testing.T) {
	set := parse(t)
	if goal, err := goalOf(set); err != nil || goal.Ordinals.Len() != 1 || goal.MaxUnavailable != 1 || goal.ClaimsGoWithSet || goal.ClaimsGoWithOrdinal || describe(set).MinReady != 0 {
		t.Errorf("got %+v, %v", goal, err)
	}
}

func TestClaimsChangeOnlyAsTheirVolumesCan(t *testing.T) {
	classes := func() ([]*storagev1.StorageClass, error) {
		return []*storagev1.StorageClass{{ObjectMeta: metav1.ObjectMeta{Name: "fixed"}}, {
			ObjectMeta: metav1.ObjectMeta{Name: "elastic", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}}, AllowVolumeExpansion: new(true),
		}}, nil
	}
	claims := func(name, size, more string) []claim {
		return parse(t, "volumeClaimTemplates: [{metadata: {name: "+name+"}, spec: {resources: {requests: {storage: "+size+"}}, "+more+"}}]").Spec.VolumeClaimTemplates
	}
	const fixed = "storageClassName: fixed"
	for want, change := range map[string][2][]claim{
		"":                           {claims("d", "1Gi", ""), claims("d", "2Gi", "")},
		"StorageClass fixed":         {claims("d", "1Gi", fixed), claims("d", "2Gi", fixed)},
		"only the size":              {claims("d", "1Gi", fixed), claims("d", "1Gi", "")},
		"Templates[0].metadata.name": {claims("d", "1Gi", ""), claims("e", "1Gi", "")},
		"added or removed":           {claims("d", "1Gi", ""), nil},
	} {
		problems, err := checkGrowth(change[1], change[0], classes)
		if err != nil {
			t.Fatal(err)
		}
		wantProblem(t, "a change", problems, want)
	}
}
