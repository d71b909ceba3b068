package command

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// StuckSAAS explains a SAAS that is being removed and has not gone. offering may be nil.
// Its last fix forces, and so is a comment.
func StuckSAAS(model, offering *topology.Model, saas string) (why string, fixes []Fix) {
	wait := Advise("Wait until it has left the status, then run this again. " +
		"If it stays, look for a failed hook or a lost offering controller.")
	fault, known := catalog.MigrationFaultBehind(catalog.SAASStays, model.Release())
	if known && offering != nil && offering.FormerHost() != nil {
		why = fmt.Sprintf("%s has migrated from %s. It has been reported that %s: %s",
			offering.Ref, offering.FormerHost().Name, fault.Effect, fault.Link)
	}
	return why, []Fix{wait.Run(InModel(model.Ref, "status", "--relations")), forceSAAS("If it never goes", model.Ref, saas)}
}

// RetiredControllerFix is for a SAAS that names a controller which does not answer. While the store has
// that controller, it cannot be ruled out that the offer is still there.
func RetiredControllerFix(controller string) Fix {
	const format = "If the offering model has migrated and %s has gone for good, keep the SAAS, and run:"
	return Advise(format, controller).Run(Line{"juju", "unregister", controller}).AsConditional()
}

// IdentityOf gives a blank, such as <admin>, for the identity to which a migration into JAAS maps a local user.
func IdentityOf(user string) string {
	if juju.IsExternalUser(user) {
		return user
	}
	return "<" + user + ">"
}
