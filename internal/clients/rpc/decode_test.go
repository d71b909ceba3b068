package rpc

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

type wide struct{ A, B, C, D, E, F, G, H, I, J, K, L string }

func TestMemoryIsBoundedByTheReply(t *testing.T) {
	for _, item := range []string{`{}`, `null`, `{"A":""}`} {
		reply := []byte(`{"Results":[` + strings.Repeat(item+",", (2<<20)/len(item)) + item + `]}`)
		var result struct{ Results Field[[]wide] }
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := Decode(reply, &result)
		runtime.ReadMemStats(&after)
		// This counts every slice that was outgrown, and not only what is held at once.
		if allocated := int(after.TotalAlloc - before.TotalAlloc); !errors.Is(err, errTooManyEntries) || allocated > 30*len(reply) {
			t.Errorf("%d bytes of %s took %d: %v", len(reply), item, allocated, err)
		}
	}
}

func TestALargeReplyOfRealEntriesIsRead(t *testing.T) {
	const item, items = `{"A":"postgresql","B":"ch:amd64/postgresql-468","C":"active","unused":"a field that is passed over"}`, 50_000
	var result []wide
	if err := Decode([]byte("["+strings.Repeat(item+",", items-1)+item+"]"), &result); err != nil || len(result) != items {
		t.Errorf("got %d entries: %v", len(result), err)
	}
}

func TestAMissingFieldIsNotANullOne(t *testing.T) {
	var got struct{ Missing, Null, Empty Field[[]int] }
	err := Decode([]byte(`{"Null":null,"Empty":[]}`), &got)
	if err != nil || got.Missing.Present || !got.Null.Present || got.Null.Value != nil || got.Empty.Value == nil {
		t.Errorf("got %+v: %v", got, err)
	}
}

func TestNothingDecodedSharesItsFrame(t *testing.T) {
	frame := []byte(`{"response" : {"Value":"kept"} ,"request-id":1}`)
	refusal := []byte(`{"request-id":2,"error":"no","error-info":{"a":1}}`)
	var got struct{ Value string }
	reply, _ := decodeEnvelope(frame)
	refused, _ := decodeEnvelope(refusal)
	err := reply.outcome(frame, &got)
	clear(frame)
	clear(refusal)
	if err != nil || got.Value != "kept" || string(refused.Info) != `{"a":1}` {
		t.Errorf("got %q and %q: %v", got.Value, refused.Info, err)
	}
}

func TestALargeResponseIsReadWhereverItStands(t *testing.T) {
	long := strings.Repeat("x", largerThanARefusal)
	response := `"response" : {"name":"` + long + `"}`
	for frame, want := range map[string]string{
		`{"request-id":7,` + response + `}`:                "",
		`{"request-id":7,` + response + `,"trace-id":"a"}`: "",
		`{` + response + `,"request-id":7}`:                "",
		`{"request-id":7,"error":"no",` + response + `}`:   "no",
		`{"request-id":7,` + response[:len(response)-1]:    "unexpected shape",
	} {
		var got struct {
			Name string `json:"name"`
		}
		reply, err := decodeEnvelope([]byte(frame))
		if err == nil {
			err = reply.outcome([]byte(frame), &got)
		}
		read := err == nil && got.Name == long
		if reply.ID != 7 || read != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.30s...%s: request %d, %v", frame, frame[len(frame)-20:], reply.ID, err)
		}
	}
}

func BenchmarkLargeReply(b *testing.B) {
	machine := `"0":{"agent-status":{"status":"started","since":"2026-01-01T00:00:00Z"},"addresses":["192.0.2.1"]}`
	frame := []byte(`{"request-id":1,"response":{"machines":{` + strings.Repeat(machine+",", 10_000) + machine + `}}}`)
	b.SetBytes(int64(len(frame)))
	for b.Loop() {
		var status struct {
			Machines Ignored `json:"machines"`
		}
		reply, err := decodeEnvelope(frame)
		if err != nil || reply.outcome(frame, &status) != nil {
			b.Fatal("cannot read the reply")
		}
	}
}
