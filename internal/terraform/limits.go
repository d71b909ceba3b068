package terraform

import (
	"fmt"

	"juju-xrel/internal/manifest"
)

// The limits of a file, beside those that jsonfile has for any.
const (
	maxSize = 256 << 20
	// maxResources counts those of any provider, in a plan and in its prior state.
	maxResources = 1_000_000
	// maxKept bounds the memory that is taken by what is decoded.
	maxKept = 192 << 20
	// maxText is far more than any name or address takes.
	maxText = 4 << 10
)

// These are about the bytes that a thing takes beside its texts.
const (
	itemBytes     = 48
	valueBytes    = 96
	mapEntryBytes = 160
	resourceBytes = 224
	moduleBytes   = 512
)

var (
	errTooManyResources = tooMuch(maxResources, "resources")
	errTooMuchKept      = tooMuch(maxKept>>20, "MiB of names and references in its Juju resources")
	errTooManyRelations = tooMuch(manifest.MaxRelations, "cross-model relations")
	errTooManyGrants    = tooMuch(manifest.MaxGrants, "grants in resources that change")
)

func tooMuch(limit int, what string) error {
	return fmt.Errorf("it has more than %d %s: plan a part with -target", limit, what)
}

// checkCounts applies the limits of a request, before anything is traced.
func (doc *document) checkCounts() error {
	relations, grants := 0, 0
	for _, in := range doc.instances {
		switch {
		case in.resourceType == typeIntegration && (mayCrossModels(in.before) || mayCrossModels(in.after)):
			relations++
		case (in.resourceType == typeAccess || in.resourceType == typeJAASAccess) && in.action.Changes():
			for _, key := range []attribute{attrAdmin, attrConsume, attrRead, attrUsers, attrServiceAccounts} {
				grants += len(in.after.get(key).items)
			}
		}
	}
	switch {
	case relations > manifest.MaxRelations:
		return errTooManyRelations
	case grants > manifest.MaxGrants:
		return errTooManyGrants
	}
	return nil
}
