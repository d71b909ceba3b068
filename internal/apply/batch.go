package apply

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// assignBatches gives each task its batch, and counts the batches. A consuming
// model with nothing to send is confirmed with its neighbours, and takes no room.
// Those that precede the first change are a batch of their own, so that running
// a stopped rollout again does not take it past the model that stopped it.
func assignBatches(tasks []*task, size int) int {
	if size <= 0 {
		return 1
	}
	consuming := lists.Filter(tasks, func(t *task) bool { return t.step.Arguments().SAAS != "" })
	lists.Sort(consuming, func(a, b *task) int { return a.model().Ref.Compare(b.model().Ref) })
	batchOf, changing, first, last := map[*topology.Model]int{}, 0, 0, 0
	for model, own := range lists.GroupBy(consuming, (*task).model) {
		if slices.ContainsFunc(own, (*task).unsent) {
			last = first + changing/size
			changing++
		} else if changing == 0 {
			first = 1
		}
		batchOf[model] = last
	}
	for _, t := range consuming {
		t.batch = batchOf[t.model()]
	}

	// A step on the offering side goes as soon as it can, and no removal hurries the steps that it follows.
	for _, t := range tasks {
		if t.step.Arguments().SAAS == "" || t.step.Change() == step.Remove {
			for _, earlier := range t.before() {
				t.batch = max(t.batch, earlier.batch)
			}
		}
	}
	// A removal that makes room goes with the first batch that needs the room.
	for _, t := range slices.Backward(tasks) {
		for _, earlier := range t.before() {
			earlier.batch = min(earlier.batch, t.batch)
		}
	}
	return last + 1
}

// before lists the tasks that have to be sent first.
func (t *task) before() []*task {
	tasks := lists.Map(t.needs, func(n need) *task { return n.task })
	if t.previous != nil {
		tasks = append(tasks, t.previous)
	}
	return tasks
}

func (r *run) batchConfirmed() bool {
	return !slices.ContainsFunc(r.tasks, func(t *task) bool {
		return t.batch <= r.batch && !t.passed && t.delivery != step.Spared
	})
}
