// Package works writes the Works that carry objects to members, and defines the
// marks by which a Work, its binding and its copies are known.
package works

import (
	"hash/fnv"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/rand"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// BindingName names the binding of a template.
func BindingName(kind, name string) string { return clean(name + "-" + kind) }

// Key names the Work that carries an object to a member.
func Key(member, kind string, object kube.Key) kube.Key {
	identity := BindingName(kind, object.Name)
	if object.Namespace != "" {
		identity = object.Namespace + "-" + identity
	}
	return kube.Key{Namespace: cluster.ExecutionNamespace(member), Name: clean(object.Name) + "-" + Hash(identity)}
}

// Hash shortens text to at most ten characters that suit any name.
func Hash(text string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // it cannot fail
	return rand.SafeEncodeString(strconv.FormatUint(uint64(hash.Sum32()), 10))
}

// The names of roles may hold what those of custom objects may not.
func clean(name string) string { return strings.ToLower(strings.ReplaceAll(name, ":", ".")) }
