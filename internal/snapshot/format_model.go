package snapshot

// The keys in this file are stored in files: add to them, and never change one.

import (
	"errors"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

func modelSummary(m *state.ModelSummary) object {
	return object{
		{"owner", name(&m.Ref.Owner)},
		{"name", identifier(&m.Ref.Name)},
		{"kubernetes", flag(&m.Kubernetes)},
		{"controller-model", flag(&m.IsController)},
		{"cloud", text(&m.Cloud)},
		{"region", text(&m.Region)},
		{"provider", text(&m.Provider)},
		{"juju-version", release(&m.Version)},
		{"access", modelAccess(&m.Access)},
		{"granted", fact(&m.Granted, modelAccess)},
		{"dying", flag(&m.Dying)},
		{"migration", message(&m.Migration)},
	}
}

func listedModel(m *state.ModelSummary) value {
	return append(object{{"uuid", identifier(&m.UUID)}}, modelSummary(m)...)
}

func model(m *state.Model) value {
	return append(modelSummary(&m.ModelSummary), object{
		{"listed", flag(&m.Listed)},
		{"status", fact(&m.Status, status)},
		{"offers", fact(&m.Offers, listOf(offer))},
		{"stored-grants", table(&m.StoredGrants, identifier, factOf(listOf(grant)))},
		{"advertised", table(&m.Details, identifier, factOf(externalController))},
		{"charms", table(&m.Charms, identifier, factOf(charm))},
		{"relation-hosts", table(&m.Received, identifier, factOf(listOf(published)))},
		{"relation-bags", table(&m.Bags, identifier, factOf(listOf(bag)))},
		{"config", fact(&m.Config, modelConfig)},
		{"blocks", fact(&m.Blocks, listOf(block))},
		{"members", fact(&m.Members, members)},
		{"secret-backend", fact(&m.SecretBackend, text)},
		{"ingress-allow", fact(&m.IngressAllow, listOf(subnet))},
	}...)
}

func modelAccess(level *juju.ModelAccess) value { return enum(level, modelAccessNames) }

func members(levels *map[string]juju.ModelAccess) value {
	return table(levels, identifier, modelAccess)
}

func status(s *state.Status) value {
	fields := object{
		{"applications", table(&s.Applications, identifier, application)},
		{"saas", table(&s.SAAS, identifier, saas)},
		{"relations", list(&s.Relations, relation)},
		{"connection-counts", table(&s.Offers, identifier, number)},
		{"units-in-error", list(&s.UnitsInError, name[string])},
	}
	return checked{fields, func() error {
		for key, a := range s.Applications {
			a.Name = key
			s.Applications[key] = a
		}
		for key, consumed := range s.SAAS {
			consumed.Name = key
			s.SAAS[key] = consumed
		}
		return nil
	}}
}

func application(a *state.Application) value {
	return object{
		{"charm", text(&a.Charm)},
		{"dying", flag(&a.Dying)},
		{"subordinate", flag(&a.Subordinate)},
		{"exposed", flag(&a.Exposed)},
		{"address", text(&a.Address)},
		{"incomplete", flag(&a.Incomplete)},
		{"workload", workload(&a.Workload)},
		{"units", list(&a.Units, unit)},
	}
}

func workload(w *state.Workload) value {
	return object{{"status", text(&w.Status)}, {"message", message(&w.Message)}}
}

func unit(u *state.Unit) value {
	return object{
		{"name", identifier(&u.Name)},
		{"address", text(&u.Address)},
		{"ports", list(&u.Ports, text)},
		{"hook", hook(&u.Hook)},
		{"workload", workload(&u.Workload)},
	}
}

func hook(h *state.Hook) value {
	return object{
		{"name", text(&h.Name)},
		{"endpoint", text(&h.Endpoint)},
		{"failed", flag(&h.Failed)},
		{"relation-id", fact(&h.RelationID, number)},
		{"remote", text(&h.Remote)},
	}
}

func saas(s *state.SAAS) value {
	return object{
		{"controller", text(&s.URL.Model.Controller)},
		{"owner", name(&s.URL.Model.Owner)},
		{"model", name(&s.URL.Model.Name)},
		{"offer", name(&s.URL.Name)},
		{"endpoints", list(&s.Endpoints, endpoint)},
		{"dying", flag(&s.Dying)},
		{"fault", enum(&s.Fault, saasFaultNames)},
		{"status", text(&s.Status)},
		{"message", message(&s.Message)},
		{"status-unset", flag(&s.Unset)},
	}
}

func relation(r *state.Relation) value {
	fields := object{
		{"id", required{number(&r.ID)}},
		{"interface", text(&r.Interface)},
		{"ends", list(&r.Ends, relationEnd)},
		{"status", text(&r.Status)},
		{"message", message(&r.Message)},
	}
	return checked{fields, func() error {
		if len(r.Ends) == 0 || len(r.Ends) > 2 {
			return errors.New("a relation has two ends, or one among peers")
		}
		return nil
	}}
}

func relationEnd(e *state.RelationEnd) value {
	return object{{"application", identifier(&e.Application)}, {"endpoint", identifier(&e.Endpoint)}}
}

func charm(c *state.Charm) value {
	return object{{"endpoints", list(&c.Endpoints, endpoint)}, {"has-manifest", fact(&c.HasManifest, flag)}}
}

func endpoint(e *state.Endpoint) value {
	return object{
		{"name", identifier(&e.Name)},
		{"role", name(&e.Role)},
		{"interface", text(&e.Interface)},
		{"limit", number(&e.Limit)},
		{"container", flag(&e.Container)},
	}
}

// offer has no description, which is free text that no check reads.
func offer(o *state.Offer) value {
	return object{
		{"name", identifier(&o.URL.Name)},
		{"owner", name(&o.URL.Model.Owner)},
		{"model", identifier(&o.URL.Model.Name)},
		{"uuid", name(&o.UUID)},
		{"application", name(&o.Application)},
		{"endpoints", list(&o.Endpoints, endpoint)},
		{"read-as-admin", flag(&o.Admin)},
		{"grants", list(&o.Users, grant)},
		{"denied-users", list(&o.Denied, name[string])},
		{"connections", fact(&o.Connections, listOf(connection))},
	}
}

func grant(g *juju.Grant) value {
	return object{{"user", identifier(&g.User)}, {"access", required{enum(&g.Access, offerAccessNames)}}}
}

func connection(c *state.Connection) value {
	return object{
		{"model-uuid", name(&c.Model)},
		{"relation-id", required{number(&c.RelationID)}},
		{"user", name(&c.User)},
		{"endpoint", name(&c.Endpoint)},
		{"status", text(&c.Status)},
		{"message", message(&c.Message)},
		{"ingress", list(&c.Ingress, subnet)},
	}
}

// published has the host that was found in a relation's value, and never the value.
func published(p *state.Published) value {
	return object{
		{"relation-id", required{number(&p.RelationID)}},
		{"endpoint", name(&p.Endpoint)},
		{"own", flag(&p.Own)},
		{"unit", name(&p.Unit)},
		{"key", text(&p.Key)},
		{"field", text(&p.Field)},
		{"host", text(&p.Host)},
	}
}

func bag(b *state.Bag) value {
	return object{
		{"relation-id", required{number(&b.RelationID)}},
		{"endpoint", name(&b.Endpoint)},
		{"own", flag(&b.Own)},
		{"of-units", flag(&b.OfUnits)},
		{"shares-secret", flag(&b.SharesSecret)},
		{"asks-for-secrets", flag(&b.AsksForSecrets)},
	}
}

func modelConfig(c *state.ModelConfig) value {
	return object{
		{"egress-subnets", list(&c.EgressSubnets, subnet)},
		{"juju-proxy", proxy(&c.JujuProxy)},
		{"legacy-proxy", proxy(&c.LegacyProxy)},
		{"firewall-mode", text(&c.FirewallMode)},
		{"fan-keys", fact(&c.FanKeys, listOf(text[string]))},
	}
}

func proxy(p *state.Proxy) value {
	return object{{"http", text(&p.HTTP)}, {"https", text(&p.HTTPS)}, {"no-proxy", text(&p.NoProxy)}}
}

func block(b *state.Block) value {
	return object{{"kind", identifier(&b.Kind)}, {"message", message(&b.Message)}}
}
