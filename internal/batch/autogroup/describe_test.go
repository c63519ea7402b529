package autogroup

import (
	"strings"
	"testing"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

func TestMinMember(t *testing.T) {
	for _, test := range []struct {
		name, annotation string
		owner            owner
		want             int32
		catch            string
	}{
		{"unset", "", owner{replicas: new(int32(5))}, 1, ""},
		{"an owner without replicas", "4", owner{}, 4, ""},
		{"enough replicas", "4", owner{replicas: new(int32(4))}, 4, ""},
		{"a step of a rollout", "4", owner{replicas: new(int32(2)), rolloutTarget: 4}, 2, ""},
		{"a Deployment smaller than its gang", "4", owner{replicas: new(int32(1)), rolloutTarget: 3}, 4, "asks for 3"},
		{"pods made one by one", "2", owner{replicas: new(int32(4)), oneByOne: true}, 2, "Parallel"},
		{"negative", "-2", owner{}, 1, "not a number of pods"},
		{"past 32 bits", "2147483648", owner{}, 1, "not a number of pods"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.annotation != "" {
				test.owner.annotations = map[string]string{schedulingv1beta1.GroupMinMemberAnnotation: test.annotation}
			}
			size, catch := test.owner.minMember()
			if size != test.want || !strings.Contains(catch, test.catch) || (catch == "") != (test.catch == "") {
				t.Errorf("got %d and %q, want %d and %q", size, catch, test.want, test.catch)
			}
		})
	}
}
