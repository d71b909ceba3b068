package main

import "errors"

// positiveDuration is a duration whose zero value stands for a flag that was not given.
type positiveDuration struct{ duration }

// String is empty for that value, so that the help shows no default of 0s.
func (d positiveDuration) String() string {
	if *d.value == 0 {
		return ""
	}
	return d.duration.String()
}

func (d positiveDuration) Set(text string) error {
	if err := d.duration.Set(text); err != nil {
		return err
	}
	if *d.value <= 0 {
		return errors.New("it must be more than 0, such as 1m")
	}
	return nil
}
