//go:build !unix

package script

import (
	"errors"
	"time"
)

func limitMemory() error {
	return errors.New("scripts cannot be limited on this system, and so do not run")
}

func cpuUsed() time.Duration { return 0 }
