package sandbox

import (
	"context"

	"k8s.io/client-go/rest"
)

func (s *supervisor) runDemo(context.Context, *rest.Config) {}
