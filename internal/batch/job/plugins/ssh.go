package plugins

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"strings"
	"sync"

	openssh "golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

const rootsKeyFolder = "/root/.ssh"

type keyPair struct{ private, public []byte }

// ssh lets a Job's pods log in to each other without a password.
func ssh(job *batchv1alpha1.Job, flags *flag.FlagSet) plugin {
	folder := flags.String("ssh-key-file-path", rootsKeyFolder, "")
	private, public := flags.String("ssh-private-key", "", ""), flags.String("ssh-public-key", "", "")
	flags.Bool("no-root", false, "") // older manifests still pass it, and Volcano no longer reads it
	port := portFlag(flags, "ssh-port", 22)
	const suffix = "-ssh"
	name := job.Name + suffix
	// A key takes a tenth of a second to make, so a refused Secret keeps its key for the next try.
	keys := sync.OnceValues(func() (keyPair, error) {
		if *private != "" {
			return keyPair{[]byte(*private), []byte(*public)}, nil
		}
		return generateKeys()
	})
	return plugin{
		check: func() error {
			if (*private == "") != (*public == "") {
				return errors.New("--ssh-private-key and --ssh-public-key go together")
			}
			if *folder == "" {
				return errors.New("--ssh-key-file-path must not be empty")
			}
			return requireLabel(job, suffix)
		},
		decorate: func(m member) {
			source := &corev1.SecretVolumeSource{SecretName: name, DefaultMode: new(int32(0o600))}
			if *folder != rootsKeyFolder {
				*source.DefaultMode = 0o644 // the files belong to root, and another user must read them
			}
			for _, file := range []string{"id_rsa", "id_rsa.pub", "authorized_keys", "config"} {
				source.Items = append(source.Items, corev1.KeyToPath{Key: file, Path: ".ssh/" + file})
			}
			m.mount(corev1.VolumeSource{Secret: source}, corev1.VolumeMount{Name: name, MountPath: *folder, SubPath: ".ssh"})
		},
		declare: func(o *objects) {
			o.secrets = append(o.secrets, &corev1.Secret{ObjectMeta: Owned(job, name)})
			o.fillSecret = func(secret *corev1.Secret) error {
				pair, err := keys()
				secret.Data = map[string][]byte{
					"id_rsa": pair.private, "id_rsa.pub": pair.public, "authorized_keys": pair.public, "config": sshConfig(job, *port),
				}
				return err
			}
		},
	}
}

func generateKeys() (keyPair, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return keyPair{}, err
	}
	public, err := openssh.NewPublicKey(&key.PublicKey)
	if err != nil {
		return keyPair{}, err
	}
	private := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	return keyPair{pem.EncodeToMemory(private), openssh.MarshalAuthorizedKey(public)}, nil
}

func sshConfig(job *batchv1alpha1.Job, port int32) []byte {
	config := []byte("StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n")
	for i := range job.Spec.Tasks {
		for _, host := range hostsOf(job, job.Spec.Tasks[i].Name) {
			alias, _, _ := strings.Cut(host, ".")
			config = fmt.Appendf(config, "Host %s\n  HostName %s\n  Port %d\n", alias, host, port)
		}
	}
	return config
}
