// Command release builds a release of Fairlead. Run it from the root of the checkout:
//
//	go run ./release --version v1.2.3
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/pflag"

	"fairlead.dev/fairlead/internal/release"
)

func main() {
	options := release.Options{Source: ".", Progress: os.Stdout}
	pflag.StringVar(&options.Version, "version", "", "the release's version, such as v1.2.3")
	pflag.StringVar(&options.Out, "out", "dist", "the folder to fill, which must be empty or missing")
	pflag.StringSliceVar(&options.Platforms, "platforms", release.Platforms, "the platforms to build")
	pflag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := release.Build(ctx, options)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}
