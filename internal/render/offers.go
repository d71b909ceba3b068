package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Offers gives a row for each offered endpoint if the screen is wide enough, and otherwise a block for each offer.
// If that is too tall, it counts the consumers. For an application it gives each way to relate it, with the verdict.
func Offers(screen Screen, list *survey.OfferList) string {
	table := offersTable(list)
	if screen.Width == 0 {
		table.letOverflow(consumersColumn)
	}
	// What was asked for is never left out: one offer's consumers, or the offers that pass a filter.
	limit := briefest
	switch {
	case len(list.Offers) == 1:
		limit = whole
	case list.Filter != (survey.OfferFilter{}):
		limit = brief
	}
	return onOneScreen(screen, limit, func(p *printer) {
		switch {
		case list.Filter.For.Name != "":
			p.offerFits(list.Offers)
		case p.brief():
			p.offerLines(list.Offers)
		case table.fits(screen):
			p.table(table)
		default:
			p.offerBlocks(list.Offers)
		}
		p.unread(list.Gaps, slices.Concat(list.Unlisted, list.Hints, offerLimits(list)))
		p.beginVerdict()
		p.prose(strong, "", offersTotal(list))
	})
}

// offerLines gives each offered endpoint one line. At its briefest it names few of each interface.
func (p *printer) offerLines(offers []survey.Offer) {
	type line struct {
		endpoint        survey.OfferedEndpoint
		text, unhealthy string
	}
	var troubled, others []line
	for _, offer := range offers {
		for _, e := range offer.Endpoints {
			text := fmt.Sprintf("%s:%s (%s)", offer.URL, e.Name, e.Interface) + after(", right: ", string(offer.Right))
			if unhealthy := countUnhealthy(offer, e.Name); unhealthy != "" {
				troubled = append(troubled, line{e, text, unhealthy})
			} else {
				others = append(others, line{e, text, ""})
			}
		}
	}
	write := func(l line) { p.entry(plain, usage(l.endpoint), l.text+after(": ", l.unhealthy)) }
	p.line(strong, "%-*sOffer (interface)", labelWidth, "Used")
	for _, same := range lists.GroupBy(others, func(l line) string { return l.endpoint.Interface }) {
		if p.brevity == briefest && len(same) > maxListed {
			list(p, same, write)
			continue
		}
		for _, l := range same {
			write(l)
		}
	}
	for _, l := range troubled {
		write(l)
	}
	if p.brevity == brief {
		p.prose(faint, "", "(--verbose gives the consumers and the grants.)")
	}
}

// countUnhealthy gives such as "2 error, 1 suspended" for the consumers on an endpoint. It is empty if all are healthy.
func countUnhealthy(offer survey.Offer, endpoint string) string {
	var healths []topology.Health
	for _, r := range offer.Consumers.Value {
		if r.SAAS.Endpoint == endpoint && r.Health != topology.HealthOK {
			healths = append(healths, r.Health)
		}
	}
	return strings.Join(countEach(healths), ", ")
}

const consumersColumn = 6

func offersTable(list *survey.OfferList) *table {
	header := []string{"Offer", "Application", "Endpoint", "Interface", "Role", "Used", "Consumers", "Grants"}
	if list.Filter.User != "" {
		header[len(header)-1] = "Right"
	}
	var rows [][]cell
	for _, offer := range list.Offers {
		for _, e := range offer.Endpoints {
			rows = append(rows, plainCells(
				offer.URL.String(), cmp.Or(offer.Application, hidden), e.Name, e.Interface, string(e.Role), usage(e),
				consumersOn(offer, e.Name), cmp.Or(string(offer.Right), grants(offer)),
			))
		}
	}
	return newTable(header, rows)
}

func (p *printer) offerBlocks(offers []survey.Offer) {
	for _, offer := range offers {
		p.gap()
		p.prose(strong, "", offer.URL.String()+" (application "+cmp.Or(offer.Application, hidden)+")")
		for _, e := range offer.Endpoints {
			p.entry(faint, "endpoint", fmt.Sprintf("%s: %s %s, used %s", e.Name, e.Interface, e.Role, usage(e)))
			if consumers := consumersOn(offer, e.Name); consumers != none {
				p.prose(plain, labelMargin, "by "+consumers)
			}
		}
		if offer.Right != "" {
			p.entry(faint, "right", string(offer.Right))
		} else {
			p.entry(faint, "grants", grants(offer))
		}
	}
}

