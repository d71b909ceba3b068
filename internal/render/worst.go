package render

import (
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

const worstLead = "Worst: "

// worst ends a terminal's report with its worst problem, which may have scrolled away.
// who may be empty. A name that leaves no room for the problem gets the last line to itself.
func (p *printer) worst(look style, who, what string) {
	if p.Width == 0 {
		return
	}
	lead := worstLead + who + ": "
	if first := clauseEnd.Split(what, 2)[0]; who == "" || slices.Contains(strings.Fields(first), who) {
		lead = worstLead
	}
	text := p.leadingClauses(lead, what)
	if isName := !strings.Contains(who, " "); p.isOneLine(text) || !isName || lead == worstLead {
		p.prose(look.bold(), "", text)
		return
	}
	if text = p.leadingClauses(worstLead, what); !p.isOneLine(text) {
		p.prose(look.bold(), "", text+", in "+who)
		return
	}
	p.line(look.bold(), "%s", text)
	p.line(look.bold(), "%*s%s", len(worstLead), "in ", who)
}

// nameConsumers names the one consumer, or the application whose endpoints they all are. It counts any others.
func nameConsumers(consumers []juju.ApplicationRef) string {
	applications := lists.Distinct(lists.Map(consumers, func(consumer juju.ApplicationRef) juju.ApplicationRef {
		consumer.Endpoint = ""
		return consumer
	}))
	switch {
	case len(applications) == 1 && applications[0].Name == "":
		// Only the offering side knows of these.
		return applications[0].Model.String()
	case len(consumers) == 1:
		return consumers[0].String()
	case len(applications) == 1:
		return applications[0].String()
	}
	return prose.Count(len(consumers), "relation")
}

// clauseEnd finds where a finding's detail goes on to a quoted message, or to a further remark.
var clauseEnd = regexp.MustCompile(`: |; |, and |, so `)

// leadingClauses drops whole clauses until the text fits one line. It never cuts the first.
func (p *printer) leadingClauses(lead, what string) string {
	text := lead + what
	for _, end := range slices.Backward(clauseEnd.FindAllStringIndex(what, -1)) {
		if !p.isOneLine(text) {
			text = lead + what[:end[0]]
		}
	}
	return text
}

func (p *printer) isOneLine(text string) bool { return len(p.wrap(text, 0)) == 1 }
