package jujucli

import (
	"context"
	"strings"
)

// blockTypes gives the API's name for each set of commands.
var blockTypes = map[string]string{
	"all": "BlockChange", "remove-object": "BlockRemove", "destroy-model": "BlockDestroy",
}

// switchBlock is disable-command or enable-command.
func switchBlock(method string) action {
	return func(ctx context.Context, s *session, args []string) error {
		block := blockTypes[args[0]]
		if block == "" {
			return usagef("bad command set, valid options: all, destroy-model, remove-object")
		}
		return s.onModel(ctx, "Block", method, object{"type": block, "message": strings.Join(args[1:], " ")}, nil)
	}
}

func disabledCommands(ctx context.Context, s *session, _ []string) error {
	var listed struct {
		Results []struct {
			Result struct{ Type, Message string }
		}
	}
	if err := s.onModel(ctx, "Block", "List", nil, &listed); err != nil {
		return err
	}
	t := table{header: "Disabled commands\tMessage"}
	for _, block := range listed.Results {
		for set, blockType := range blockTypes {
			if block.Result.Type == blockType {
				t.add(set, block.Result.Message)
			}
		}
	}
	if len(t.rows) == 0 {
		s.infof("No commands are currently disabled.")
	}
	return printTables(s.env.Stdout, t)
}
