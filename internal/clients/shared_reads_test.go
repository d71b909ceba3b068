package clients

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestSharedReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newSharedReads(false)
		reads, answers, got := 0, make(chan int), make(chan int, 3)
		ask := func(ctx context.Context) {
			go func() {
				value, _ := share(ctx, f, readKey{}, func(ctx context.Context) (int, error) {
					reads++
					select {
					case value := <-answers:
						return value, nil
					case <-ctx.Done():
						return 0, ctx.Err()
					}
				})
				got <- value
			}()
			synctest.Wait()
		}
		first, leave := context.WithCancel(t.Context())
		ask(first)
		ask(t.Context())
		leave()
		left := <-got
		answers <- 7
		if stayed := <-got; left != 0 || stayed != 7 || reads != 1 {
			t.Errorf("got %d and %d from %d reads", left, stayed, reads)
		}

		last, leave := context.WithCancel(t.Context())
		ask(last)
		leave()
		synctest.Wait()
		select {
		case answers <- 8:
			t.Error("a read that nobody wants goes on")
		default:
		}
		if reads != 2 {
			t.Error("an ended read was shared")
		}
	})
}

func TestOnlySuccessIsKept(t *testing.T) {
	f, reads := newSharedReads(true), 0
	for _, err := range []error{errors.New("lost"), nil, nil} {
		_, got := share(t.Context(), f, readKey{}, func(context.Context) (int, error) { reads++; return 0, err })
		if !errors.Is(got, err) {
			t.Errorf("got %v, want %v", got, err)
		}
	}
	if reads != 2 {
		t.Errorf("got %d reads", reads)
	}
}

func TestOneCallReadAsTwoTypes(t *testing.T) {
	kept, key := newSharedReads(true), readKey{what: "FullStatus"}
	number, _ := share(t.Context(), kept, key, func(context.Context) (int, error) { return 7, nil })
	word, _ := share(t.Context(), kept, key, func(context.Context) (string, error) { return "seven", nil })
	if number != 7 || word != "seven" {
		t.Errorf("got %d and %q", number, word)
	}
}
