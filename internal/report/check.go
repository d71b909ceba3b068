package report

import (
	"fmt"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
)

// Check is one finding.
type Check struct {
	ID       finding.ID       `json:"id" yaml:"id"`
	Status   string           `json:"status" yaml:"status"`
	Ignored  bool             `json:"ignored" yaml:"ignored"`
	Subject  string           `json:"subject" yaml:"subject"`
	Detail   string           `json:"detail" yaml:"detail"`
	Why      string           `json:"why,omitempty" yaml:"why,omitempty"`
	Fix      []string         `json:"fix" yaml:"fix"`
	Evidence finding.Evidence `json:"evidence,omitempty" yaml:"evidence,omitempty"`
	// Address is the resource of Terraform's to change. Addresses lists all that are affected, if there are several.
	Address   string   `json:"address,omitempty" yaml:"address,omitempty"`
	Addresses []string `json:"addresses,omitempty" yaml:"addresses,omitempty"`
	// Risk is the worst that a command of the fix can do. It is left out if they are harmless.
	Risk string `json:"risk,omitempty" yaml:"risk,omitempty"`
	// SameAs names the check whose entry explains this one's cause, and has the fix.
	SameAs finding.ID `json:"same-as,omitempty" yaml:"same-as,omitempty"`
	// Skipped says that the check could not run, because another has failed.
	Skipped bool `json:"skipped,omitempty" yaml:"skipped,omitempty"`
	// AsOf is when the snapshot of --facts was taken, if the finding rests on it.
	AsOf string `json:"as-of,omitempty" yaml:"as-of,omitempty"`
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

// NewCheck describes a finding. One whose cause is explained elsewhere gets a short entry.
func NewCheck(f finding.Finding) Check {
	entry := Check{
		ID: f.ID, Status: f.Status.String(), Ignored: f.Ignored, Subject: f.Subject, Detail: f.Detail,
		Evidence: f.Evidence, SameAs: f.SameAs, Skipped: f.Skipped, AsOf: timestamp(f.AsOf),
	}
	if len(f.Addresses) > 0 {
		entry.Address = f.Addresses[0]
	}
	if len(f.Addresses) > 1 {
		entry.Addresses = f.Addresses
	}
	if f.SameAs != "" {
		entry.Fix = []string{fmt.Sprintf("# As for %s, which has the same cause.", f.SameAs)}
		return entry
	}
	entry.Why = f.Why
	entry.Fix = orEmpty(f.FixLines())
	risk := command.NoRisk
	for _, fix := range f.Fixes {
		risk = max(risk, fix.Risk)
	}
	if risk != command.NoRisk {
		entry.Risk = risk.String()
	}
	return entry
}
