package api

import (
	"juju-xrel/internal/sandbox/params"
)

type errorResults = params.Results[params.ErrorResult]

// each applies a bulk change item by item.
func each[T any](items []T, do func(T) error) errorResults {
	return collect(items, func(item T) params.ErrorResult {
		return params.ErrorResult{Error: params.WireError(do(item))}
	})
}

// lookUp answers a bulk read item by item.
func lookUp[T, R any](items []T, read func(T) (*R, error)) params.Results[params.Result[R]] {
	return collect(items, func(item T) params.Result[R] {
		value, err := read(item)
		return params.Result[R]{Result: value, Error: params.WireError(err)}
	})
}

func collect[T, R any](items []T, answer func(T) R) params.Results[R] {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = answer(item)
	}
	return params.Results[R]{Results: results}
}
