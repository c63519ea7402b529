//go:build !linux

package plane

import "syscall"

// Kubernetes' servers are built for Linux alone, so the sandbox runs none elsewhere.
func diesWithThread() *syscall.SysProcAttr { return nil }
