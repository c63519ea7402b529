package plugins

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// These plugins tell each pod its place in the Job, in the terms of one framework.

func env(*batchv1alpha1.Job, *flag.FlagSet) plugin {
	return plugin{decorate: func(m member) {
		for c := range m.all() {
			setEnv(c, "VK_TASK_INDEX", strconv.Itoa(m.index))
			setEnv(c, "VC_TASK_INDEX", strconv.Itoa(m.index))
		}
	}}
}

func mpi(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	master, worker, port := roleFlag(flags, "master"), roleFlag(flags, "worker"), portFlag(flags, "port", 22)
	return plugin{
		check: func() error { return requireTask(job, "master", *master) },
		decorate: func(m member) {
			for c := range m.all() {
				m.open(c, "mpijob-port", *port)
				if m.task == *master {
					setEnv(c, "MPI_HOST", strings.Join(hostsOf(job, *worker), ","))
				}
			}
		},
	}
}

// awaitMaster takes the master's host, its port and a timeout in seconds. Images
// have either nc or bash's /dev/tcp.
const awaitMaster = `host=%s port=%d left=%d
until nc -z -w 2 "$host" "$port" 2>/dev/null || (: >"/dev/tcp/$host/$port") 2>/dev/null; do
  if [ "$left" -le 0 ]; then echo "gave up on $host:$port" >&2; exit 1; fi
  echo "waiting for $host:$port"
  sleep 2
  left=$((left - 2))
done`

func pytorch(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	master, worker, port := roleFlag(flags, "master"), roleFlag(flags, "worker"), portFlag(flags, "port", 23456)
	wait := flags.Bool("wait-master-enabled", false, "")
	timeout, image := flags.Uint("wait-master-timeout", 300, ""), flags.String("wait-master-image", "busybox:1.36.1", "")
	const waiter = "wait-for-master"
	return plugin{
		check: func() error {
			if *wait && *image == "" {
				return errors.New("--wait-master-image must not be empty")
			}
			return nil
		},
		decorate: func(m member) {
			masters := taskNamed(job, *master)
			if masters == nil {
				return // an elastic job finds its own rendezvous
			}
			address := hostOf(job, masters, 0)
			for c := range m.regular() {
				m.open(c, "pytorchjob-port", *port)
				setEnv(c, "MASTER_ADDR", address)
				setEnv(c, "MASTER_PORT", strconv.Itoa(int(*port)))
				setEnv(c, "WORLD_SIZE", strconv.Itoa(int(masters.Replicas)+replicasOf(job, *worker)))
				switch m.task {
				case *master:
					setEnv(c, "RANK", strconv.Itoa(m.index))
				case *worker:
					setEnv(c, "RANK", strconv.Itoa(max(int(masters.Replicas), 1)+m.index))
				}
			}
			if *wait && m.task == *worker && !slices.ContainsFunc(m.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == waiter }) {
				script := fmt.Sprintf(awaitMaster, quote(address), *port, *timeout)
				m.Spec.InitContainers = append(m.Spec.InitContainers, corev1.Container{Name: waiter, Image: *image, Command: []string{"sh", "-c", script}})
			}
		},
	}
}

func tensorflow(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	roles := []string{"ps", "worker", "chief", "evaluator"}
	tasks := map[string]*string{}
	for _, role := range roles {
		tasks[role] = roleFlag(flags, role)
	}
	port := portFlag(flags, "port", 2222)
	cluster := sync.OnceValue(func() map[string][]string {
		endpoints := map[string][]string{}
		for role, task := range tasks {
			for _, host := range hostsOf(job, *task) {
				endpoints[role] = append(endpoints[role], endpoint(host, *port))
			}
		}
		return endpoints
	})
	return plugin{decorate: func(m member) {
		if len(job.Spec.Tasks) == 1 && job.Spec.Tasks[0].Replicas == 1 {
			return
		}
		var config struct {
			Cluster map[string][]string `json:"cluster"`
			Task    struct {
				Type  string `json:"type"`
				Index int    `json:"index"`
			} `json:"task"`
		}
		config.Cluster, config.Task.Type, config.Task.Index = cluster(), m.task, m.index
		if i := slices.IndexFunc(roles, func(role string) bool { return *tasks[role] == m.task }); i >= 0 {
			config.Task.Type = roles[i]
		}
		text, _ := json.Marshal(config) // strings and numbers always encode
		for c := range m.regular() {
			setEnv(c, "TF_CONFIG", string(text))
		}
	}}
}

func hcclrank(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	master, worker := roleFlag(flags, "master"), roleFlag(flags, "worker")
	const annotation = "hccl/rankIndex"
	return plugin{decorate: func(m member) {
		var rank string
		switch m.task {
		case *master:
			rank = strconv.Itoa(m.index)
		case *worker:
			rank = strconv.Itoa(replicasOf(job, *master) + m.index)
		}
		for c := range m.regular() {
			for _, variable := range c.Env {
				if variable.Name == "RANK" && variable.Value != "" {
					rank = variable.Value
				}
			}
		}
		if rank != "" && m.Annotations[annotation] == "" {
			metav1.SetMetaDataAnnotation(&m.ObjectMeta, annotation, rank)
		}
	}}
}
