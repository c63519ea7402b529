package config

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// FuzzConfiguration demands that a file is refused, or reads the same with Windows' line ends.
func FuzzConfiguration(f *testing.F) {
	for _, seed := range []string{
		head1 + "waitForPodsReady: {enable: true, timeout: 1m, requeuingStrategy: {backoffLimitCount: 3}}\nfairSharing: {enable: true}",
		head2 + "integrations: {frameworks: [pod, batch/job], externalFrameworks: [Foo.v1.example.com]}\nfeatureGates: {TopologyAwareScheduling: true}",
		head2 + "resources: {excludeResourcePrefixes: [a], transformations: [{input: a/b, strategy: Replace, outputs: {c/d: 1Gi}}]}",
		head2 + "managedJobsNamespaceSelector: {matchExpressions: [{key: k, operator: In, values: [v]}]}\nmultiKueue: {gcInterval: 1m}",
		"# none\n---\nkind: ConfigMap\ndata:\n  x: |\n    {apiVersion: " + v1beta2 + ", kind: Configuration}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse([]byte(text))
		if err != nil || strings.Contains(text, "\r") {
			return
		}
		if again, err := Parse([]byte(strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || !reflect.DeepEqual(c, again) {
			t.Fatalf("got %+v, and with CRLF %+v: %v", c, again, err)
		}
		c.Spare("fairlead-system")
	})
}

func TestEmptyDocumentsCostInProportion(t *testing.T) {
	const documents = 10_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	parse(t, strings.Repeat("#\n\n\n\n\n\n---\n", documents)+head2)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / documents; each > 20<<10 {
		t.Errorf("each took %d bytes", each)
	}
}
