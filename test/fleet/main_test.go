// Package fleet tests a hub and its members as their users meet them. See test/harness.
package fleet

import (
	"os"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
