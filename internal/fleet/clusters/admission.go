package clusters

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/http/httpguts"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/gateway"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/valid"
)

var specPath = field.NewPath("spec")

type request = webhook.Request[*cluster.Cluster]

func clusterHook(c *kube.Cluster) webhook.Hook {
	clusters := kube.Watch[*cluster.Cluster](c)
	return webhook.For(c, func(ctx context.Context, r request) (field.ErrorList, error) {
		var old cluster.ClusterSpec
		if r.Old != nil {
			old = r.Old.Spec
		} else if !slices.Contains(r.Object.Finalizers, cluster.Finalizer) {
			r.Object.Finalizers = append(r.Object.Finalizers, cluster.Finalizer)
		}
		setDefaults(&r.Object.Spec, old)
		if problems := slices.Concat(validate(r.Object), checkID(r.Object, old.ID, clusters.List())); len(problems) > 0 {
			return problems, nil
		}
		return checkRights(ctx, c, r, old)
	}, webhook.Create, webhook.Update)
}

func setDefaults(spec *cluster.ClusterSpec, old cluster.ClusterSpec) {
	// A manifest that is applied again brings back its zone, beside the zones that were made of it.
	if spec.Zone != "" && (len(spec.Zones) == 0 || len(spec.Zones) == 1 && slices.Equal(spec.Zones, old.Zones)) {
		spec.Zone, spec.Zones = "", []string{spec.Zone}
	}
	if spec.ID == "" {
		spec.ID = old.ID
	}
	for i := range spec.Taints {
		taint := &spec.Taints[i]
		if taint.Effect != corev1.TaintEffectNoExecute || taint.TimeAdded != nil {
			continue
		}
		taint.TimeAdded = new(metav1.Now())
		if was := indexOf(old.Taints, *taint); was >= 0 && old.Taints[was].TimeAdded != nil {
			taint.TimeAdded = old.Taints[was].TimeAdded
		}
	}
	spec.ResourceModels = standardModels(spec.ResourceModels)
}

func validate(c *cluster.Cluster) (problems field.ErrorList) {
	invalid := func(path *field.Path, value string, faults ...string) {
		for _, fault := range faults {
			problems = append(problems, field.Invalid(path, value, fault))
		}
	}
	name, spec := field.NewPath("metadata", "name"), c.Spec
	if invalid(name, c.Name, validation.IsDNS1123Label(c.Name)...); len(c.Name) > cluster.MaxNameLength {
		invalid(name, c.Name, validation.MaxLenError(cluster.MaxNameLength))
	}
	// The addresses are not quoted, since they may hold a password.
	if err := member.CheckServer(spec.APIEndpoint); err != nil && spec.APIEndpoint != "" {
		problems = append(problems, field.Invalid(specPath.Child("apiEndpoint"), field.OmitValueType{}, err.Error()))
	}
	if _, err := member.ParseProxy(spec.ProxyURL); err != nil && spec.ProxyURL != "" {
		problems = append(problems, field.Invalid(specPath.Child("proxyURL"), field.OmitValueType{}, err.Error()))
	}
	for header, value := range spec.ProxyHeader {
		if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(value) {
			invalid(specPath.Child("proxyHeader"), header, "must be an HTTP header")
		}
	}
	for _, ref := range secretRefs(spec) {
		invalid(ref.path.Child("namespace"), ref.Namespace, validation.IsDNS1123Label(ref.Namespace)...)
		invalid(ref.path.Child("name"), ref.Name, validation.IsDNS1123Subdomain(ref.Name)...)
	}
	invalid(specPath.Child("provider"), spec.Provider, validation.IsValidLabelValue(spec.Provider)...)
	invalid(specPath.Child("region"), spec.Region, validation.IsValidLabelValue(spec.Region)...)
	for i, zone := range spec.Zones {
		invalid(specPath.Child("zones").Index(i), zone, validation.IsValidLabelValue(zone)...)
	}
	if spec.Zone != "" {
		invalid(specPath.Child("zone"), spec.Zone, "must not be set together with zones")
	}
	return slices.Concat(problems, validateTaints(spec.Taints), validateModels(spec.ResourceModels))
}

