// Package harness runs end-to-end tests against the real fairlead-sandbox
// program. It needs no root, no kubectl and no network.
//
//	func TestExample(t *testing.T) {
//		t.Parallel()
//		e := harness.New(t)
//		e.Nodes(2, harness.Capacity("cpu=4,nvidia.com/gpu=0"))
//		e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: app}]}}`)
//		harness.Await(e, "p", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
//	}
//
// # Where a test runs
//
// [New] gives a test a namespace on the shared sandbox, which has no nodes of
// its own. Every pod created in that namespace gets a node selector for the
// nodes that the test made with [Env.Nodes], so parallel tests never compete
// and manifests need no selector. Name cluster-scoped objects after the
// namespace: "$NS" in a manifest stands for it. What a test applied or created
// is deleted when it ends.
//
// [Private] starts a sandbox for one test, which takes several seconds. It is
// for tests that depend on the whole cluster: its total size, or its writes.
// [PrivateWith] gives its manager a Configuration, and [Env.Reconfigure] another.
// [Launch] runs the sandbox program with just the flags given, to test that program.
//
// # What a test can do
//
//   - Write: [Env.Apply], [Env.MustApply], [Create], [Update], [UpdateStatus], [Annotate], [Delete], [Env.Exit].
//   - Read: [Get], [Find], [List]; or use Env.Clientset, Env.Cluster and [Client].
//   - Wait: [Await], [AwaitList], [AwaitGone], [Env.Eventually]. A failed test
//     prints the end of the manager's log.
//   - Run the command line: [Env.CLI], [Env.CLIWithInput], [Env.MustCLI].
//   - Be someone else: [Env.As]. In a subtest: [Env.With].
//   - Crash the manager: [Env.KillManager], [Env.StartManager]. On the shared
//     sandbox only a test that is not parallel may.
//   - Count writes to the API server: [Env.Writes].
//
// The annotations that steer simulated pods and nodes are constants of
// internal/sandbox/kubelet.
//
// The manager has the rights that the chart gives it, and no others. A test that
// brings a kind of its own calls [Env.LetManagerRead].
//
// With FAIRLEAD_KUBERNETES set to a folder of Kubernetes' servers, the sandboxes run those.
//
// # Fleets
//
// The tests in test/fleet share a hub and three members, which have two nodes
// each and are joined in push mode through relays. Probes come every second, and
// a verdict takes three seconds of failure or one of success. [NewFleet] gives a
// test a namespace on the hub, and [NewWorkers] one in each member, for MultiKueue.
// A test that is not parallel may call [Member.CutOff], [Member.Hang] and
// [Member.Slow], and kill or restart any manager ([Env.RestartManager]); all is
// put right when it ends.
//
// # Using a sandbox that is already running
//
// With FAIRLEAD_E2E_DIR set to the --dir of a running sandbox, New uses that
// one, and tests that kill its manager are skipped.
//
// With FAIRLEAD_FLEET_DIR set to the --dir of a running `fairlead-sandbox
// --clusters 3 --nodes 2 --no-manager`, the fleet's tests start only the managers.
//
// # Another build of the manager
//
// With FAIRLEAD_E2E_PROGRAM set to the absolute path of a fairlead program, that
// one is the manager, the agent and the command line. If it was built with
// -race, any report fails the run. Package faults reruns tests under faults.
package harness
