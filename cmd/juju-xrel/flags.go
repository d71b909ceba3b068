package main

import (
	"errors"
	"fmt"
	"time"
)

// once is a flag that takes one value. Letting the last of two win would change something unasked.
type once struct{ value *string }

func (o once) String() string { return *o.value }

func (o once) Type() string { return "string" }

func (o once) Set(text string) error {
	switch {
	case text == "":
		return errors.New("it is empty")
	case *o.value != "" && *o.value != text:
		return fmt.Errorf("it takes one value, and already has %q", *o.value)
	}
	*o.value = text
	return nil
}

// duration is a flag whose error shows how to write one.
type duration struct{ value *time.Duration }

func (d duration) String() string { return d.value.String() }

func (d duration) Type() string { return "DURATION" }

func (d duration) Set(text string) error {
	value, err := time.ParseDuration(text)
	if err != nil {
		return errors.New("write a number and its unit, such as 30s or 5m")
	}
	*d.value = value
	return nil
}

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
