package imagepull

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/nodeimage"
	"fairlead.dev/fairlead/internal/valid"
)

const (
	maxImages  = 255
	maxSecrets = 64
	// maxSandboxConfig is in bytes. Each node gets a copy.
	maxSandboxConfig = 64 << 10
)

var specPath = field.NewPath("spec")

// Hooks declares the admission of the three kinds.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(c, func(ctx context.Context, in webhook.Request[*job]) (field.ErrorList, error) {
			spec := &in.Object.Spec
			problems := admitTemplate(&spec.ImagePullJobTemplate, specPath)
			if _, err := nodeimage.Parse(spec.Image); err != nil {
				problems = append(problems, field.Invalid(specPath.Child("image"), spec.Image, err.Error()))
			}
			if len(problems) > 0 || in.Old != nil && in.Old.Spec.Image == spec.Image && slices.Equal(in.Old.Spec.PullSecrets, spec.PullSecrets) {
				return problems, nil
			}
			return mayReadAll(ctx, c, in.User, in.Object.Namespace, spec.PullSecrets, specPath)
		}, webhook.Create, webhook.Update),
		webhook.For(c, func(ctx context.Context, in webhook.Request[*listJob]) (field.ErrorList, error) {
			return AdmitList(ctx, c, in.User, in.Object.Namespace, &in.Object.Spec, &cmp.Or(in.Old, &listJob{}).Spec, specPath)
		}, webhook.Create, webhook.Update),
		webhook.For(c, func(ctx context.Context, in webhook.Request[*v1beta1.NodeImage]) (field.ErrorList, error) {
			return admitNodeImage(ctx, c, in)
		}, webhook.Create, webhook.Update),
	}
}

// AdmitList defaults and checks the spec of an ImageListPullJob. old is empty on create.
func AdmitList(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace string, spec, old *v1beta1.ImageListPullJobSpec, path *field.Path) (field.ErrorList, error) {
	at := path.Child("images")
	if len(spec.Images) == 0 {
		return field.ErrorList{field.Required(at, "name at least one image")}, nil
	} else if len(spec.Images) > maxImages {
		return field.ErrorList{field.TooMany(at, len(spec.Images), maxImages)}, nil
	}
	problems := admitTemplate(&spec.ImagePullJobTemplate, path)
	for i, text := range spec.Images {
		if _, err := nodeimage.Parse(text); err != nil {
			problems = append(problems, field.Invalid(at.Index(i), text, err.Error()))
		}
	}
	problems = append(problems, valid.Unique(at, spec.Images)...)
	if len(problems) > 0 || slices.Equal(old.Images, spec.Images) && slices.Equal(old.PullSecrets, spec.PullSecrets) {
		return problems, nil
	}
	return mayReadAll(ctx, c, user, namespace, spec.PullSecrets, path)
}

// defaulted shares memory with t and changes none of it.
func defaulted(t v1beta1.ImagePullJobTemplate) v1beta1.ImagePullJobTemplate {
	policy := *cmp.Or(t.PullPolicy, &v1beta1.PullPolicy{})
	policy.TimeoutSeconds = cmp.Or(policy.TimeoutSeconds, new(nodeimage.DefaultTimeoutSeconds))
	policy.BackoffLimit = cmp.Or(policy.BackoffLimit, new(nodeimage.DefaultBackoffLimit))
	t.PullPolicy, t.ImagePullPolicy = &policy, cmp.Or(t.ImagePullPolicy, v1beta1.PullIfNotPresent)
	t.CompletionPolicy.Type = cmp.Or(t.CompletionPolicy.Type, v1beta1.Always)
	return t
}

func parallelism(value *intstr.IntOrString) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(value, new(intstr.FromInt32(1))).String(), 10, 31)
	return int(n), err
}

func admitTemplate(t *v1beta1.ImagePullJobTemplate, path *field.Path) field.ErrorList {
	*t = defaulted(*t)
	problems := slices.Concat(
		fanout.AdmitCompletion(&t.CompletionPolicy, path),
		validatePull(t.ImagePullPolicy, t.PullPolicy.TimeoutSeconds, t.PullPolicy.BackoffLimit, path),
		valid.Selector(path.Child("podSelector"), t.PodSelector),
	)
	if deadline, timeout := t.CompletionPolicy.ActiveDeadlineSeconds, *t.PullPolicy.TimeoutSeconds; deadline != nil && *deadline < int64(timeout) {
		problems = append(problems, field.Invalid(path.Child("completionPolicy", "activeDeadlineSeconds"), *deadline,
			fmt.Sprintf("must be at least pullPolicy.timeoutSeconds, which is %d", timeout)))
	}
	if _, err := parallelism(t.Parallelism); err != nil {
		problems = append(problems, field.Invalid(path.Child("parallelism"), t.Parallelism, "must be a number of nodes, and not a percentage"))
	}
	if s, at := t.Selector, path.Child("selector"); s != nil {
		problems = slices.Concat(problems, valid.Selector(at, &s.LabelSelector), valid.Unique(at.Child("names"), s.Names))
		if s.Names != nil && len(s.MatchLabels)+len(s.MatchExpressions) > 0 {
			problems = append(problems, field.Forbidden(at.Child("names"), "cannot be set together with labels"))
		}
		if t.PodSelector != nil {
			problems = append(problems, field.Forbidden(path.Child("podSelector"), "cannot be set together with selector"))
		}
	}
	if sizeOf(t.SandboxConfig) > maxSandboxConfig {
		problems = append(problems, field.TooLong(path.Child("sandboxConfig"), "", maxSandboxConfig))
	}
	if len(t.PullSecrets) > maxSecrets {
		return append(problems, field.TooMany(path.Child("pullSecrets"), len(t.PullSecrets), maxSecrets))
	}
	for i, name := range t.PullSecrets {
		if validation.NameIsDNSSubdomain(name, false) != nil {
			problems = append(problems, field.Invalid(path.Child("pullSecrets").Index(i), name, "must be the name of a Secret in the job's own namespace"))
		}
	}
	return problems
}

