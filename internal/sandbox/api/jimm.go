package api

// JIMM's own facade, and the ways in which its answers differ from a controller's.

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

var (
	errJIMMUnauthorized = params.Errorf(params.CodeUnauthorized, "unauthorized")
	errLocalUser        = params.Errorf(params.CodeBadRequest,
		"unsupported local user; if this is a service account add @serviceaccount domain")
)

// relations gives JIMM's word for each level on an offer.
var relations = map[permission.Level]string{
	permission.Read: "reader", permission.Consume: "consumer", permission.Admin: "administrator",
}

// controllerAccessAtLogin is, on JIMM, the user's relation to the JAAS itself.
func (r *request) controllerAccessAtLogin(u *world.User) string {
	switch {
	case !r.IsJIMM():
		return string(u.Access)
	case u.IsSuperuser():
		return "administrator"
	}
	return ""
}

// effectiveUsers shows an offer's admin everybody, and anyone else just themselves and everyone.
func (r *request) effectiveUsers(o *world.Offer, user string) []params.OfferUser {
	users := []params.OfferUser{}
	rights := o.EffectiveRights(r.Server)
	for _, name := range generic.SortedKeys(rights) {
		if name == user || name == naming.Everyone || o.Allows(user, permission.Admin) {
			users = append(users, params.OfferUser{User: name, Access: string(rights[name])})
		}
	}
	return users
}

func (r *request) offerOfTuple(tuple params.Tuple) (*world.Offer, error) {
	if url, isOffer := strings.CutPrefix(tuple.Target, "applicationoffer-"); isOffer {
		if m, name, err := r.offerModel(url); err == nil && m.Offers[name] != nil {
			return m.Offers[name], nil
		}
	}
	return nil, params.Errorf("failed to parse tuple", "failed to parse tuple target object key %s", tuple.Target)
}

// checkRelation is as in v3.3.1, which does not yet let an offer's admin ask about others.
func (r *request) checkRelation(p params.TupleQuery) (answer params.RelationCheck, err error) {
	o, err := r.offerOfTuple(p.Tuple)
	if err != nil {
		return answer, err
	}
	user := strings.TrimPrefix(p.Tuple.Object, "user-")
	if user != r.user.Name && !r.user.IsSuperuser() {
		return answer, errJIMMUnauthorized
	}
	level, err := levelOfTuple(p.Tuple)
	return params.RelationCheck{Allowed: err == nil && o.Allows(user, level)}, err
}

func levelOfTuple(tuple params.Tuple) (permission.Level, error) {
	for level, relation := range relations {
		if relation == tuple.Relation {
			return level, nil
		}
	}
	return "", params.Errorf(params.CodeBadRequest, "unknown relation %s", tuple.Relation)
}

func (r *request) granteeOfTuple(tuple params.Tuple) (string, error) {
	if user, isUser := strings.CutPrefix(tuple.Object, "user-"); isUser {
		return user, nil
	}
	if _, exists := r.JAAS.Members(tuple.Object); exists {
		return tuple.Object, nil
	}
	return "", params.Errorf("failed to parse tuple", "failed to parse tuple object key %s", tuple.Object)
}

func (r *request) addTuples(p params.Tuples) (none, error) { return none{}, r.changeTuples(p, true) }

func (r *request) removeTuples(p params.Tuples) (none, error) {
	return none{}, r.changeTuples(p, false)
}

// changeTuples knows the rights on an offer, and that of a user on the JAAS itself.
func (r *request) changeTuples(p params.Tuples, add bool) error {
	if !r.user.IsSuperuser() {
		return errJIMMUnauthorized
	}
	for _, tuple := range p.Tuples {
		grantee, err := r.granteeOfTuple(tuple)
		if err != nil {
			return err
		}
		if tuple.Target == "controller-jimm" && tuple.Relation == "administrator" && !world.IsGroupOrRole(grantee) {
			r.EnsureUser(grantee).Access = map[bool]permission.Level{true: permission.Superuser, false: permission.Login}[add]
			continue
		}
		level, unknownRelation := levelOfTuple(tuple)
		o, err := r.offerOfTuple(tuple)
		switch {
		case unknownRelation != nil, err != nil:
			return cmp.Or(unknownRelation, err)
		case !add && !o.RemoveTuple(grantee, level):
			return errors.New("cannot delete a tuple which does not exist")
		case add && !permission.OfferLevels.Covers(o.Grants[grantee], level):
			o.Grants[grantee] = level
		}
	}
	return nil
}

// tuplesPerPage is small, so that a client has to follow the token.
const tuplesPerPage = 3

// listTuples gives what is stored, and follows no group. The offer's tie to its model is a tuple too.
func (r *request) listTuples(p params.TupleQuery) (page params.Tuples, err error) {
	if !r.user.IsSuperuser() {
		return page, errJIMMUnauthorized
	}
	o, err := r.offerOfTuple(p.Tuple)
	if err != nil {
		return page, err
	}
	target := "applicationoffer-" + o.UUID
	all := []params.Tuple{{Object: o.Model.Tag(), Relation: "model", Target: target}}
	for _, grantee := range generic.SortedKeys(o.Grants) {
		object := "user-" + grantee
		if world.IsGroupOrRole(grantee) {
			kind, _, _ := strings.Cut(grantee, "-")
			object = kind + "-" + naming.UUIDOf(kind, grantee) + grantee[strings.Index(grantee, "#"):]
		}
		all = append(all, params.Tuple{Object: object, Relation: relations[o.Grants[grantee]], Target: target})
	}
	start, _ := strconv.Atoi(p.Token) // the first page has none
	end := min(start+tuplesPerPage, len(all))
	page.Tuples = all[min(start, end):end]
	if end < len(all) {
		page.Token = strconv.Itoa(end)
	}
	return page, nil
}
