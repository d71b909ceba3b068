package network

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
)

// ServeProxy starts an HTTP CONNECT proxy on loopback that dials through the
// laptop, and returns its URL. A program given that as https_proxy reaches the
// made-up network without dialling a made-up address itself. Close stops it.
func (l *Laptop) ServeProxy() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("cannot start the proxy: %w", err)
	}
	server := &http.Server{Handler: http.HandlerFunc(l.connect)}
	l.mu.Lock()
	l.proxies = append(l.proxies, server, listener)
	l.mu.Unlock()
	go func() { _ = server.Serve(listener) }() // Returns when closed.
	return "http://" + listener.Addr().String(), nil
}

func (l *Laptop) connect(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "this proxy serves CONNECT only", http.StatusMethodNotAllowed)
		return
	}
	far, err := l.Dial(r.Context(), "tcp", r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(l.life, func() { near.Close(); far.Close() })()

	early, _ := buffered.Peek(buffered.Reader.Buffered())
	if _, err := far.Write(early); err != nil {
		return
	}
	if _, err := io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n"); err == nil {
		Splice(near, far)
	}
}

// Splice copies between near and far until far has no more to say or near no
// longer listens. The caller closes both.
func Splice(near io.ReadWriter, far net.Conn) {
	go func() {
		_, err := io.Copy(far, near)
		// A client that has finished sending may still wait for its answer.
		if half, ok := far.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
			far.Close()
		}
	}()
	_, _ = io.Copy(near, far) // Either end's failure just ends the connection.
}
