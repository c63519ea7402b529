package plane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// Entry is one object of the file folder.Preload, which is a JSON list of them.
type Entry struct {
	Key   string
	Value json.RawMessage
	// Ordered entries get their resource versions in the order of the file.
	Ordered bool
}

// preload stores what the folder has waiting, before the API server starts, and only once.
func preload(ctx context.Context, dir folder.Path, etcd *embed.Etcd) error {
	text, err := os.ReadFile(dir.File(folder.Preload))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var entries []Entry
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil {
		return err
	}
	runs := make([][]Entry, 1, 1+len(entries))
	for _, entry := range entries {
		if entry.Ordered {
			runs[0] = append(runs[0], entry)
		} else {
			runs = append(runs, []Entry{entry})
		}
	}
	client := v3client.New(etcd.Server)
	if err := kube.Each(ctx, runs, func(ctx context.Context, run []Entry) error {
		for _, entry := range run {
			if _, err := client.Put(ctx, entry.Key, string(entry.Value)); err != nil {
				return fmt.Errorf("storing %s: %w", entry.Key, err)
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return os.Remove(dir.File(folder.Preload))
}
