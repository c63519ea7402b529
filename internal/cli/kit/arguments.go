package kit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Group returns a command that only holds others. Without this, cobra answers
// a mistyped verb with the help text and success.
func Group(use, short string, verbs ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(verbs...)
	return cmd
}

// NameFlag adds --name to cmd, and returns the function that picks an object's
// name from either that flag or the arguments.
func NameFlag(cmd *cobra.Command, kind string) func(args []string) (string, error) {
	flag := cmd.Flags().StringP("name", "N", "", "the "+kind+"'s name, in place of the argument")
	return func(args []string) (string, error) {
		names := slices.DeleteFunc(append([]string{*flag}, args...), func(name string) bool { return name == "" })
		if len(names) != 1 {
			return "", fmt.Errorf("name exactly one %s, as in \"%s NAME\"", kind, cmd.CommandPath())
		}
		return names[0], nil
	}
}

// Resources is a flag of the form cpu=2,memory=4Gi.
type Resources corev1.ResourceList

// Set implements pflag.Value. The empty string sets an empty list.
func (r *Resources) Set(text string) error {
	*r = Resources{}
	for pair := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' }) {
		name, amount, paired := strings.Cut(strings.TrimSpace(pair), "=")
		if !paired {
			return errors.New("must be of the form cpu=2,memory=4Gi")
		}
		quantity, err := resource.ParseQuantity(amount)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		(*r)[corev1.ResourceName(name)] = quantity
	}
	return nil
}

// String implements pflag.Value.
func (r Resources) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r)) {
		pairs = append(pairs, string(name)+"="+new(r[name]).String())
	}
	return strings.Join(pairs, ",")
}

// Type implements pflag.Value.
func (Resources) Type() string { return "resources" }
