package apply

import (
	"slices"
	"testing"
	"testing/synctest"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/topology"
)

type linkedModel struct {
	Model
	connected bool
}

func (m linkedModel) Connected() bool { return m.connected }

// In any other order, a phase would close each connection just before its turn.
func TestConnectedModelsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		controller, models := &topology.Controller{}, make([]*topology.Model, 100)
		for i := range models {
			models[i] = &topology.Model{Controller: controller}
		}
		connected := models[len(models)-observe.ModelsAtOnce:]
		r := &run{Config: Config{Model: func(m *topology.Model) Model { return linkedModel{connected: slices.Contains(connected, m)} }}}
		started, release := make(chan *topology.Model, len(models)), make(chan struct{})
		go byModel(r, "", models, func(m *topology.Model) *topology.Model { return m }, func(m *topology.Model, _ []*topology.Model) {
			started <- m
			<-release
		})
		synctest.Wait()
		for range len(started) {
			if !slices.Contains(connected, <-started) {
				t.Error("a model with no connection went before one with")
			}
		}
		close(release)
		if synctest.Wait(); len(started) != len(models)-len(connected) {
			t.Errorf("%d models had to wait, want %d", len(started), len(models)-len(connected))
		}
	})
}