// usage gives "2", or "2/3" under a limit. A count that may be short ends in a plus.
func usage(e survey.OfferedEndpoint) string {
	used := hidden
	if e.Used.Complete() {
		used = strconv.Itoa(e.Used.Value)
	} else if e.Used.Known() {
		used = strconv.Itoa(e.Used.Value) + "+"
	}
	switch {
	case !e.Limit.Known():
		return used + "/" + hidden
	case e.Limit.Value > 0:
		return used + "/" + strconv.Itoa(e.Limit.Value)
	}
	return used
}

// listing ends a list that may be short with a question mark.
func listing[T any](items []string, source state.Fact[T]) string {
	if !source.Complete() {
		items = append(items, hidden)
	}
	return cmp.Or(strings.Join(items, ", "), none)
}

func grants(offer survey.Offer) string {
	return listing(lists.Map(offer.Grants.Value, juju.Grant.Text), offer.Grants)
}

func consumersOn(offer survey.Offer, endpoint string) string {
	var names []string
	for _, r := range offer.Consumers.Value {
		if r.SAAS.Endpoint != endpoint {
			continue
		}
		r.Consumer.Endpoint = ""
		name := r.ConsumerName()
		if r.Consumer.Name == "" {
			// The user is all that tells whose model it is.
			name += after(" as ", r.User.Value)
		}
		if r.Health != topology.HealthOK {
			name += " (" + string(r.Health) + ")"
		}
		names = append(names, name)
	}
	return listing(names, offer.Consumers)
}

// offerLimits explains the question marks.
func offerLimits(list *survey.OfferList) []string {
	var reasons []string
	for _, offer := range list.Offers {
		switch {
		case list.Filter.For.Name != "":
			reasons = append(reasons, offer.RightReason)
		case list.Filter.User != "":
			reasons = append(reasons, offer.RightReason, offer.Consumers.Fault.Message)
		default:
			reasons = append(reasons, offer.Limits()...)
		}
	}
	reasons = lists.Filter(lists.Distinct(reasons), func(reason string) bool { return reason != "" })
	return lists.Map(reasons, func(reason string) string { return "Not known: " + reason + "." })
}

func (p *printer) offerFits(offers []survey.Offer) {
	for _, offer := range inScreenOrder(p, offers) {
		for _, fit := range inScreenOrder(p, offer.Fits) {
			p.gap()
			p.offerFit(fit, offer.Right)
		}
	}
}

func (p *printer) offerFit(fit survey.Fit, right topology.Right) {
	title := fmt.Sprintf("%s:%s (%s)", fit.Offer, fit.Endpoint.Name, fit.Endpoint.Interface)
	if fit.Related {
		title += ", already related"
	}
	p.entry(verdictStyle(fit.Status).bold(), fit.Status.String(), title+after(", right: ", string(right)))
	for _, problem := range finding.Problems(fit.Findings) {
		f := problem[0]
		p.prose(plain, indent, fmt.Sprintf("%s (%s): %s", f.ID, f.Status, f.Detail))
	}
	p.line(strong, "%s%s", indent, fit.Command())
}

func offersTotal(list *survey.OfferList) string {
	filter := list.Filter
	text := prose.Count(len(list.Offers), "offer") + after(" of ", filter.Interface)
	if filter.For.Name != "" {
		text += " for " + filter.For.String()
	}
	if filter.User != "" {
		text += " that " + filter.User + " may consume"
		unsure := lists.Filter(list.Offers, func(o survey.Offer) bool { return o.Right == topology.RightUnknown })
		if len(unsure) > 0 {
			text += fmt.Sprintf(" (%d not certain)", len(unsure))
		}
	}
	if filter.For.Name != "" {
		best := lists.Map(list.Offers, func(o survey.Offer) finding.Status { return o.Fits[0].Status })
		text += after(": ", strings.Join(countEach(best), ", "))
	}
	if !list.Complete() {
		return text + ". There may be more."
	}
	return text + "."
}
