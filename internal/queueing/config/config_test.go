package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	head1 = "apiVersion: " + v1beta1 + "\nkind: Configuration\n"
	head2 = "apiVersion: " + v1beta2 + "\nkind: Configuration\n"
)

func parse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	return c
}

func TestAnEmptyFileDiffersFromNoneOnlyInItsFrameworks(t *testing.T) {
	want := Default()
	if !want.Integrations.Enabled("ray.io/rayjob") || !want.Integrations.Enabled(FrameworkPod) {
		t.Errorf("with no file, only %v are on", want.Integrations.Frameworks)
	}
	want.Integrations.Frameworks = []string{FrameworkJob}
	if got := parse(t, head2); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWaitForPodsReady(t *testing.T) {
	waits := func(timeout, recovery time.Duration, block bool, base int32) *WaitForPodsReady {
		return &WaitForPodsReady{
			Timeout: metav1.Duration{Duration: timeout}, RecoveryTimeout: &metav1.Duration{Duration: recovery}, BlockAdmission: block,
			RequeuingStrategy: RequeuingStrategy{Timestamp: Eviction, BackoffBaseSeconds: base, BackoffMaxSeconds: 3600},
		}
	}
	for text, want := range map[string]*WaitForPodsReady{
		head2:                       waits(30*time.Minute, 30*time.Minute, false, 60),
		head2 + "waitForPodsReady:": waits(30*time.Minute, 30*time.Minute, false, 60),
		head2 + "waitForPodsReady: {timeout: 1m, recoveryTimeout: 0s, requeuingStrategy: {backoffBaseSeconds: 0}}": waits(time.Minute, 0, false, 0),
		head2 + "featureGates: {DisableWaitForPodsReady: true}":                                                    nil,
		head1: nil,
		head1 + "waitForPodsReady: {timeout: 1m}":                                      nil,
		head1 + "waitForPodsReady: {enable: true}":                                     waits(5*time.Minute, 5*time.Minute, true, 60),
		head1 + "waitForPodsReady: {enable: true, blockAdmission: false, timeout: 1m}": waits(time.Minute, time.Minute, false, 60),
	} {
		if got := parse(t, text).WaitForPodsReady; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v, from:\n%s", got, want, text)
		}
	}
}

func TestFairSharingIsOnByItsBlockOrItsSwitch(t *testing.T) {
	for text, want := range map[string]bool{
		head2: false, head2 + "fairSharing: {}": true,
		head1 + "fairSharing: {}": false, head1 + "fairSharing: {enable: true}": true,
	} {
		if got := parse(t, text).FairSharing; (got != nil) != want || want && len(got.PreemptionStrategies) != 2 {
			t.Errorf("got %+v from:\n%s", got, text)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	plain := head2 + "manageJobsWithoutQueueName: true\n"
	json := `{"apiVersion": "` + v1beta2 + `",` + "\n\t" + `"kind": "Configuration", "manageJobsWithoutQueueName": true}`
	wrapped := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: any}\ndata:\n  other: x\n  " + ConfigMapKey + ": |\n    " + strings.ReplaceAll(plain, "\n", "\n    ")
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), "\ufeff---\n" + plain, "# note\n---\n" + plain + "---\n# end\n", json, "\ufeff" + json, wrapped,
	} {
		if !parse(t, text).ManageJobsWithoutQueueName {
			t.Errorf("the field was lost from:\n%s", text)
		}
	}
}

func TestPlumbingIsListed(t *testing.T) {
	c := parse(t, head2+`
clientConnection: {qps: 300}
metrics: {bindAddress: ":8443", enableClusterQueueResources: true}
featureGates: {PartialAdmission: true, MultiKueue: false, VectorizedResourceRequests: false, VisibilityOnDemand: true}`)
	want := []string{"clientConnection", "metrics.bindAddress", "featureGates[VectorizedResourceRequests]"}
	if !slices.Equal(c.Unneeded, want) || !c.Metrics.EnableClusterQueueResources || !c.Metrics.LocalQueueMetrics.Enable || !c.Fairlead.Visibility {
		t.Errorf("got %+v", c)
	}
}

