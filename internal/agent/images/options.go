package images

import "github.com/spf13/pflag"

const defaultMaxPulls = 3

// Options are the agent's flags about images. The zero value holds the defaults.
type Options struct {
	MaxPulls                    uint
	ProviderConfig, ProviderDir string
}

// AddFlags names the providers' flags as the kubelet does.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.UintVar(&o.MaxPulls, "max-pulls", defaultMaxPulls, "how many images are pulled at once")
	flags.StringVar(&o.ProviderConfig, "image-credential-provider-config", "", "the kubelet's CredentialProviderConfig, a file or a folder")
	flags.StringVar(&o.ProviderDir, "image-credential-provider-bin-dir", "", "the folder of the credential providers' programs")
}
