//go:build browser

package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

const patience = 2 * time.Minute

// tab is a page of its own Chromium, driven by the DevTools protocol over pipes.
type tab struct {
	t        *testing.T
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	session  string
	calls    int
}

type params = map[string]any

// open fails the test if the page throws, opens a dialog or breaks its content security policy.
func open(t *testing.T, address string) *tab {
	t.Helper()
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	// Chromium's helpers may still write to the profile as it is removed, which t.TempDir would report.
	profile, err := os.MkdirTemp("", "fairlead-chromium-")
	must(t, err)
	cmd := exec.Command("chromium", "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--hide-scrollbars")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it does not start as root otherwise
	}
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	must(t, cmd.Start())
	must(t, theirCommands.Close())
	must(t, theirReplies.Close())
	t.Cleanup(func() {
		_, _ = commands.Close(), replies.Close() // it quits when its pipe closes
		_, _ = cmd.Wait(), os.RemoveAll(profile)
	})

	b := &tab{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	target := call[struct{ TargetID string }](b, "Target.createTarget", params{"url": "about:blank"})
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.do(domain+".enable", nil)
	}
	b.resize(1440, 1010)
	b.do("Page.navigate", params{"url": address})
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func call[T any](b *tab, method string, with params) (result T) {
	b.t.Helper()
	b.calls++
	request, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{b.calls, b.session, method, with})
	must(b.t, err)
	_, err = b.commands.Write(append(request, 0))
	must(b.t, err)
	_ = b.replies.SetReadDeadline(time.Now().Add(patience)) // without one, the test's own timeout applies
	for {
		raw, err := b.reader.ReadBytes(0)
		must(b.t, err)
		var reply struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		must(b.t, json.Unmarshal(raw[:len(raw)-1], &reply))
		switch {
		case reply.Method == "Runtime.exceptionThrown", reply.Method == "Page.javascriptDialogOpening", reply.Error != nil,
			reply.Method == "Log.entryAdded" && strings.Contains(string(reply.Params), `"source":"security"`):
			b.t.Fatalf("during %s: %s %s%s", method, reply.Method, reply.Params, reply.Error)
		case reply.ID == b.calls:
			must(b.t, json.Unmarshal(reply.Result, &result))
			return result
		}
	}
}

func (b *tab) do(method string, with params) {
	b.t.Helper()
	call[struct{}](b, method, with)
}

func (b *tab) resize(width, height int) {
	b.do("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// eval returns the value of a JavaScript expression, as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	return call[struct{ Result struct{ Value string } }](b, "Runtime.evaluate", params{
		"expression": "(async () => String(await (" + expression + ")))().catch(String)", "awaitPromise": true,
	}).Result.Value
}

// await polls until an expression's value contains all of wanted.
func (b *tab) await(expression string, wanted ...string) {
	b.t.Helper()
	var got string
	for _, part := range wanted {
		if wait.PollUntilContextTimeout(b.t.Context(), 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
			got = b.eval(expression)
			return strings.Contains(got, part), nil
		}) != nil {
			b.screenshot("failed")
			b.t.Fatalf("%s lacks %q:\n%.3000s", expression, part, got)
		}
	}
}

// shows waits for text within the element that a selector picks.
func (b *tab) shows(selector string, wanted ...string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q).textContent", selector), wanted...)
}

func (b *tab) has(count int, selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf("`[${document.querySelectorAll(%q).length}]`", selector), fmt.Sprintf("[%d]", count))
}

// click presses the mouse on the first element that a selector picks and that has this text.
func (b *tab) click(selector, text string) {
	b.t.Helper()
	element := fmt.Sprintf("[...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q))", selector, text)
	b.await("Boolean("+element+")", "true")
	mouse := func(event string, x, y float64) {
		b.do("Input.dispatchMouseEvent", params{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
	for range 10 {
		var x, y float64
		_, err := fmt.Sscan(b.eval("((e) => { e.scrollIntoView({block: 'nearest'}); const r = e.getBoundingClientRect(); return `${r.x + r.width / 2} ${r.y + r.height / 2}` })("+element+")"), &x, &y)
		must(b.t, err)
		if mouse("mousePressed", x, y); b.eval(element+".matches(':active')") == "true" {
			mouse("mouseReleased", x, y)
			return
		}
		mouse("mouseReleased", 0, 0) // an update had moved it
	}
	b.t.Fatalf("%s with %q cannot be clicked", selector, text)
}

func (b *tab) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("FAIRLEAD_SCREENSHOTS"); dir != "" {
		b.eval("scrollTo(0, 0)")
		must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), call[struct{ Data []byte }](b, "Page.captureScreenshot", nil).Data, 0o644))
	}
}
