package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// addBatch gives a changing command --batch. A size of zero takes all models at once.
func (c *changeFlags) addBatch(size int) {
	c.command.Flags().IntVar(&c.batch, "batch", size, "change `N` consuming models at a time")
	completeFlag(c.command, "batch", cobra.NoFileCompletions)
}

func (c *changeFlags) validateBatch() error {
	switch {
	case c.command.Flags().Changed("batch") && c.batch < 1:
		return errors.New("--batch needs a number of models, 1 or more")
	case c.batch > 0 && c.wait == 0:
		return errors.New("--wait 0 does not go with batches: each one is confirmed before the next begins")
	}
	return nil
}
