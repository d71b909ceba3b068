package report

import (
	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// Migration is the move that was judged.
type Migration struct {
	// Model is empty unless there is just one.
	Model string `json:"model" yaml:"model"`
	To    string `json:"to" yaml:"to"`
	// Models are in an order in which they can go.
	Models []MigratingModel `json:"models" yaml:"models"`
	// FirstCrossings are the relations whose two models would be parted.
	FirstCrossings []Crossing `json:"first-crossings" yaml:"first-crossings"`
	// UsersToMap and URLChanges are for a move into JAAS.
	UsersToMap []string    `json:"users-to-map,omitempty" yaml:"users-to-map,omitempty"`
	URLChanges []URLChange `json:"url-changes,omitempty" yaml:"url-changes,omitempty"`
}

// MigratingModel is the verdict on one model.
type MigratingModel struct {
	Model  string `json:"model" yaml:"model"`
	Status string `json:"status" yaml:"status"`
	// Causes has the detail of each of its findings that does not pass.
	Causes []string `json:"causes" yaml:"causes"`
	// Commands start its migration. They are empty if it is held back.
	Commands []string `json:"commands" yaml:"commands"`
	// Without lists the related models that it was judged to move with, and that cannot go yet.
	Without []string `json:"without,omitempty" yaml:"without,omitempty"`
}

// Crossing names a relation as it is today.
type Crossing struct {
	Offer    string `json:"offer" yaml:"offer"`
	Consumer string `json:"consumer" yaml:"consumer"`
	Endpoint string `json:"endpoint" yaml:"endpoint"`
}

// URLChange is an offer's URL before and after.
type URLChange struct {
	From string `json:"from" yaml:"from"`
	To   string `json:"to" yaml:"to"`
}

func newMigration(forecast *doctor.Forecast) *Migration {
	if forecast == nil {
		return nil
	}
	m := &Migration{
		To: forecast.Target.Name, Models: lists.Map(forecast.Verdicts, newMigratingModel),
		FirstCrossings: []Crossing{}, UsersToMap: forecast.UsersToMap(),
	}
	if len(m.Models) == 1 {
		m.Model = m.Models[0].Model
	}
	for _, r := range forecast.FirstCrossings {
		crossing := Crossing{Offer: r.Offer.URL.String(), Consumer: r.Consumer.String(), Endpoint: r.Offered.Name}
		m.FirstCrossings = append(m.FirstCrossings, crossing)
	}
	for _, change := range forecast.URLChanges() {
		m.URLChanges = append(m.URLChanges, URLChange{From: change.From.String(), To: change.To.String()})
	}
	return m
}

func newMigratingModel(verdict *doctor.ModelVerdict) MigratingModel {
	return MigratingModel{
		Model: verdict.Model.Ref.String(), Status: verdict.Status.String(),
		Causes:   orEmpty(lists.Map(verdict.Findings, func(f finding.Finding) string { return f.Detail })),
		Commands: orEmpty(lists.Strings(verdict.Commands)),
		Without:  lists.Map(verdict.Without, func(m *topology.Model) string { return m.Ref.String() }),
	}
}

// OldController says whether a controller that models have migrated from can go.
type OldController struct {
	Controller string `json:"controller" yaml:"controller"`
	CanGo      bool   `json:"can-go" yaml:"can-go"`
	Departed   int    `json:"departed" yaml:"departed"`
	Remaining  int    `json:"remaining" yaml:"remaining"`
	// Waiting names the consuming controllers that have not yet stored the new one's addresses.
	Waiting   []string `json:"waiting" yaml:"waiting"`
	Unchecked []string `json:"unchecked" yaml:"unchecked"`
}

func newOldController(old doctor.OldController) OldController {
	return OldController{
		Controller: old.Name, CanGo: old.CanGo(), Departed: old.Departed, Remaining: old.Remaining,
		Waiting: orEmpty(old.Waiting), Unchecked: orEmpty(old.Unchecked),
	}
}
