// Package e2e tests Fairlead as its users meet it, on the sandbox. See test/harness.
package e2e

import (
	"os"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
