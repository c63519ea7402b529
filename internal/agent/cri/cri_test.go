package cri_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/cri"
	"fairlead.dev/fairlead/internal/agent/cri/critest"
)

const podUID = "00000000-0000-0000-0000-000000000001"

func container(id string) agent.Container {
	pod := &corev1.Pod{Status: corev1.PodStatus{PodIP: "127.0.0.1"}}
	pod.UID = podUID
	return agent.Container{Pod: pod, Spec: &corev1.Container{Name: "c"}, Status: corev1.ContainerStatus{ContainerID: "test://" + id}}
}

func command(name string) agent.Action {
	return agent.Action{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{name}}}, Timeout: time.Minute}
}

func TestTheRuntimeMayComeLateAndRestart(t *testing.T) {
	server := critest.New(t)
	runtime := cri.New(critest.New(t).Endpoint, server.Endpoint)
	for range 2 {
		if _, err := runtime.Run(t.Context(), container(podUID), command("true")); !errors.Is(err, agent.ErrUnreachable) {
			t.Fatalf("with the runtime down: %v", err)
		}
		server.Up()
		if err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			details, _ := runtime.Inspect(ctx, container(podUID))
			return details == agent.Details{Running: true, Hash: 255}, nil
		}); err != nil {
			t.Fatal(err)
		}
		server.Down()
	}
}

func TestCommandsAndContainers(t *testing.T) {
	server := critest.New(t)
	server.Up()
	runtime, c := cri.New(server.Endpoint), container(podUID)
	for name, want := range map[string]agent.Outcome{
		"true":   {OK: true},
		"false":  {Message: "the command exited with 1"},
		"hang":   {Message: "the command did not end within 1m0s"},
		"absent": {Message: "the command could not be started: failed to start exec: not found"},
		"yes":    {OK: true, Message: strings.Repeat("€", 341)},
		"flood":  {OK: true, Message: strings.Repeat("x", 1024)},
	} {
		if got, err := runtime.Run(t.Context(), c, command(name)); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, want := range []string{"the=status", "a command"} {
		if env, err := runtime.Env(t.Context(), c); env["FROM"] != want {
			t.Errorf("got %v, %v; want %s", env, err, want)
		}
		server.Terse.Store(true)
	}
	for _, id := range []string{"gone", strings.Replace(podUID, "1", "2", 1)} {
		_, err := runtime.Run(t.Context(), container(id), command("true"))
		if stopErr := runtime.Stop(t.Context(), container(id), 0); !errors.Is(err, agent.ErrNoContainer) || !errors.Is(stopErr, agent.ErrNoContainer) {
			t.Errorf("container %s is not the pod's, but got %v and %v", id, err, stopErr)
		}
	}
	err := runtime.Stop(t.Context(), c, time.Second)
	if details, _ := runtime.Inspect(t.Context(), c); err != nil || details.Running {
		t.Errorf("after a stop: %+v, %v", details, err)
	}
}

func TestCallsEndAtThePod(t *testing.T) {
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	pod := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case r.URL.RequestURI() != "/ok?a=b" || r.Host != "shop":
			http.Error(w, "private", http.StatusTeapot)
		}
	}))
	defer pod.Close()
	port := func(s *httptest.Server) int32 { return int32(s.Listener.Addr().(*net.TCPAddr).Port) }
	c := container(podUID)
	c.Spec.Ports = []corev1.ContainerPort{{Name: "web", ContainerPort: port(pod)}}
	get := func(host, path string, port intstr.IntOrString) corev1.ProbeHandler {
		return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Host: host, Path: path, Port: port, HTTPHeaders: []corev1.HTTPHeader{{Name: "Host", Value: "shop"}}}}
	}
	web := intstr.FromString("web")
	for name, test := range map[string]struct {
		handler corev1.ProbeHandler
		failure string
	}{
		"a named port":    {get("", "ok?a=b", web), ""},
		"a connection":    {corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: web}}, ""},
		"a redirect":      {get("", "/away", web), ""},
		"an error":        {get("", "/", web), "HTTP status 418"},
		"a URL as a path": {get("", other.URL+"/", web), "HTTP status 418"},
		"an unknown port": {get("", "/", intstr.FromString("db")), "container c has no port db"},
		"a host":          {get("localhost", "/", intstr.FromInt32(port(other))), `host "localhost" is not the pod's own address`},
	} {
		got, err := cri.New().Run(t.Context(), c, agent.Action{ProbeHandler: test.handler, Timeout: time.Minute})
		if want := (agent.Outcome{OK: test.failure == "", Message: test.failure}); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if strays.Load() > 0 {
		t.Error("a call reached another server")
	}
}
