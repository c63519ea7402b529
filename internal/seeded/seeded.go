// Package seeded makes the property tests that import it repeatable. Pass
// -rapid.seed=0 for fresh cases, and -rapid.checks for more of them.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flags
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
