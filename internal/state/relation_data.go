package state

// Published is a host found in the relation data that Juju shows for an application.
// The rest of the value, which may be a password, never leaves the client.
type Published struct {
	RelationID int
	Endpoint   string // of the application that was asked about
	// Own says that this application wrote the host itself. Otherwise the other end of the relation did.
	Own bool
	// Unit is the unit that wrote it, as this model names it; empty for the application's data.
	Unit string
	Key  string // the top-level one, where the host lies deeper in JSON or YAML
	// Field is the innermost key that holds the host, if it names an address. In a plain value it is Key.
	Field string
	Host  string
}

// Bag is all that is kept, hosts apart, of what one end has written to one relation.
type Bag struct {
	RelationID int
	Endpoint   string // of the application that was asked about
	// Own says that this application wrote it. Otherwise the other end of the relation did.
	Own bool
	// OfUnits says that it stands for the bags of all the units in the relation. Otherwise it is the application's.
	OfUnits bool
	// SharesSecret says that it holds a secret's URI, and AsksForSecrets that it asks for credentials in that form.
	SharesSecret, AsksForSecrets bool
}

// RelationData is what one unit is shown of its application's relations.
type RelationData struct {
	Hosts []Published
	Bags  []Bag
}
