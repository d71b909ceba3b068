package estates

import (
	"maps"
	"slices"
	"strings"

	"juju-xrel/test/oracle"
)

func (e *Estate) url(o *offer) string { return e.refer(o.model).String() + "." + o.name }

func (e *Estate) move(c *Command) {
	from := e.drawNamedOffer()
	others := slices.DeleteFunc(slices.Clone(e.offers), func(o *offer) bool { return o == from || !o.model.controller.known() })
	to := Pick(e.dice, others...)
	c.add("move", e.url(from), e.url(to))
	w := &c.Wish
	w.MovesTo = to.id()
	allowOffering(w, to)
	moving := e.ties(func(t tie) bool { return t.offer == from })
	if named := e.nameSome(c, moving); len(named) > 0 {
		for _, t := range named {
			e.wishToMoveApplication(w, t, to)
		}
	} else {
		for _, t := range moving {
			e.wishToMoveUnnamed(w, t, to)
		}
	}
	for _, m := range e.consuming {
		// Nothing tells a model that has both SAASes from one whose move lacks only its last step.
		if e.saasOf(m, from) != nil && e.saasOf(m, to) != nil {
			w.Unconsume = append(w.Unconsume, oracle.Use{Model: m.String(), Offer: from.id()})
		}
	}
	if from.name == to.name || e.dice.Chance(20) {
		c.add("--saas", to.alias())
	}
	if user := to.model.controller.user(Pick(e.dice, "admin", "bob")); e.dice.Chance(50) {
		c.add("--consume-as", user)
		w.Raise.Allow(oracle.Grant{Offer: to.id(), User: user, Level: "consume"})
	}
	if e.dice.Chance(70) {
		c.add("--via", "none")
	}
}

// nameSome adds some of the relations' applications to a command, or none, and gives a relation of each.
func (e *Estate) nameSome(c *Command, ties []tie) (named []tie) {
	percent := Pick(e.dice, 0, 75)
	for _, t := range ties {
		again := slices.ContainsFunc(named, func(n tie) bool { return n.model == t.model && n.application == t.application })
		if !again && t.model.controller.known() && e.dice.Chance(percent) {
			named = append(named, t)
			c.add(e.refer(t.model).String() + "." + t.application)
		}
	}
	return named
}

func (e *Estate) wishToMoveApplication(w *oracle.Wish, named tie, to *offer) {
	for _, consumer := range ends {
		if consumer.application == named.application {
			e.wishToUnrelate(w, named.model, consumer, named.offer, true)
			// A rerun cannot know which of a named application's endpoints were related, so it may relate any.
			e.wishToRelate(w, named.model, consumer, to, named.has(consumer))
		}
	}
}

func (e *Estate) wishToMoveUnnamed(w *oracle.Wish, t tie, to *offer) {
	if t.proven() {
		w.Unrelate.Allow(t.link())
	}
	if e.traceable(t) {
		w.Unrelate.Require(t.link())
	}
	e.wishToRelate(w, t.model, t.end, to, e.traceable(t))
}

func (e *Estate) repair(c *Command) {
	var within *scope
	if c.add("repair"); e.dice.Chance(60) {
		within = e.drawScope(reachable(e.models())...)
		c.add(within.String())
	}
	allowed := slices.DeleteFunc([]string{"resume", "grant", "saas"}, func(string) bool { return e.dice.Chance(35) })
	if len(allowed) > 0 {
		c.add("--allow", strings.Join(allowed, ","))
	}
	for _, s := range e.saases {
		if !within.holds(s.model) && !within.holds(s.offer.model) {
			continue
		}
		if s.terminated && slices.Contains(allowed, "saas") {
			c.Wish.Replace = append(c.Wish.Replace, oracle.Use{Model: s.model.String(), Offer: s.offer.id()})
			allowOffering(&c.Wish, s.offer)
		}
		for _, r := range s.relations {
			if slices.Contains(allowed, "resume") {
				c.Wish.Resume.Allow(link(s.model, r.end, s.offer))
			}
			if within != nil && within.holds(s.model) {
				c.Wish.Resume.Require(link(s.model, r.end, s.offer))
			}
		}
	}
}

func (e *Estate) revoke(c *Command) {
	o := e.drawNamedOffer()
	user := Pick(e.dice, append(slices.Sorted(maps.Keys(o.grants)), o.model.controller.user("bob"))...)
	c.add("revoke", e.url(o), user)
	c.Wish.CutsOff = true
	c.Wish.Lower.Want(oracle.Grant{Offer: o.id(), User: user})
}

func (e *Estate) suspendOrResume(c *Command) {
	ties := e.ties(func(t tie) bool { return t.model.controller.known() && t.offer.model.controller.known() })
	if len(ties) == 0 {
		e.applyArguments(c)
		return
	}
	verb, ask := "suspend", &c.Wish.Suspend
	t := Pick(e.dice, ties...)
	if i := slices.IndexFunc(ties, func(t tie) bool { return t.state == "suspended" }); i >= 0 {
		verb, ask, t = "resume", &c.Wish.Resume, ties[i]
	}
	c.add(verb, e.url(t.offer), e.refer(t.model).String()+"."+t.application+":"+t.endpoint)
	ask.Want(t.link())
}
