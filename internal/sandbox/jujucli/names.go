package jujucli

import (
	"fmt"
	"regexp"
	"strings"
)

const applicationPattern = `[a-z][a-z0-9]*(-[a-z0-9]*[a-z][a-z0-9]*)*`

var (
	validApplication = regexp.MustCompile(`^` + applicationPattern + `$`)
	validEndpoint    = regexp.MustCompile(`^` + applicationPattern + `(:[a-z][a-z0-9]*([_-][a-z0-9]+)*)?$`)
	validModel       = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	validUser        = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9](@[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9])?$`)
	validUnit        = regexp.MustCompile(`^` + applicationPattern + `/(0|[1-9][0-9]*)$`)
	validLeader      = regexp.MustCompile(`^` + applicationPattern + `/leader$`)
	validMachine     = regexp.MustCompile(`^(0|[1-9][0-9]*)(/[a-z]+/(0|[1-9][0-9]*))*$`)
	validCloud       = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*$`)
	plainWord        = regexp.MustCompile(`^[a-zA-Z0-9]+$`)
)

// unitTags refuses a name that is no unit's.
func unitTags(units []string) ([]string, error) {
	var tags []string
	for _, unit := range units {
		if !validUnit.MatchString(unit) {
			return nil, usagef("unit name %q not valid", unit)
		}
		tags = append(tags, "unit-"+strings.ReplaceAll(unit, "/", "-"))
	}
	return tags, nil
}

// offerURL is [controller:][owner/]model.name[:endpoint].
type offerURL struct {
	controller, owner, model, name, endpoint string
}

func parseOfferURL(text string) (offerURL, error) {
	var u offerURL
	var path string
	switch parts := strings.Split(text, ":"); {
	case len(parts) == 1:
		path = text
	// A lone colon precedes an endpoint only if that has no hyphen or underscore.
	case len(parts) == 2 && plainWord.MatchString(parts[1]):
		path, u.endpoint = parts[0], parts[1]
	case len(parts) == 2:
		u.controller, path = parts[0], parts[1]
	case len(parts) == 3:
		u.controller, path, u.endpoint = parts[0], parts[1], parts[2]
	}
	if owner, rest, ok := strings.Cut(path, "/"); ok {
		u.owner, path = owner, rest
	}
	u.model, u.name, _ = strings.Cut(path, ".")
	if !validModel.MatchString(u.model) || !validApplication.MatchString(u.name) || u.owner != "" && !validUser.MatchString(u.owner) {
		return offerURL{}, fmt.Errorf("offer URL %q not valid: want [<controller>:][<owner>/]<model>.<offer>", text)
	}
	return u, nil
}

// local is the URL as the offering controller knows it.
func (u offerURL) local() string {
	path := strings.TrimPrefix(u.owner+"/"+u.model+"."+u.name, "/")
	return strings.TrimSuffix(path+":"+u.endpoint, ":")
}
