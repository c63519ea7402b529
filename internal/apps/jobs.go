package apps

import (
	"fairlead.dev/fairlead/internal/apps/broadcast"
	"fairlead.dev/fairlead/internal/apps/cronjob"
	"fairlead.dev/fairlead/internal/apps/distribution"
	"fairlead.dev/fairlead/internal/apps/ephemeral"
	"fairlead.dev/fairlead/internal/apps/imagepull"
	"fairlead.dev/fairlead/internal/apps/podstate"
	"fairlead.dev/fairlead/internal/apps/predownload"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

func jobHooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	return append(imagepull.Hooks(c), broadcast.Hook(c, s), cronjob.Hook(c, s), ephemeral.Hook(c), podstate.Hook(c, s), distribution.Hook(c, s))
}

func leadJobs(c *kube.Cluster, s settings.Settings) {
	imagepull.Setup(c)
	predownload.Setup(c, s)
	broadcast.Setup(c)
	cronjob.Setup(c)
	ephemeral.Setup(c)
	podstate.Lead(c, s)
	distribution.Setup(c)
}