func validateTaints(taints []corev1.Taint) (problems field.ErrorList) {
	effects := []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute}
	for i, taint := range taints {
		path := specPath.Child("taints").Index(i)
		problems = append(problems, metavalidation.ValidateLabelName(taint.Key, path.Child("key"))...)
		for _, fault := range validation.IsValidLabelValue(taint.Value) {
			problems = append(problems, field.Invalid(path.Child("value"), taint.Value, fault))
		}
		problems = append(problems, valid.OneOf(path.Child("effect"), taint.Effect, effects...)...)
		if indexOf(taints, taint) < i {
			problems = append(problems, field.Duplicate(path, taint.Key+":"+string(taint.Effect)))
		}
	}
	return problems
}

func checkID(c *cluster.Cluster, was string, all []*cluster.Cluster) field.ErrorList {
	path := specPath.Child("id")
	if c.Spec.ID == was {
		return nil
	} else if was != "" {
		return field.ErrorList{field.Invalid(path, c.Spec.ID, fmt.Sprintf("the name %s belongs to the cluster with id %s; unjoin that one first", c.Name, was))}
	}
	for _, other := range all {
		if other.Spec.ID == c.Spec.ID && other.Name != c.Name {
			return field.ErrorList{field.Invalid(path, c.Spec.ID, "this cluster has already joined, as "+other.Name)}
		}
	}
	return nil
}

type secretRef struct {
	*cluster.LocalSecretReference
	path *field.Path
}

func secretRefs(spec cluster.ClusterSpec) []secretRef {
	refs := []secretRef{{spec.SecretRef, specPath.Child("secretRef")}, {spec.ImpersonatorSecretRef, specPath.Child("impersonatorSecretRef")}}
	return slices.DeleteFunc(refs, func(ref secretRef) bool { return ref.LocalSecretReference == nil })
}

// route is the part of a spec that decides where the hub sends which Secret.
func route(spec cluster.ClusterSpec) cluster.ClusterSpec {
	return cluster.ClusterSpec{
		SyncMode: spec.SyncMode, APIEndpoint: spec.APIEndpoint, SecretRef: spec.SecretRef, ImpersonatorSecretRef: spec.ImpersonatorSecretRef,
		InsecureSkipTLSVerification: spec.InsecureSkipTLSVerification, ProxyURL: spec.ProxyURL,
	}
}

func checkRights(ctx context.Context, c *kube.Cluster, r request, old cluster.ClusterSpec) (problems field.ErrorList, err error) {
	user, forwarded, err := gateway.Caller(ctx, c, r.User)
	if err != nil {
		return nil, err
	}
	if forwarded && r.Old == nil {
		// An apply that creates was authorised only as a patch.
		allowed, err := webhook.Allowed(ctx, c, user, authorizationv1.ResourceAttributes{Verb: "create", Group: cluster.GroupName, Resource: "clusters"})
		if err != nil {
			return nil, err
		} else if !allowed {
			return nil, apierrors.NewForbidden(cluster.SchemeGroupVersion.WithResource("clusters").GroupResource(), r.Object.Name, fmt.Errorf("%s may not create Clusters", user.Username))
		}
	}
	if equality.Semantic.DeepEqual(route(r.Object.Spec), route(old)) {
		return nil, nil
	}
	for _, ref := range secretRefs(r.Object.Spec) {
		allowed, err := webhook.Allowed(ctx, c, user, authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Namespace: ref.Namespace, Name: ref.Name})
		if err != nil {
			return nil, err
		} else if !allowed {
			problems = append(problems, field.Forbidden(ref.path, user.Username+" may not read this Secret, and so may not choose where its token is sent"))
		}
	}
	return problems, nil
}
