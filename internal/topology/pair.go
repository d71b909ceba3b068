package topology

// In gives the pair as another graph has it.
func (p ControllerPair) In(graph *Graph) ControllerPair {
	if p.Consumer == nil || p.Offerer == nil {
		return p
	}
	return ControllerPair{Consumer: graph.Controllers[p.Consumer.Name], Offerer: graph.Controllers[p.Offerer.Name]}
}

// ControllerPair is the way from a consuming controller to an offering one.
type ControllerPair struct {
	Consumer, Offerer *Controller
}
