package estates

import (
	"slices"
	"strconv"

	"juju-xrel/test/oracle"
)

// ManifestFile is where a command expects its manifest.
const ManifestFile = "manifest.yaml"

// Command is a command line, without -y and --format, and what it truly asks for.
type Command struct {
	Args []string
	// Manifest is empty for a command that reads none.
	Manifest   string
	HasPattern bool
	Wish       oracle.Wish
}

// DrawCommand draws a command that changes things.
func (e *Estate) DrawCommand() *Command {
	c := &Command{}
	draw := Pick(e.dice,
		e.applyArguments, e.applyArguments, e.applyManifest, e.applyManifest, e.prune, e.prune, e.prune, e.prune, e.prune,
		e.removeArguments, e.removeArguments, e.removeArguments, e.removeManifest, e.move, e.move, e.move, e.move,
		e.repair, e.revoke, e.suspendOrResume,
	)
	draw(c)
	if slices.Contains([]string{"apply", "remove", "move"}, c.Args[0]) && e.dice.Chance(25) {
		c.add("--batch", strconv.Itoa(Pick(e.dice, 1, 2)))
	}
	if c.Args[0] != "revoke" {
		c.add("--wait", "8s")
	}
	return c
}

func (c *Command) add(args ...string) { c.Args = append(c.Args, args...) }

func (c *Command) read(verb string, r *request) {
	c.add(verb)
	c.add(r.flags()...)
	c.Manifest, c.HasPattern = r.manifest(), r.hasPattern()
}

func (e *Estate) applyArguments(c *Command) {
	en := e.drawEntry(e.drawNamedOffer(), 15, 0)
	r := &request{entries: []*entry{en}}
	var flags []string
	if c.HasPattern = e.dice.Chance(25); c.HasPattern {
		e.addPattern(en)
	} else if l := e.addConsumer(en, Pick(e.dice, reachable(e.consuming)...), Pick(e.dice, ends...)); l.saas != "" {
		en.lines, flags = []*line{l}, []string{"--saas", l.saas}
	}
	if user := en.offer.model.controller.user("carol"); e.dice.Chance(25) {
		en.grants[user] = Pick(e.dice, "read", "consume")
		flags = append(flags, "--grant", user+"="+en.grants[user])
	}
	c.Args = slices.Concat([]string{"apply"}, r.arguments(), flags)
	e.wishToApply(&c.Wish, r)
}

func (e *Estate) applyManifest(c *Command) {
	r := e.drawManifest(50, 60)
	for _, en := range r.entries {
		if len(en.lines) > 0 && e.dice.Chance(15) {
			Pick(e.dice, en.lines...).consumeAs = en.offer.model.controller.user("bob")
		}
	}
	c.read("apply", r)
	e.wishToApply(&c.Wish, r)
}

func (e *Estate) wishToApply(w *oracle.Wish, r *request) {
	for _, en := range r.entries {
		if r.only.holds(en.offer.model) {
			wishToOffer(w, en, r.only == nil || en.at.resolves())
		}
	}
	for _, m := range e.meanings(r) {
		wishToOffer(w, m.entry, m.sure)
		e.wishToRelate(w, m.model, m.end, m.offer, m.sure)
		if m.consumeAs != "" {
			w.Raise.Allow(oracle.Grant{Offer: m.offer.id(), User: m.consumeAs, Level: "consume"})
		}
	}
}

func wishToOffer(w *oracle.Wish, en *entry, sure bool) {
	allowOffering(w, en.offer)
	if en.at.server == jaasName {
		w.ThroughJAAS = append(w.ThroughJAAS, en.offer.id())
	}
	for user, level := range en.grants {
		grant := oracle.Grant{Offer: en.offer.id(), User: user, Level: level}
		if w.Raise.Allow(grant); sure {
			w.Raise.Require(grant)
		}
	}
	if sure {
		w.Offer.Require(en.offer.id())
	}
}

// allowOffering lets the operator make or widen an offer, own a new one, and hold what renewal needs on an old one.
func allowOffering(w *oracle.Wish, o *offer) {
	w.Offer.Allow(o.id())
	for _, user := range o.model.admins() {
		w.Raise.Allow(oracle.Grant{Offer: o.id(), User: user, Level: map[bool]string{true: "consume", false: "admin"}[o.exists]})
	}
}

func (e *Estate) wishToRelate(w *oracle.Wish, m *model, consumer end, o *offer, sure bool) {
	lookalikes := e.lookalikes(m, o)
	for _, t := range lookalikes {
		w.Relate.Allow(link(m, consumer, t.offer))
	}
	if w.Relate.Allow(link(m, consumer, o)); sure && len(lookalikes) == 0 {
		w.Relate.Require(link(m, consumer, o))
	}
}

// wishToUnrelate is for a consumer that the operator names, which is enough to take a lookalike away.
func (e *Estate) wishToUnrelate(w *oracle.Wish, m *model, consumer end, o *offer, sure bool) {
	if w.Unrelate.Allow(link(m, consumer, o)); sure {
		w.Unrelate.Require(link(m, consumer, o))
	}
	w.Unconsume = append(w.Unconsume, link(m, consumer, o).Use())
	for _, t := range e.lookalikes(m, o) {
		w.Unrelate.Allow(link(m, consumer, t.offer))
	}
}

func (e *Estate) removeArguments(c *Command) {
	en := e.drawEntry(e.drawNamedOffer(), 65, 10)
	r := &request{entries: []*entry{en}}
	c.add("remove")
	c.add(r.arguments()...)
	e.wishToRemove(c, r, len(en.lines) == 0 || e.dice.Chance(30))
}

func (e *Estate) removeManifest(c *Command) {
	r := e.drawManifest(65, 10)
	for _, en := range r.entries {
		for _, l := range en.lines {
			l.saas = ""
		}
	}
	if r.hasPattern() && r.only == nil {
		r.only = e.drawScope(r.models()...)
	}
	c.read("remove", r)
	e.wishToRemove(c, r, e.dice.Chance(30))
}

func (e *Estate) wishToRemove(c *Command, r *request, offersToo bool) {
	for _, m := range e.meanings(r) {
		if e.wishToUnrelate(&c.Wish, m.model, m.end, m.offer, m.sure); offersToo {
			c.Wish.Unoffer.Allow(m.offer.id())
		}
	}
	if !offersToo {
		return
	}
	c.add("--offers")
	for _, en := range r.entries {
		if r.only == nil {
			c.Wish.Unoffer.Want(en.offer.id())
		} else if r.only.holds(en.offer.model) {
			c.Wish.Unoffer.Allow(en.offer.id())
		}
	}
}
