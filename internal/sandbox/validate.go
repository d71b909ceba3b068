package sandbox

import "errors"

func (sc *Scenario) check() error {
	if len(sc.Controllers) == 0 {
		return errors.New("it has no controllers")
	}
	return nil
}