func validatePull(policy v1beta1.ImagePullPolicy, timeout, retries *int32, path *field.Path) field.ErrorList {
	return slices.Concat(
		valid.OneOf(path.Child("imagePullPolicy"), cmp.Or(policy, v1beta1.PullIfNotPresent), v1beta1.PullIfNotPresent, v1beta1.PullAlways),
		valid.NotNegative(path.Child("pullPolicy", "timeoutSeconds"), timeout), valid.NotNegative(path.Child("pullPolicy", "backoffLimit"), retries),
	)
}

func mayRead(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace, secret string, path *field.Path) (field.ErrorList, error) {
	return webhook.Require(ctx, c, user, authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Namespace: namespace, Name: secret}, path)
}

func mayReadAll(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace string, secrets []string, spec *field.Path) (field.ErrorList, error) {
	for i, name := range secrets {
		if problems, err := mayRead(ctx, c, user, namespace, name, spec.Child("pullSecrets").Index(i)); problems != nil || err != nil {
			return problems, err
		}
	}
	return nil, nil
}

func admitNodeImage(ctx context.Context, c *kube.Cluster, in webhook.Request[*v1beta1.NodeImage]) (problems field.ErrorList, err error) {
	node, old, path := in.Object, cmp.Or(in.Old, &v1beta1.NodeImage{}), specPath.Child("images")
	if n := countEntries(node); n > maxEntries {
		return field.ErrorList{field.TooMany(path, n, maxEntries)}, nil
	}
	for _, name := range slices.Sorted(maps.Keys(node.Spec.Images)) {
		image, at := node.Spec.Images[name], path.Key(name)
		tags := make([]string, len(image.Tags))
		for i := range image.Tags {
			tags[i] = image.Tags[i].Tag
			problems = append(problems, admitEntry(name, &image.Tags[i], old, at.Child("tags").Index(i))...)
		}
		problems = append(problems, valid.Unique(at.Child("tags"), tags)...)
		// Whoever adds a pull needs the right to the Secrets that it will use, whoever listed them.
		for i, secret := range image.PullSecrets {
			at := at.Child("pullSecrets").Index(i)
			if validation.NameIsDNSLabel(secret.Namespace, false) != nil || validation.NameIsDNSSubdomain(secret.Name, false) != nil {
				problems = append(problems, field.Invalid(at, secret, "must hold the namespace and the name of a Secret"))
			} else if len(problems) == 0 && newlyUsed(secret, name, node, old) {
				if problems, err = mayRead(ctx, c, in.User, secret.Namespace, secret.Name, at); err != nil {
					return nil, err
				}
			}
		}
	}
	return problems, nil
}

func newlyUsed(secret v1beta1.ReferenceObject, name string, node, old *v1beta1.NodeImage) bool {
	return !slices.Contains(old.Spec.Images[name].PullSecrets, secret) || slices.ContainsFunc(node.Spec.Images[name].Tags, func(entry v1beta1.ImageTagSpec) bool {
		was := nodeimage.Entry(old, nodeimage.Image{Name: name, Tag: entry.Tag})
		return nodeimage.Asker(&entry) == nodeimage.CopiedFor(secret) && (was == nil || was.Version != entry.Version || nodeimage.Asker(was) != nodeimage.Asker(&entry))
	})
}

func admitEntry(name string, entry *v1beta1.ImageTagSpec, old *v1beta1.NodeImage, path *field.Path) field.ErrorList {
	image := nodeimage.Image{Name: name, Tag: entry.Tag}
	if was := nodeimage.Entry(old, image); was != nil && was.Version == entry.Version {
		entry.CreatedAt = cmp.Or(entry.CreatedAt, was.CreatedAt)
	} else if was != nil && entry.CreatedAt.Equal(was.CreatedAt) {
		entry.CreatedAt = nil // the node's time to answer counts from the new request
	}
	entry.CreatedAt, entry.PullPolicy = cmp.Or(entry.CreatedAt, fanout.Now()), cmp.Or(entry.PullPolicy, &v1beta1.ImageTagPullPolicy{})
	policy := entry.PullPolicy
	policy.TimeoutSeconds = cmp.Or(policy.TimeoutSeconds, new(nodeimage.DefaultTimeoutSeconds))
	policy.BackoffLimit = cmp.Or(policy.BackoffLimit, new(nodeimage.DefaultBackoffLimit))
	problems := slices.Concat(
		validatePull(entry.ImagePullPolicy, policy.TimeoutSeconds, policy.BackoffLimit, path),
		valid.NotNegative(path.Child("pullPolicy", "activeDeadlineSeconds"), policy.ActiveDeadlineSeconds),
		valid.NotNegative(path.Child("pullPolicy", "ttlSecondsAfterFinished"), policy.TTLSecondsAfterFinished),
		valid.NotNegative(path.Child("version"), &entry.Version),
	)
	if _, err := nodeimage.Parse(image.String()); err != nil {
		problems = append(problems, field.Invalid(path.Child("tag"), image.String(), err.Error()))
	}
	return problems
}
