// Command submit shows how a program uses Fairlead's api packages. It submits a
// gang of two pods to the cluster of the current kubeconfig, and follows it until it runs.
//
//	go run ./examples/submit
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	watchtools "k8s.io/client-go/tools/watch"

	"fairlead.dev/fairlead/api"
	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	client, namespace, err := connect()
	if err != nil {
		return err
	}
	job := &batch.Job{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "example-"},
		Spec: batch.JobSpec{Tasks: []batch.TaskSpec{{Name: "worker", Replicas: 2, Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,
			Containers: []corev1.Container{{
				Name: "main", Image: "busybox", Command: []string{"sleep", "60"},
				Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}},
			}},
		}}}}},
	}
	if err := client.Post().Namespace(namespace).Resource("jobs").Body(job).Do(ctx).Into(job); err != nil {
		return err
	}
	fmt.Println("submitted", job.Name)

	source := cache.NewListWatchFromClient(client, "jobs", namespace, fields.OneTermEqualSelector("metadata.name", job.Name))
	_, err = watchtools.UntilWithSync(ctx, source, &batch.Job{}, nil, func(event watch.Event) (bool, error) {
		if event.Type == watch.Deleted {
			return false, errors.New("the job was deleted")
		}
		job = event.Object.(*batch.Job)
		return job.Status.Running == job.Spec.MinAvailable, nil
	})
	if err == nil {
		fmt.Printf("%d pods run in the queue %s\n", job.Status.Running, job.Spec.Queue)
	}
	return err
}

// connect returns a client for one API group. The scheme also suits controller-runtime, whose client serves them all.
func connect() (client *rest.RESTClient, namespace string, err error) {
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
	config, err := kubeconfig.ClientConfig()
	if err != nil {
		return nil, "", err
	}
	if namespace, _, err = kubeconfig.Namespace(); err != nil {
		return nil, "", err
	}
	config.APIPath, config.GroupVersion = "/apis", &batch.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(api.NewScheme()).WithoutConversion()
	client, err = rest.RESTClientFor(config)
	return client, namespace, err
}
