package juju

// Estate is what was read to show the relations of some controllers or models.
type Estate struct {
	// Snapshot has the controllers in scope, and those asked about a far end.
	// Its Targets say what each model named in the scope turned out to mean.
	*Snapshot
	// Models lists all that those controllers show, sorted. Offers is read for
	// each. Status and Config are read for those in scope and at a far end.
	Models []*Model
	// InScope holds the models that were asked about.
	InScope map[*Model]bool
	// Asked lists the controllers that were asked about, sorted.
	Asked []*Controller
}
