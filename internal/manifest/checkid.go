package manifest

// CheckID names a check to ignore. Package check has the list of them.
type CheckID string

// IgnoreValidator says why a check cannot be ignored, or that there is none of that name. It gives nil if it can.
type IgnoreValidator func(CheckID) error

func (valid IgnoreValidator) parse(text string) (CheckID, error) {
	return CheckID(text), valid(CheckID(text))
}
