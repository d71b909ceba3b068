// Package kube serves the part of the Kubernetes API through which a Juju client
// reaches a controller that is not exposed outside its cluster. The token has
// the rights of Juju's controller-proxy role and no more.
package kube

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"k8s.io/cri-streaming/pkg/streaming/portforward"

	"juju-xrel/internal/sandbox/network"
)

// Config describes a cluster with one Juju controller in it.
type Config struct {
	// Certificate is the API server's own.
	Certificate tls.Certificate
	// Token is the only bearer token accepted.
	Token     string
	Namespace string
	// Service defaults to "controller-service".
	Service string
	// ServiceType is "ClusterIP" (the default), "LoadBalancer" or "ExternalName".
	ServiceType  string
	ClusterIP    string
	ExternalName string
	// LoadBalancer is the ingress IP or host name; empty while it is pending.
	LoadBalancer string
	// Port is where the controller listens in its pod; the default is 17070.
	Port int
	// NoPod leaves the Service with no pod behind it.
	NoPod bool
	// Dial connects to the controller, for a port-forward to Port.
	Dial func(ctx context.Context) (net.Conn, error)
}

// Server is a running API server.
type Server struct {
	config   Config
	listener net.Listener
	http     *http.Server
	life     context.Context
	end      context.CancelFunc
}

type connKey struct{}

// Serve answers HTTPS on l, in the background, until Close.
func Serve(l net.Listener, config Config) *Server {
	config.Service = cmp.Or(config.Service, "controller-service")
	config.ServiceType = cmp.Or(config.ServiceType, "ClusterIP")
	config.Port = cmp.Or(config.Port, 17070)
	s := &Server{config: config, listener: l}
	s.life, s.end = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.handle),
		// Clients that distrust the certificate are part of the tests.
		ErrorLog: log.New(io.Discard, "", 0),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
	secure := tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{config.Certificate}})
	go func() { _ = s.http.Serve(secure) }() // Returns when closed.
	return s
}

// Close stops the server and cuts its port-forwards.
func (s *Server) Close() error {
	s.end()
	defer s.listener.Close()
	return s.http.Close()
}

// tokenWarning comes with every answer to a token like Juju's. client-go prints
// it unless told otherwise.
const tokenWarning = `299 - "Use tokens from the TokenRequest API or manually created secret-based tokens instead of auto-generated secret-based tokens."`

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+s.config.Token {
		fail(w, http.StatusUnauthorized, "Unauthorized", nil)
		return
	}
	w.Header().Set("Warning", tokenWarning)
	req := parseRequest(r)
	if req.namespace != s.config.Namespace {
		s.forbid(w, req)
		return
	}
	switch req.verb + " " + req.resource {
	case "get services":
		if exists(w, req, req.name == s.config.Service) {
			reply(w, http.StatusOK, s.service())
		}
	case "get pods":
		if exists(w, req, s.hasPod(req.name)) {
			reply(w, http.StatusOK, s.pod())
		}
	case "list pods":
		reply(w, http.StatusOK, podList{typeMeta{"PodList", "v1"}, s.pods(r)})
	case "watch pods":
		s.watch(w, r)
	case "create pods/portforward", "get pods/portforward":
		if exists(w, req, s.hasPod(req.name)) {
			s.forward(w, r)
		}
	default:
		s.forbid(w, req)
	}
}

// request is an HTTP request as RBAC sees it.
type request struct {
	verb, namespace, resource, name string
}

func parseRequest(r *http.Request) request {
	var req request
	path := strings.TrimPrefix(r.URL.Path, "/api/v1/")
	if rest, ok := strings.CutPrefix(path, "namespaces/"); ok && strings.Contains(rest, "/") {
		req.namespace, path, _ = strings.Cut(rest, "/")
	}
	req.resource, path, _ = strings.Cut(path, "/")
	req.name, path, _ = strings.Cut(path, "/")
	if path != "" {
		req.resource += "/" + path
	}
	switch watch := r.URL.Query().Get("watch"); {
	case r.Method == http.MethodPost:
		req.verb = "create"
	case r.Method == http.MethodPut:
		req.verb = "update"
	case r.Method != http.MethodGet || req.name != "":
		req.verb = strings.ToLower(r.Method)
	case watch == "true" || watch == "1":
		req.verb = "watch"
	default:
		req.verb = "list"
	}
	return req
}

func (s *Server) watch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	for _, p := range s.pods(r) {
		encode(w, watchEvent{"ADDED", p})
	}
	if http.NewResponseController(w).Flush() == nil {
		<-r.Context().Done()
	}
}

func (s *Server) forward(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.Header.Get("Upgrade"), "SPDY/") {
		fail(w, http.StatusBadRequest, "Upgrade request required", nil)
		return
	}
	// The HTTP server forgets a connection once it is upgraded.
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	context.AfterFunc(ctx, func() { r.Context().Value(connKey{}).(net.Conn).Close() })
	portforward.ServePortForward(w, r, kubelet{ctx, s.config}, podName, "", &portforward.V4Options{},
		4*time.Hour, 30*time.Second, portforward.SupportedProtocols)
}

// kubelet joins the streams of one port-forward to the controller.
type kubelet struct {
	life   context.Context
	config Config
}

func (k kubelet) PortForward(_ context.Context, _, _ string, port int32, stream io.ReadWriteCloser) error {
	if int(port) != k.config.Port || k.config.Dial == nil {
		return fmt.Errorf("dial tcp4 127.0.0.1:%d: connect: connection refused", port)
	}
	conn, err := k.config.Dial(k.life)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(k.life, func() { conn.Close() })()
	network.Splice(stream, conn)
	return nil
}
