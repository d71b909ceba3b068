package render

import (
	"testing"

	"juju-xrel/internal/command"
)

func TestFixWrapsAdviceAndNeverACommand(t *testing.T) {
	p := newPrinter(Screen{Width: 30})
	remove := command.Line{"juju", "remove-saas", "-m", "south:admin/shop", "books"}
	p.fix([]command.Fix{
		command.Advise("If it is gone for good, run this:").Run(remove).AsConditional(),
		{Commands: []command.Line{{"juju", "status", "-m", "south:admin/shop"}}},
	})
	const want = `    Fix:
      # If it is gone for
      # good, run this:
      # juju remove-saas -m south:admin/shop books
      juju status -m south:admin/shop
`
	if got := p.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
