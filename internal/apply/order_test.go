package apply

import (
	"slices"
	"testing"
	"testing/synctest"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
)

type linkedModel struct {
	Model
	connected bool
}

func (m linkedModel) Connected() bool { return m.connected }

// In any other order, a phase would close each connection just before its turn.
func TestConnectedModelsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		controller, models := &juju.Controller{}, make([]*juju.Model, 100)
		for i := range models {
			models[i] = &juju.Model{Controller: controller}
		}
		connected := models[len(models)-observe.ModelsAtOnce:]
		r := &run{Config: Config{Model: func(m *juju.Model) Model { return linkedModel{connected: slices.Contains(connected, m)} }}}
		started, release := make(chan *juju.Model, len(models)), make(chan struct{})
		go byModel(r, "", models, func(m *juju.Model) *juju.Model { return m }, func(m *juju.Model, _ []*juju.Model) {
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
