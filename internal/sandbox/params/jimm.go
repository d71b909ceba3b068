package params

// Tuple says that an object, such as a user, has a relation to a target.
type Tuple struct {
	Object   string `json:"object"`
	Relation string `json:"relation"`
	Target   string `json:"target_object"`
}

// TupleQuery is the input of CheckRelation and of ListRelationshipTuples.
type TupleQuery struct {
	Tuple Tuple  `json:"tuple"`
	Token string `json:"continuation_token"`
}

// RelationCheck is the output of CheckRelation.
type RelationCheck struct {
	Allowed bool `json:"allowed"`
}

// Tuples is one page of ListRelationshipTuples, and the input of AddRelation and RemoveRelation.
type Tuples struct {
	Tuples []Tuple `json:"tuples,omitempty"`
	Token  string  `json:"continuation_token,omitempty"`
}

// PrepareMigration is the input of PrepareModelMigration. A user who is mapped to nobody has an empty identity.
type PrepareMigration struct {
	ModelTag    string            `json:"model-tag"`
	Backing     string            `json:"backing-controller-name"`
	UserMapping map[string]string `json:"user-mapping"`
}

// MigrationToken is the output of PrepareModelMigration.
type MigrationToken struct {
	Token string `json:"token"`
}
