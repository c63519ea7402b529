package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"fairlead.dev/fairlead/internal/cli"
	"fairlead.dev/fairlead/internal/cli/kit"
)

func cliPage() string {
	root := cli.Root()
	var index, sections strings.Builder
	index.WriteString("# The command line\n\nEvery command takes kubectl's connection flags, such as `--kubeconfig`, `--context` and `-n`.\n" +
		"[The sandbox](../sandbox.md) is a program of its own.\n\n| Command | Does |\n|---|---|\n")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			fmt.Fprintf(&index, "| [%s](#fairlead-%[1]s) | %s |\n", cmd.Name(), cell(cmd.Short))
			describe(&sections, cmd, "##")
		}
	}
	return index.String() + sections.String()
}

func describe(out *strings.Builder, cmd *cobra.Command, level string) {
	fmt.Fprintf(out, "\n%s %s\n\n%s.\n", level, cmd.CommandPath(), cell(cmd.Short))
	if len(cmd.Aliases) > 0 {
		fmt.Fprintf(out, "Also `%s`.\n", strings.Join(cmd.Aliases, "`, `"))
	}
	var help []string
	if cmd.Runnable() {
		help = append(help, cmd.UseLine())
	}
	if help = slices.DeleteFunc(append(help, cmd.Long, cmd.Example), func(text string) bool { return text == "" }); len(help) > 0 {
		fmt.Fprintf(out, "\n```\n%s\n```\n", strings.Join(help, "\n\n"))
	}
	if name := cmd.Annotations[kit.KubectlAnnotation]; name != "" {
		fmt.Fprintf(out, "\nIt takes the flags of `kubectl %s`.\n", name)
		return
	}
	header := "\n| Flag | Default | Meaning |\n|---|---|---|\n"
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		name, initial := "`--"+flag.Name+"`", ""
		if flag.Shorthand != "" {
			name = "`-" + flag.Shorthand + "`, " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			initial = "`" + strings.Trim(flag.DefValue, "[]") + "`"
		}
		fmt.Fprintf(out, "%s| %s | %s | %s |\n", header, name, initial, cell(flag.Usage))
		header = ""
	})
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			describe(out, sub, "###")
		}
	}
}
