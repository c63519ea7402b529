// Command fairlead is Fairlead's manager and its command-line tool. Installed
// as kubectl-fairlead, it is also a kubectl plugin.
package main

import (
	"os"

	"fairlead.dev/fairlead/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
