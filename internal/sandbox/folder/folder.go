// Package folder is the layout of a sandbox's state on disk.
package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// A format is added only for folders that an older release must not open.
const (
	format = 1
	// fleetFormat is a hub's, whose templates a release that knows no fleets would run.
	fleetFormat = 2
)

// The files and folders within a sandbox's folder.
const (
	Kubeconfig        = "kubeconfig" // exists only while the sandbox is ready
	ManagerKubeconfig = "pki/manager.kubeconfig"
	SystemKubeconfig  = "pki/system.kubeconfig"
	ClusterLog        = "cluster.log"
	ManagerLog        = "manager.log"
	ClusterLock       = "cluster.lock"
	Etcd              = "etcd"
	Preload           = "preload.json"         // a snapshot's objects, until they are in etcd
	SnapshotConfig    = "snapshot-config.yaml" // its Kueue Configuration

	recordFile = "sandbox.json"
	lockFile   = "sandbox.lock"
	unfinished = ".tmp"
)

// Path is a sandbox's folder.
type Path string

// File returns the path of something in the folder.
func (p Path) File(name string) string { return filepath.Join(string(p), name) }

// Write stores a private file whole or not at all.
func (p Path) Write(name string, data []byte) error {
	path := p.File(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path+unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Record is what a sandbox remembers outside of etcd.
type Record struct {
	Format int `json:"format"`
	// Port is where the API server last listened.
	Port int `json:"port,omitempty"`
	// Seeded says that the first nodes and the default objects were created.
	// They are the user's from then on, to change or delete.
	Seeded bool `json:"seeded,omitempty"`
	// Nodes counts the nodes that the sandbox has ever created.
	Nodes int `json:"nodes,omitempty"`
	// Clusters counts a hub's members, each a sandbox in a folder within this one.
	Clusters int `json:"clusters,omitempty"`
	// Joined says that this member was once joined to its hub.
	Joined bool `json:"joined,omitempty"`
}

// Folder is a sandbox's folder, held against other sandboxes.
type Folder struct {
	Path
	Record Record
	lock   *flock.Flock
}

// Open locks the sandbox in dir, or makes one if dir is missing or empty.
func Open(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f := &Folder{Path: Path(dir)}
	// Read once before locking, so that a refused folder gets no lock file.
	if err := f.read(); err != nil {
		return nil, err
	}
	f.lock = flock.New(f.File(lockFile))
	if held, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, fmt.Errorf("another sandbox is running in %s", dir)
	}
	if err := f.prepare(); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

func (f *Folder) prepare() error {
	if err := f.read(); err != nil {
		return err
	}
	return errors.Join(os.Chmod(string(f.Path), 0o700), f.Save(), f.withdraw(), f.remove(ClusterLog), f.remove(ManagerLog))
}

func (f *Folder) read() error {
	text, err := os.ReadFile(f.File(recordFile))
	if errors.Is(err, fs.ErrNotExist) {
		f.Record = Record{Format: format}
		return f.requireEmpty()
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &f.Record); err != nil {
		return fmt.Errorf("%s: %w", f.File(recordFile), err)
	}
	if f.Record.Format != format && f.Record.Format != fleetFormat {
		return fmt.Errorf("%s has format %d, and this release opens formats %d and %d", f.File(recordFile), f.Record.Format, format, fleetFormat)
	}
	return nil
}

func (f *Folder) requireEmpty() error {
	entries, err := os.ReadDir(string(f.Path))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains([]string{lockFile, recordFile, recordFile + unfinished, ".DS_Store", "lost+found"}, entry.Name()) {
			return fmt.Errorf("%s is not a sandbox's folder and is not empty (it holds %q): name a new or empty one", f.Path, entry.Name())
		}
	}
	return nil
}

func (f *Folder) remove(name string) error {
	if err := os.Remove(f.File(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Save stores the Record.
func (f *Folder) Save() error {
	text, err := json.MarshalIndent(f.Record, "", "  ")
	if err != nil {
		return err
	}
	return f.Write(recordFile, append(text, '\n'))
}

// Close withdraws the kubeconfig and lets another sandbox open the folder.
func (f *Folder) Close() error { return errors.Join(f.withdraw(), f.lock.Unlock()) }

func (f *Folder) withdraw() error {
	err := f.remove(Kubeconfig)
	for _, name := range Members(f.Record.Clusters) {
		err = errors.Join(err, f.remove(MemberKubeconfig(name)))
	}
	return err
}

// MakeFleet records that the folder is that of a hub with n members.
func (f *Folder) MakeFleet(n int) error {
	f.Record.Format, f.Record.Clusters = fleetFormat, n
	return f.Save()
}

// Members names a hub's first n members, and their folders.
func Members(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("member", i+1))
	}
	return names
}

// MemberKubeconfig is the Kubeconfig of a member, in its hub's folder.
func MemberKubeconfig(name string) string { return name + "." + Kubeconfig }

// ManagerArgs are the arguments of the fairlead command that serves the
// sandbox. The fixed identity lets a restarted manager take its Lease back at once.
func (p Path) ManagerArgs() []string {
	return []string{"manager", "--standalone", "--kubeconfig", p.File(ManagerKubeconfig), "--identity", "sandbox"}
}
