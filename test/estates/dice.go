package estates

import "math/rand/v2"

// Dice draws evenly, and the same for the same seed.
type Dice struct{ *rand.Rand }

// NewDice gives the dice of one seed.
func NewDice(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

// Chance is true that many times in a hundred.
func (d Dice) Chance(percent int) bool { return d.IntN(100) < percent }

// Pick draws one of the choices, of which there must be one at least.
func Pick[T any](d Dice, choices ...T) T { return choices[d.IntN(len(choices))] }