func TestSparedNamespacesLeaveTheSelector(t *testing.T) {
	for text, want := range map[string]string{
		"namespace: old": "kubernetes.io/metadata.name notin (home,kube-system,old)",
		"managedJobsNamespaceSelector: {matchLabels: {queued: 'yes'}}": "kubernetes.io/metadata.name notin (home),queued=yes",
	} {
		c := parse(t, head2+text)
		c.Spare("home")
		if got := metav1.FormatLabelSelector(c.ManagedJobsNamespaceSelector); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusalsNameTheFieldOrLine(t *testing.T) {
	const mapping = "resources: {deviceClassMappings: [{name: gpu, deviceClassNames: [a]"
	for text, want := range map[string]string{
		"": "holds no Configuration",
		head2 + "fairlead: {kinds: [{apiVersion: example.com/v1, kind: Render}]}": "fairlead.kinds[0].suspend: Required",
		"- a":                                                        "holds no Configuration",
		strings.Repeat("#", maxSize+1):                               "larger than 1 MiB",
		head2 + "---\n" + head2:                                      "more than one document",
		"# note\n---\n" + head2 + "a: b: c":                          "line 5",
		"---\n" + head2 + "a: b: c":                                  "line 4",
		head2 + "namespace: a\nnamespace: b":                         "line 4",
		"kind: Pod":                                                  "kind: Unsupported",
		"kind: Configuration":                                        "apiVersion: Unsupported",
		"kind: ConfigMap\ndata: {a: 'kind: X'}":                      "data[a]: kind",
		head2 + "fairsharing: {}":                                    "fairsharing: Forbidden: unknown field",
		head2 + "fairSharing: {enable: false}":                       "fairSharing.enable: Forbidden",
		head1 + "fairSharing: {enable: maybe}":                       "fairSharing.enable: Invalid",
		head2 + "multiKueue: {origin: a/b}":                          "multiKueue.origin: Invalid value",
		head2 + "tls: {minVersion: VersionTLS13}":                    "tls.minVersion",
		head2 + "metrics: {customLabels: [{name: a}]}":               "metrics.customLabels",
		head2 + "waitForPodsReady: {timeout: soon}":                  "waitForPodsReady.timeout: Invalid",
		head2 + "waitForPodsReady: {timeout: -1m}":                   "waitForPodsReady.timeout: Invalid",
		head2 + "managedJobsNamespaceSelector: {}":                   "must not match the namespace kube-system",
		head2 + "integrations: {frameworks: [pod, job]}":             "integrations.frameworks[1]: Unsupported",
		head2 + "integrations: {externalFrameworks: [A]}":            "integrations.externalFrameworks[0]",
		head2 + "featureGates: {PartialAdmission: false}":            "featureGates[PartialAdmission]",
		head2 + "featureGates: {PriorityBoost: true}":                "featureGates[PriorityBoost]",
		head2 + "featureGates: {Nonsense: true}":                     "featureGates[Nonsense]",
		head2 + "admissionFairSharing: {resourceWeights: {cpu: -1}}": "admissionFairSharing.resourceWeights[cpu]",
		head2 + "fairSharing: {preemptionStrategies: [LessThanInitialShare, LessThanOrEqualToFinalShare]}":              "preemptionStrategies[1]",
		head2 + "resources: {transformations: [{input: a, outputs: {b: lots}}]}":                                        "resources.transformations[0].outputs[b]",
		head2 + mapping + "}, {name: b, deviceClassNames: [a]}]}":                                                       "deviceClassMappings[1].deviceClassNames[0]",
		head2 + mapping + ", sources: [{capacity: {}}]}]}":                                                              "sources[0].capacity: Forbidden",
		head2 + mapping + ", sources: [{counter: {name: m, driver: d, deviceSelector: {cel: {expression: '1 +'}}}}]}]}": "deviceSelector.cel.expression",
	} {
		path := filepath.Join(t.TempDir(), "config.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q, from:\n%.200s", err, want, text)
		}
	}
}
