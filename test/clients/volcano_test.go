package clients

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	applycore "k8s.io/client-go/applyconfigurations/core/v1"
	batch "volcano.sh/apis/pkg/apis/batch/v1alpha1"
	bus "volcano.sh/apis/pkg/apis/bus/v1alpha1"
	flow "volcano.sh/apis/pkg/apis/flow/v1alpha1"
	"volcano.sh/apis/pkg/apis/helpers"
	scheduling "volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	applybatch "volcano.sh/apis/pkg/client/applyconfiguration/batch/v1alpha1"
	applyscheduling "volcano.sh/apis/pkg/client/applyconfiguration/scheduling/v1beta1"
	volcano "volcano.sh/apis/pkg/client/clientset/versioned"
	volcanoinformers "volcano.sh/apis/pkg/client/informers/externalversions"

	"fairlead.dev/fairlead/test/harness"
)

const task = `tasks: [{name: w, replicas: 2, template: {metadata: {annotations: {sandbox.fairlead.dev/run-for: %s}},
  spec: {restartPolicy: Never, containers: [{name: app, image: "app:1", resources: {requests: {cpu: "1"}}}]}}}]`

func connectVolcano(t *testing.T) (*harness.Env, *volcano.Clientset) {
	e, _ := connect(t)
	return e, volcano.NewForConfigOrDie(e.Config)
}

func TestVolcanoJobThroughInformers(t *testing.T) {
	e, v := connectVolcano(t)
	factory := volcanoinformers.NewSharedInformerFactory(v, 0)
	jobs := factory.Batch().V1alpha1().Jobs().Lister().Jobs(e.Namespace)
	groups := factory.Scheduling().V1beta1().PodGroups().Lister().PodGroups(e.Namespace)
	queues := factory.Scheduling().V1beta1().Queues().Lister()
	factory.Batch().V1alpha1().CronJobs().Informer()
	factory.Topology().V1alpha1().HyperNodes().Informer()
	factory.Nodeinfo().V1alpha1().Numatopologies().Informer()
	factory.Start(t.Context().Done())
	synced(e, factory.WaitForCacheSync)

	create(e, v.SchedulingV1beta1().Queues(), `weight: 2, capability: {cpu: "8"}`)
	job := create(e, v.BatchV1alpha1().Jobs(e.Namespace), "queue: $NS, minAvailable: 2, "+fmt.Sprintf(task, "1h"))
	running := cached(e, jobs.Get, "to run", func(j *batch.Job) bool { return j.Status.State.Phase == batch.Running && j.Status.Running == 2 })
	cached(e, queues.Get, "to count the job", func(q *scheduling.Queue) bool { return q.Status.Running == 1 && q.Status.Allocated.Cpu().Value() == 2 })
	e.Eventually("the PodGroup to run", func() error {
		all, err := groups.List(labels.Everything())
		if err != nil || len(all) != 1 || all[0].Status.Phase != scheduling.PodGroupRunning {
			return fmt.Errorf("there are %+v", all)
		}
		return nil
	})

	job.update(func(j *batch.Job) { j.Spec.Tasks[0].Replicas = 3 })
	cached(e, jobs.Get, "to grow", func(j *batch.Job) bool { return j.Status.Running == 3 })
	_, err := v.BusV1alpha1().Commands(e.Namespace).Create(e.Ctx, &bus.Command{
		ObjectMeta: metav1.ObjectMeta{Name: "abort"}, Action: string(bus.AbortJobAction), TargetObject: metav1.NewControllerRef(running, helpers.JobKind),
	}, metav1.CreateOptions{})
	e.Must(err)
	cached(e, jobs.Get, "to be aborted", func(j *batch.Job) bool { return j.Status.State.Phase == batch.Aborted })
}

func TestVolcanoFlow(t *testing.T) {
	e, v := connectVolcano(t)
	create(e, v.FlowV1alpha1().JobTemplates(e.Namespace), fmt.Sprintf(task, "0s"))
	create(e, v.FlowV1alpha1().JobFlows(e.Namespace), "jobRetainPolicy: retain, flows: [{name: $NS}]").
		await("success", func(f *flow.JobFlow) bool {
			return f.Status.State.Phase == flow.Succeed && len(f.Status.CompletedJobs) == 1
		})
}

func TestVolcanoServerSideApply(t *testing.T) {
	e, v := connectVolcano(t)
	queues, jobs := v.SchedulingV1beta1().Queues(), v.BatchV1alpha1().Jobs(e.Namespace)
	applyQueue := func(manager string, spec *applyscheduling.QueueSpecApplyConfiguration) (*scheduling.Queue, error) {
		return queues.Apply(e.Ctx, applyscheduling.Queue(e.Namespace).WithSpec(spec), metav1.ApplyOptions{FieldManager: manager})
	}
	_, err := applyQueue("platform", applyscheduling.QueueSpec().WithWeight(3))
	e.Must(err)
	queue, err := applyQueue("finance", applyscheduling.QueueSpec().WithCapability(corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("8")}))
	if e.Must(err); queue.Spec.Weight != 3 || queue.Spec.Capability.Cpu().Value() != 8 {
		t.Errorf("two managers' fields came to %+v", queue.Spec)
	}
	if _, err := applyQueue("finance", applyscheduling.QueueSpec().WithWeight(5)); !apierrors.IsConflict(err) {
		t.Errorf("applying another manager's field gave %v", err)
	}

	applyJob := func(replicas int32) *batch.Job {
		t.Helper()
		worker := applybatch.TaskSpec().WithName("w").WithReplicas(replicas).WithTemplate(applycore.PodTemplateSpec().WithSpec(
			applycore.PodSpec().WithRestartPolicy(corev1.RestartPolicyNever).WithContainers(applycore.Container().WithName("app").WithImage("app:1"))))
		job, err := jobs.Apply(e.Ctx, applybatch.Job(e.Namespace, e.Namespace).WithSpec(applybatch.JobSpec().WithQueue(e.Namespace).WithTasks(worker)), metav1.ApplyOptions{FieldManager: "team"})
		e.Must(err)
		return job
	}
	first, job := applyJob(2), object[*batch.Job]{e, jobs}
	job.await("2 pods", func(j *batch.Job) bool { return j.Status.Running == 2 })
	if again := applyJob(2); again.Generation != first.Generation {
		t.Errorf("applying the same again changed %+v to %+v", first.Spec, again.Spec)
	}
	applyJob(3)
	job.await("3 pods", func(j *batch.Job) bool { return j.Status.Running == 3 })
}
