package clients

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/state"
)

// databag is relation data. It holds passwords, and never leaves this file.
type databag map[text]any

// Received lists the hosts in the relation data that a unit sees, sorted.
func (m *Model) Received(ctx context.Context, unit string) ([]state.Published, error) {
	const what = "read the relation data of %s"
	info, err := only(read[results[item[struct {
		Relations []struct {
			ID          *int    `json:"relation-id"`
			Endpoint    text    `json:"endpoint"`
			Application databag `json:"ApplicationData"`
			Units       map[string]struct {
				Data databag `json:"UnitData"`
			} `json:"unit-relation-data"`
		} `json:"relation-data"`
	}]]](ctx, m.site, m.uuid, "Application", "UnitsInfo", tagged("unit-"+strings.ReplaceAll(unit, "/", "-"))))
	if err != nil {
		return nil, m.controller.fail(err, what, unit)
	}
	var found []state.Published
	for _, relation := range info.Result.Relations {
		// Early 2.9 gives no id, and the application's own data in place of the other side's.
		if relation.ID == nil {
			return nil, m.controller.fail(&state.Fault{Kind: state.NotSupported, Message: "this release does not say which relation it belongs to"}, what, unit)
		}
		bags := []databag{relation.Application}
		for _, remote := range relation.Units {
			bags = append(bags, remote.Data)
		}
		for _, bag := range bags {
			for key, value := range bag {
				for _, host := range hostsIn(string(key), value) {
					found = append(found, state.Published{RelationID: *relation.ID, Endpoint: string(relation.Endpoint), Key: string(key), Host: host})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b state.Published) int {
		return cmp.Or(a.RelationID-b.RelationID, cmp.Compare(a.Key, b.Key), cmp.Compare(a.Host, b.Host))
	})
	return slices.Compact(found), nil
}

// A password can look like a host, so a value is taken for one only if its key or its form says so.
var (
	secretKey  = regexp.MustCompile(`(?i)pass|pwd|secret|token|key|cert|cred|auth|subnets`)
	hostKey    = regexp.MustCompile(`(?i)(host|hostname|host[-_]name|fqdn|address|addresse|addr)s?$`)
	serviceKey = regexp.MustCompile(`(?i)(endpoint|url|uri|server|target|broker)s?$`)
	hostName   = regexp.MustCompile(`^(?i)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9-]{0,61}[a-z0-9])?\.?$`)
	urlStart   = regexp.MustCompile(`^(?i)[a-z][a-z0-9+.:-]*://`)
	assignment = regexp.MustCompile(`(?:^|\s)(?:host|hostaddr)=([^\s']+)`)
)

// hostsIn finds the hosts in one value, which charms often fill with JSON.
func hostsIn(key string, value any) (hosts []string) {
	if secretKey.MatchString(key) {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			hosts = append(hosts, hostsIn(key, inner)...)
		}
	case []any:
		for _, inner := range value {
			hosts = append(hosts, hostsIn(key, inner)...)
		}
	case string:
		var inner any
		if json.Unmarshal([]byte(value), &inner) == nil {
			return hostsIn(key, inner)
		}
		return hostsInText(key, strings.TrimSpace(value))
	}
	return hosts
}

func hostsInText(key, value string) (hosts []string) {
	named, service := hostKey.MatchString(key), serviceKey.MatchString(key)
	if scheme := urlStart.FindString(value); scheme != "" {
		// A secret's URI has the shape of a URL, with a model's UUID for a host.
		if strings.EqualFold(scheme, "secret://") {
			return nil
		}
		value = value[len(scheme):]
		// Charms do not always escape a password, so all before the last @ goes.
		value = value[strings.LastIndexByte(value, '@')+1:]
		if end := strings.IndexAny(value, "/?#; "); end >= 0 {
			value = value[:end]
		}
		named = true
	} else if parts := assignment.FindStringSubmatch(value); parts != nil {
		value, named = parts[1], true
	}
	for part := range strings.SplitSeq(value, ",") {
		host, ported := strings.TrimSpace(part), false
		if bare, port, err := net.SplitHostPort(host); err == nil {
			if _, err := strconv.ParseUint(port, 10, 16); err != nil {
				continue
			}
			host, ported = bare, true
		}
		if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
			// A version number can look like an address too.
			if ip.Zone() == "" && (named || service || ported || ip.IsPrivate()) {
				hosts = append(hosts, ip.String())
			}
		} else if hostName.MatchString(host) &&
			(named || service && (ported || strings.Contains(host, ".")) || state.ClassOfHost(host) == state.ClusterName) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
