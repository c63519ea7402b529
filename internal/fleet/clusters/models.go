package clusters

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
)

var modelled = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceStorage, corev1.ResourceEphemeralStorage}

// standardModels sorts the grades and opens up both ends, so that every node has one.
func standardModels(models []cluster.ResourceModel) []cluster.ResourceModel {
	if len(models) == 0 {
		models = defaultModels()
	}
	slices.SortStableFunc(models, func(a, b cluster.ResourceModel) int { return cmp.Compare(a.Grade, b.Grade) })
	for i := range models[0].Ranges {
		models[0].Ranges[i].Min = *resource.NewQuantity(0, resource.DecimalSI)
	}
	highest := models[len(models)-1].Ranges
	for i := range highest {
		highest[i].Max = *resource.NewQuantity(math.MaxInt64, resource.DecimalSI)
	}
	return models
}

func defaultModels() (models []cluster.ResourceModel) {
	cpus := []int64{0, 1, 2, 4, 8, 16, 32, 64, 128, 0}
	gibibytes := []int64{0, 4, 16, 32, 64, 128, 256, 512, 1024, 0}
	for grade := range uint(len(cpus) - 1) {
		between := func(name corev1.ResourceName, bounds []int64, unit int64, format resource.Format) cluster.ResourceModelRange {
			return cluster.ResourceModelRange{Name: name, Min: *resource.NewQuantity(bounds[grade]*unit, format), Max: *resource.NewQuantity(bounds[grade+1]*unit, format)}
		}
		models = append(models, cluster.ResourceModel{Grade: grade, Ranges: []cluster.ResourceModelRange{
			between(corev1.ResourceCPU, cpus, 1, resource.DecimalSI), between(corev1.ResourceMemory, gibibytes, 1<<30, resource.BinarySI),
		}})
	}
	return models
}

func validateModels(models []cluster.ResourceModel) (problems field.ErrorList) {
	for i, model := range models {
		path := specPath.Child("resourceModels").Index(i)
		if i > 0 && model.Grade == models[i-1].Grade {
			return append(problems, field.Duplicate(path.Child("grade"), model.Grade))
		}
		if len(model.Ranges) == 0 || !slices.EqualFunc(model.Ranges, models[0].Ranges, func(a, b cluster.ResourceModelRange) bool { return a.Name == b.Name }) {
			return append(problems, field.Invalid(path.Child("ranges"), field.OmitValueType{}, "every grade must list the same resources, at least one, in the same order"))
		}
		for j, bounds := range model.Ranges {
			path := path.Child("ranges").Index(j)
			switch {
			case !slices.Contains(modelled, bounds.Name):
				problems = append(problems, field.NotSupported(path.Child("name"), bounds.Name, modelled))
			case bounds.Max.Cmp(bounds.Min) <= 0:
				problems = append(problems, field.Invalid(path.Child("max"), bounds.Max.String(), "must be more than min"))
			case i > 0 && !bounds.Min.Equal(models[i-1].Ranges[j].Max):
				problems = append(problems, field.Invalid(path.Child("min"), bounds.Min.String(), "must equal the max of the grade below"))
			}
		}
	}
	return problems
}
