// Command fairlead-sandbox runs Fairlead on an embedded Kubernetes with simulated nodes.
package main

import (
	"os"

	"fairlead.dev/fairlead/internal/sandbox"
)

func main() { os.Exit(sandbox.Main(os.Args)) }
