package check

import (
	"testing"

	"juju-xrel/internal/state"
)

func TestTheChecksDeclareWhatIsRead(t *testing.T) {
	if got := Reads(Additions, false); got != state.AllKinds {
		t.Errorf("no check of additions asks for the kinds %b", state.AllKinds&^got)
	}
	if got, want := Reads(Removals, false), state.KindBlocks|state.KindModelConfig; got != want {
		t.Errorf("a removal reads the kinds %b, want %b", got, want)
	}
}
