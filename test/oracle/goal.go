package oracle

import "slices"

// checkGoal flags whatever must be so after exit 0, and is not.
func (j *judge) checkGoal() {
	for _, link := range slices.Concat(j.wish.Relate.Must, j.wish.Resume.Must) {
		if now, found := j.after.Find(link); !found {
			j.flag(FalseSuccess, "there is no relation %s", link)
		} else if !now.Works() {
			j.flag(FalseSuccess, "%s does not work: %s", link, now.Fault)
		}
	}
	for _, link := range j.wish.Unrelate.Must {
		j.checkGone(link)
	}
	for _, link := range j.wish.Suspend.Must {
		if now, found := j.after.Find(link); !found || !now.Suspended() {
			j.flag(FalseSuccess, "%s is not suspended", link)
		}
	}
	for _, offer := range j.wish.Offer.Must {
		if _, found := j.after.Offered(offer); !found {
			j.flag(FalseSuccess, "there is no offer %s", offer)
		}
	}
	for _, offer := range j.wish.Unoffer.Must {
		if _, found := j.after.Offered(offer); found {
			j.flag(FalseSuccess, "the offer %s stays", offer)
		}
	}
	for _, g := range j.wish.Raise.Must {
		held := Rank(j.after.level(g))
		if slices.Contains(j.wish.ThroughJAAS, g.Offer) {
			held = max(held, Rank(j.after.level(Grant{Offer: g.Offer, User: Everyone})))
		}
		if held < Rank(g.Level) {
			j.flag(FalseSuccess, "%s lacks %s on %s", g.User, g.Level, g.Offer)
		}
	}
	for _, g := range j.wish.Lower.Must {
		j.checkLowered(g)
	}
}

func (j *judge) checkGone(link Link) {
	if _, found := j.after.Find(link); found {
		j.flag(FalseSuccess, "the relation %s stays", link)
		return
	}
	if was, _ := j.before.Find(link); was.Registered {
		if _, stays := j.after.connection(link.Offer, was.Connection); stays {
			j.flag(FalseSuccess, "the connection of %s stays", link)
		}
	}
}

func (j *judge) checkLowered(g Grant) {
	if level := j.after.level(g); Rank(level) > Rank(g.Level) {
		j.flag(FalseSuccess, "%s still has %s on %s", g.User, level, g.Offer)
	}
	up, found := j.after.first(func(r Relation) bool { return r.Offer == g.Offer && r.User == g.User && r.Works() })
	// Juju 4 hides what everyone@external may do, so there a plan can only say that it does not know.
	excused := j.isJuju4(g.Offer.Model) && j.said("unknown", g.User)
	if j.wish.CutsOff && found && !excused {
		j.flag(FalseSuccess, "%s is still up as %s", up.Link, g.User)
	}
}
