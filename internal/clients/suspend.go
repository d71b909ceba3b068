package clients

import (
	"context"

	"juju-xrel/internal/step"
)

// SetSuspended suspends or resumes relations of the model's offers in one call, and gives the outcome of each.
func (m *Model) SetSuspended(ctx context.Context, specs []step.SuspendSpec) []error {
	type arg struct {
		RelationID int    `json:"relation-id"`
		Suspended  bool   `json:"suspended"`
		Message    string `json:"message"`
	}
	var args []arg
	for _, spec := range specs {
		args = append(args, arg(spec))
	}
	params := fixed(map[string][]arg{"args": args})
	call := change{model: m.uuid, facade: "Application", method: "SetRelationsSuspended", params: params}
	errs := m.conns.sendBulk(ctx, call, len(specs))
	for i, spec := range specs {
		if spec.Suspended {
			errs[i] = m.controller.fail(errs[i], "suspend relation %d", spec.RelationID)
		} else {
			errs[i] = m.controller.fail(errs[i], "resume relation %d", spec.RelationID)
		}
	}
	return errs
}
