// Package fleet holds the commands for a hub's members.
package fleet

import (
	"fmt"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
)

// Commands returns the verbs, which stand at the top level.
func Commands(env *kit.Env) []*cobra.Command {
	return []*cobra.Command{joinCommand(env), unjoinCommand(env), cordonCommand(env), uncordonCommand(env), taintCommand(env), getCommand(env)}
}

func done(env *kit.Env, name, what string) error {
	_, err := fmt.Fprintf(env.Out, "cluster/%s %s\n", name, what)
	return err
}
