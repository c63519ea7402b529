package harness

import (
	"cmp"
	"io"
	"net"
	"sync"
	"time"
)

// link is the state of the network to a member.
type link struct {
	cut, hung bool
	delay     time.Duration
	via       string // an address to call in place of the member's
}

// relay carries TCP to a member's API server, as well or as badly as a test asks.
type relay struct {
	listener net.Listener
	target   string

	mu      sync.Mutex
	changed *sync.Cond
	link    link
	open    map[net.Conn]bool
}

func newRelay(target string) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{listener: listener, target: target, open: map[net.Conn]bool{}}
	r.changed = sync.NewCond(&r.mu)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go r.carry(conn)
		}
	}()
	return r, nil
}

func (r *relay) set(l link) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l.cut || l.via != r.link.via {
		for conn := range r.open {
			_ = conn.Close()
		}
	}
	r.link = l
	r.changed.Broadcast()
}

// track reports whether the connection may stay open.
func (r *relay) track(conn net.Conn, open bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if open && !r.link.cut {
		r.open[conn] = true
		return true
	}
	delete(r.open, conn)
	_ = conn.Close()
	return false
}

func (r *relay) carry(client net.Conn) {
	if !r.track(client, true) {
		return
	}
	defer r.track(client, false)
	r.mu.Lock()
	target := cmp.Or(r.link.via, r.target)
	r.mu.Unlock()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	ended := make(chan struct{}, 2)
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(impaired{to, r}, from)
		ended <- struct{}{}
	}
	go pump(server, client)
	go pump(client, server)
	<-ended
}

type impaired struct {
	to    io.Writer
	relay *relay
}

func (i impaired) Write(data []byte) (int, error) {
	r := i.relay
	r.mu.Lock()
	for r.link.hung {
		r.changed.Wait()
	}
	delay := r.link.delay
	r.mu.Unlock()
	time.Sleep(delay)
	return i.to.Write(data)
}
