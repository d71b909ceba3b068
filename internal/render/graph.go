package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// graph is a survey as boxes within boxes, and arrows from consumers to offers.
type graph struct {
	// boxes holds each node, by controller and then by model.
	boxes  map[string]map[string][]*node
	nodes  map[place]*node
	arrows []arrow
}

type place struct {
	controller, model, label string
	offer                    bool
}

// node has an id of our own making, so that no name ever becomes syntax.
type node struct {
	id string
	place
}

type arrow struct {
	from, to *node
	label    string
	health   topology.Health
	// dashed marks one whose two ends do not both vouch for it, for readers without colour.
	dashed bool
}

// colours are dark enough to read on white, and light enough to see on black.
var colours = map[topology.Health]string{
	topology.HealthOK: "#1a7f37", topology.HealthError: "#cf222e", topology.HealthSuspended: "#bc4c00",
	topology.HealthJoining: "#0969da", topology.HealthAbsent: "#8250df", topology.HealthUnknown: "#6e7781",
}

func newGraph(s *survey.Survey) *graph {
	g := &graph{boxes: map[string]map[string][]*node{}, nodes: map[place]*node{}}
	offer := func(url juju.OfferURL) *node { return g.node(url.Model, url.Name, true) }
	for _, r := range s.Relations {
		label := string(r.Health)
		if r.Confirmed == topology.ConfirmedConsumer {
			label += ", one side read"
		}
		from := g.node(r.Consumer.Model, cmp.Or(r.Consumer.Name, "(no relation)"), false)
		if r.SAAS.Endpoint != "" {
			label = r.SAAS.Endpoint + ": " + label
		}
		dashed := r.Confirmed != topology.ConfirmedBoth
		g.arrows = append(g.arrows, arrow{from, offer(r.Offer), label, r.Health, dashed})
	}
	for _, c := range s.Unseen {
		from := g.node(juju.ModelRef{Controller: "(cannot be seen)", Name: c.From}, "(a consumer)", false)
		label := c.Endpoint + ": " + string(c.Health)
		g.arrows = append(g.arrows, arrow{from, offer(c.Offer), label, c.Health, true})
	}
	for _, saas := range s.Idle {
		label, health := "no relation", topology.HealthUnknown
		if saas.Orphan {
			label, health = "offer removed", topology.HealthError
		}
		from := g.node(saas.Model, "SAAS "+saas.Name, false)
		g.arrows = append(g.arrows, arrow{from, offer(saas.Offer), label, health, true})
	}
	for _, unused := range s.Unused {
		offer(unused.URL)
	}
	for _, gap := range s.Gaps {
		controller, model, _ := strings.Cut(gap.Name, ":")
		g.node(juju.ModelRef{Controller: controller, Name: cmp.Or(model, "(any model)")}, "(not read)", false)
	}
	return g
}

func (g *graph) node(model juju.ModelRef, label string, offer bool) *node {
	at := place{cmp.Or(model.Controller, "(unnamed controller)"), model.Local(), label, offer}
	if g.nodes[at] == nil {
		g.nodes[at] = &node{id: fmt.Sprintf("n%d", len(g.nodes)), place: at}
		if g.boxes[at.controller] == nil {
			g.boxes[at.controller] = map[string][]*node{}
		}
		g.boxes[at.controller][at.model] = append(g.boxes[at.controller][at.model], g.nodes[at])
	}
	return g.nodes[at]
}

// walk visits the boxes and nodes in a fixed order. A box's depth is 1 for a controller and 2 for a model.
func (g *graph) walk(open func(id, label string, depth int), visit func(*node), closed func(depth int)) {
	for i, controller := range slices.Sorted(maps.Keys(g.boxes)) {
		open(fmt.Sprintf("c%d", i), controller, 1)
		for j, model := range slices.Sorted(maps.Keys(g.boxes[controller])) {
			open(fmt.Sprintf("c%dm%d", i, j), model, 2)
			for _, n := range g.boxes[controller][model] {
				visit(n)
			}
			closed(2)
		}
		closed(1)
	}
}

// spread is the room between consumers and offers, in inches. Many arrows need more to be told apart.
func (g *graph) spread() float64 { return min(0.6+float64(len(g.arrows))/6, 12) }

// weight makes problems stand out among many healthy arrows.
func (a arrow) weight() int {
	if a.health == topology.HealthOK {
		return 1
	}
	return 3
}

func margin(depth int) string { return strings.Repeat("  ", depth) }

// Dot draws a survey for Graphviz.
func Dot(s *survey.Survey) string {
	quote := func(text string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`).Replace(prose.Printable(text)) + `"`
	}
	var out strings.Builder
	g := newGraph(s)
	fmt.Fprintf(&out, `digraph relations {
  graph [rankdir=LR, fontname="Helvetica", labeljust=l, ranksep=%.1f];
  node [fontname="Helvetica", shape=box, style=filled, fillcolor=white];
  edge [fontname="Helvetica", fontsize=11, tailport=e, headport=w];
`, g.spread())
	g.walk(func(id, label string, depth int) {
		fill := []string{"#eaeef2", "#f6f8fa"}[depth-1]
		fmt.Fprintf(&out, "%ssubgraph cluster_%s {\n", margin(depth), id)
		fmt.Fprintf(&out, "%slabel=%s; style=\"rounded,filled\"; color=\"#8c959f\"; fillcolor=%q;\n",
			margin(depth+1), quote(label), fill)
	}, func(n *node) {
		shape := ""
		if n.offer {
			shape = ", shape=ellipse"
		}
		fmt.Fprintf(&out, "%s%s [label=%s%s];\n", margin(3), n.id, quote(n.label), shape)
	}, func(depth int) { out.WriteString(margin(depth) + "}\n") })
	for _, a := range g.arrows {
		look := "solid"
		if a.dashed {
			look = "dashed"
		}
		fmt.Fprintf(&out, "  %s -> %s [label=%s, color=%q, fontcolor=%[4]q, style=%s, penwidth=%d];\n",
			a.from.id, a.to.id, quote(a.label), colours[a.health], look, a.weight())
	}
	return out.String() + "}\n"
}

// Mermaid draws a survey as a Mermaid flowchart.
func Mermaid(s *survey.Survey) string {
	var out strings.Builder
	g := newGraph(s)
	fmt.Fprintf(&out, "---\nconfig: {flowchart: {rankSpacing: %.0f, nodeSpacing: 20}}\n---\n", 60*g.spread())
	out.WriteString("flowchart LR\n")
	g.walk(func(id, label string, depth int) {
		fmt.Fprintf(&out, "%ssubgraph %s[%s]\n", margin(depth), id, mermaidText(label))
	}, func(n *node) {
		shape := "%s%s[%s]\n"
		if n.offer {
			shape = "%s%s([%s])\n"
		}
		fmt.Fprintf(&out, shape, margin(3), n.id, mermaidText(n.label))
	}, func(depth int) { out.WriteString(margin(depth) + "end\n") })
	for i, a := range g.arrows {
		line := "-->"
		if a.dashed {
			line = "-.->"
		}
		fmt.Fprintf(&out, "  %s %s|%s| %s\n", a.from.id, line, mermaidText(a.label), a.to.id)
		fmt.Fprintf(&out, "  linkStyle %d stroke:%s,stroke-width:%dpx\n", i, colours[a.health], a.weight())
	}
	return out.String()
}

// mermaidText quotes a label. Mermaid reads HTML and Markdown even within
// quotes, so all but the plainest characters become entity codes.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range prose.Printable(text) {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(" -/,:()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
