package harness

import (
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/kube"
)

// The limits only turn a hang into a failure, so they allow for a very busy machine.
const (
	waitLimit   = 90 * time.Second
	outageLimit = 10 * time.Minute
	startLimit  = 5 * time.Minute
)

// poll repeats check until it passes, time runs out or hopeless returns an error.
func poll(limit time.Duration, hopeless, check func() error) error {
	deadline := time.Now().Add(limit)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return nil
		}
		if cause := hopeless(); cause != nil {
			return fmt.Errorf("%w\n%w", err, cause)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after %s: %w", limit, err)
		}
		time.Sleep(pause)
	}
}

// Eventually repeats check until it returns nil. If it never does, the test
// ends with what was awaited and check's last error.
func (e *Env) Eventually(what string, check func() error) {
	e.T.Helper()
	limit, hopeless := waitLimit, e.Sandbox.crashed
	if custody != nil {
		limit, hopeless = outageLimit, custody.Err
	}
	if err := poll(limit, hopeless, check); err != nil {
		e.T.Fatalf("waiting for %s: %v", what, err)
	}
}

// lastSeen is a failed check that shows its evidence, rendered only if it is the last.
type lastSeen[T any] struct{ value T }

func (l lastSeen[T]) Error() string {
	text, err := yaml.Marshal(l.value)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("last seen:\n%.8000s", text)
}

// Await returns the named object once it exists and holds is true of it. what
// completes the phrase "waiting for Pod p ...".
func Await[T kube.Object](e *Env, name, what string, holds func(T) bool) (obj T) {
	e.T.Helper()
	e.Eventually(fmt.Sprintf("%s %s %s", kindOf[T](e), name, what), func() (err error) {
		if obj, err = Find[T](e, name); err == nil && !holds(obj) {
			return lastSeen[T]{obj}
		}
		return err
	})
	return obj
}

// AwaitList returns the objects that match a label selector, which may be
// empty, once holds is true of them. Under a [Custody] it waits for no Events,
// since a manager that is killed loses those that it has yet to store.
func AwaitList[T kube.Object](e *Env, selector, what string, holds func([]T) bool) (objects []T) {
	e.T.Helper()
	if custody != nil && kindOf[T](e) == "Event" {
		return nil
	}
	e.Eventually(fmt.Sprintf("the %s objects matching %q %s", kindOf[T](e), selector, what), func() error {
		if objects = List[T](e, selector); !holds(objects) {
			return lastSeen[[]T]{objects}
		}
		return nil
	})
	return objects
}

// AwaitGone returns once the named object does not exist.
func AwaitGone[T kube.Object](e *Env, name string) {
	e.T.Helper()
	e.Eventually(fmt.Sprintf("%s %s to be gone", kindOf[T](e), name), func() error {
		switch obj, err := Find[T](e, name); {
		case apierrors.IsNotFound(err):
			return nil
		case err == nil:
			return lastSeen[T]{obj}
		default:
			return err
		}
	})
}

func kindOf[T kube.Object](e *Env) string { return e.Cluster.KindOf(kube.New[T]()).Kind }
