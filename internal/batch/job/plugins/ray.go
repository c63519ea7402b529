package plugins

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// ray turns a Job into a Ray cluster.
func ray(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	head, headContainer := roleFlag(flags, "head"), flags.String("headContainer", "head", "")
	worker, workerContainer := roleFlag(flags, "worker"), flags.String("workerContainer", "worker", "")
	gcs, dashboard, client := portFlag(flags, "port", 6379), portFlag(flags, "dashboardPort", 8265), portFlag(flags, "clientPort", 10001)
	ports := []struct {
		name   string
		number *int32
	}{{"gcs", gcs}, {"dashboard", dashboard}, {"client-server", client}}
	const suffix = "-head-svc"
	return plugin{
		check: func() error {
			if *gcs == *dashboard || *gcs == *client || *dashboard == *client {
				return errors.New("--port, --dashboardPort and --clientPort must differ")
			}
			return cmp.Or(requireTask(job, "head", *head), requireLabel(job, suffix))
		},
		decorate: func(m member) {
			for c := range m.regular() {
				switch {
				case m.task == *head && c.Name == *headContainer:
					c.Command = []string{"sh", "-c", fmt.Sprintf(
						"ray start --head --block --dashboard-host=0.0.0.0 --port=%d --dashboard-port=%d --ray-client-server-port=%d", *gcs, *dashboard, *client)}
					for _, port := range ports {
						m.open(c, port.name, *port.number)
					}
				case m.task == *worker && c.Name == *workerContainer:
					c.Command = []string{"sh", "-c", "ray start --block --address=" + quote(endpoint(hostOf(job, taskNamed(job, *head), 0), *gcs))}
				}
			}
		},
		declare: func(o *objects) {
			service := &corev1.Service{ObjectMeta: Owned(job, job.Name+suffix), Spec: corev1.ServiceSpec{Selector: podsOf(job)}}
			service.Spec.Selector[batchv1alpha1.TaskSpecKey] = *head
			for _, port := range ports {
				// By number, since the template may declare the port under a name of its own.
				service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: port.name, Port: *port.number, TargetPort: intstr.FromInt32(*port.number)})
			}
			o.services = append(o.services, service)
		},
	}
}
