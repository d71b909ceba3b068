package apply

// phase counts the steps of the activity in hand. The zero value is none.
type phase struct {
	activity    string
	done, total int
}

// begin counts the steps that end from now on, until the function that it gives is called.
func (r *run) begin(activity string, total int) (finish func()) {
	set := func(p phase) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.phase = p
		r.tellPhase()
	}
	set(phase{activity: activity, total: total})
	return func() { set(phase{}) }
}

// tellPhase needs the lock.
func (r *run) tellPhase() {
	if p := r.phase; p.total > 0 && r.Watcher != nil {
		r.Watcher.Sending(p.activity, min(p.done, p.total), p.total)
	}
}

// progress tells of a wait.
func (r *run) progress(activity string, done, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Watcher != nil {
		r.Watcher.Waiting(activity, done, total)
	}
}
