// Command reference writes docs/reference from the API's types and the command line's own help.
package main

//go:generate go run . ../../docs/reference

import (
	"log"
	"os"
	"path/filepath"
	"strings"
)

const notice = "<!-- Written by `go generate ./internal/reference`. Edit the types and commands instead. -->\n\n"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reference DIR")
	}
	dir := os.Args[1]
	pages := apiPages()
	pages["cli.md"] = cliPage()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		log.Fatal(err)
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(notice+text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

var plain = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

// cell makes text fit one cell of a table.
func cell(text string) string { return plain.Replace(strings.Join(strings.Fields(text), " ")) }
