package jujucli

import "context"

// These commands come with JAAS's plugin. They take no -c, and act on the current controller.

func tupleOf(args []string) object {
	return object{"object": args[0], "relation": args[1], "target_object": args[2]}
}

// changePermission is add-permission or remove-permission.
func changePermission(method string) action {
	return func(ctx context.Context, s *session, args []string) error {
		s.controllerFlag = s.store.current
		return s.onController(ctx, "JIMM", method, object{"tuples": []object{tupleOf(args)}}, nil)
	}
}

func checkPermission(ctx context.Context, s *session, args []string) error {
	s.controllerFlag = s.store.current
	var answer struct{ Allowed bool }
	if err := s.onController(ctx, "JIMM", "CheckRelation", object{"tuple": tupleOf(args)}, &answer); err != nil {
		return err
	}
	return s.printYAML(answer)
}
