package kube

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
)

// The names that Juju's bootstrap gives.
const (
	podName    = "controller-0"
	labelKey   = "app.kubernetes.io/name"
	labelValue = "controller"
)

type typeMeta struct {
	Kind       string `json:"kind"`
	APIVersion string `json:"apiVersion"`
}

type objectMeta struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels"`
}

type service struct {
	typeMeta
	Metadata objectMeta `json:"metadata"`
	Spec     struct {
		Type         string            `json:"type"`
		ClusterIP    string            `json:"clusterIP,omitempty"`
		ExternalName string            `json:"externalName,omitempty"`
		Selector     map[string]string `json:"selector"`
		Ports        []servicePort     `json:"ports"`
	} `json:"spec"`
	Status struct {
		LoadBalancer struct {
			Ingress []ingress `json:"ingress,omitempty"`
		} `json:"loadBalancer"`
	} `json:"status"`
}

type servicePort struct {
	Name       string `json:"name"`
	Protocol   string `json:"protocol"`
	Port       int    `json:"port"`
	TargetPort int    `json:"targetPort"`
}

type ingress struct {
	IP       string `json:"ip,omitempty"`
	Hostname string `json:"hostname,omitempty"`
}

type pod struct {
	typeMeta
	Metadata objectMeta `json:"metadata"`
	Status   struct {
		Phase      string      `json:"phase"`
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

type podList struct {
	typeMeta
	Items []pod `json:"items"`
}

type watchEvent struct {
	Type   string `json:"type"`
	Object pod    `json:"object"`
}

func (s *Server) meta(name string) objectMeta {
	return objectMeta{name, s.config.Namespace, map[string]string{labelKey: labelValue}}
}

func (s *Server) service() service {
	c := s.config
	out := service{typeMeta: typeMeta{"Service", "v1"}, Metadata: s.meta(c.Service)}
	out.Spec.Type, out.Spec.ClusterIP, out.Spec.ExternalName = c.ServiceType, c.ClusterIP, c.ExternalName
	out.Spec.Selector = out.Metadata.Labels
	out.Spec.Ports = []servicePort{{"api-server", "TCP", c.Port, c.Port}}
	if net.ParseIP(c.LoadBalancer) != nil {
		out.Status.LoadBalancer.Ingress = []ingress{{IP: c.LoadBalancer}}
	} else if c.LoadBalancer != "" {
		out.Status.LoadBalancer.Ingress = []ingress{{Hostname: c.LoadBalancer}}
	}
	return out
}

func (s *Server) pod() pod {
	out := pod{typeMeta: typeMeta{"Pod", "v1"}, Metadata: s.meta(podName)}
	out.Status.Phase = "Running"
	out.Status.Conditions = []condition{{"Ready", "True"}}
	return out
}

func (s *Server) hasPod(name string) bool { return name == podName && !s.config.NoPod }

// pods applies a request's label selector, of the key=value kind that a Service has.
func (s *Server) pods(r *http.Request) []pod {
	matches := !s.config.NoPod
	for term := range strings.SplitSeq(r.URL.Query().Get("labelSelector"), ",") {
		if term != "" && strings.Replace(term, "==", "=", 1) != labelKey+"="+labelValue {
			matches = false
		}
	}
	if !matches {
		return []pod{}
	}
	return []pod{s.pod()}
}

// status is how Kubernetes reports a failure.
type status struct {
	typeMeta
	Metadata struct{}       `json:"metadata"`
	Status   string         `json:"status"`
	Message  string         `json:"message"`
	Reason   string         `json:"reason"`
	Details  *statusDetails `json:"details,omitempty"`
	Code     int            `json:"code"`
}

type statusDetails struct {
	Name string `json:"name,omitempty"`
	Kind string `json:"kind"`
}

func (r request) details() *statusDetails {
	kind, _, _ := strings.Cut(r.resource, "/")
	return &statusDetails{r.name, kind}
}

// exists returns found, and answers the request if it is false.
func exists(w http.ResponseWriter, req request, found bool) bool {
	if !found {
		d := req.details()
		fail(w, http.StatusNotFound, fmt.Sprintf("%s %q not found", d.Kind, d.Name), d)
	}
	return found
}

func (s *Server) forbid(w http.ResponseWriter, req request) {
	d := req.details()
	subject, scope := d.Kind, "at the cluster scope"
	if d.Name != "" {
		subject += fmt.Sprintf(" %q", d.Name)
	}
	if req.namespace != "" {
		scope = fmt.Sprintf("in the namespace %q", req.namespace)
	}
	user := "system:serviceaccount:" + s.config.Namespace + ":controller-proxy"
	fail(w, http.StatusForbidden, fmt.Sprintf(`%s is forbidden: User %q cannot %s resource %q in API group "" %s`,
		subject, user, req.verb, req.resource, scope), d)
}

func fail(w http.ResponseWriter, code int, message string, details *statusDetails) {
	reason := strings.ReplaceAll(http.StatusText(code), " ", "")
	reply(w, code, status{typeMeta: typeMeta{"Status", "v1"}, Status: "Failure", Message: message, Reason: reason, Details: details, Code: code})
}

func reply(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	encode(w, body)
}

func encode(w io.Writer, body any) {
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}
