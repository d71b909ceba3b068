package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/jujucli"
	"juju-xrel/test/fleet"
)

// baseline makes the calls of the four juju commands, one command after another.
// It runs in this process and dials directly, so it pays neither for starting a
// program nor for the proxy, as juju-xrel does.
func baseline(sb *sandbox.Sandbox, f fleet.Fleet) error {
	var lines []string
	for _, offer := range f.OfferNames() {
		lines = append(lines,
			fmt.Sprintf("offer -c %s %s.%s:%s", fleet.Offering, fleet.OfferingModel, offer, fleet.Endpoint),
			fmt.Sprintf("grant -c %s %s consume %s", fleet.Offering, fleet.Grantee, fleet.URL(offer)))
		for _, r := range f.Relations(offer) {
			lines = append(lines,
				fmt.Sprintf("consume -m %s:%s %s", fleet.Consuming, r.Model, fleet.URL(offer)),
				fmt.Sprintf("integrate -m %s:%s %s %s", fleet.Consuming, r.Model, r.Application, offer))
		}
	}
	for _, line := range lines {
		if err := juju(sb, false, line); err != nil {
			return err
		}
	}
	return nil
}

// juju runs one command of the sandbox's stand-in.
func juju(sb *sandbox.Sandbox, proxied bool, line string) error {
	var output strings.Builder
	settings := map[string]string{}
	for _, pair := range sb.Env() {
		name, value, _ := strings.Cut(pair, "=")
		if proxied || !strings.EqualFold(name, "https_proxy") {
			settings[name] = value
		}
	}
	env := jujucli.Env{Getenv: func(name string) string { return settings[name] }, Stdout: &output, Stderr: &output}
	if !proxied {
		env.Dial = sb.Dial
	}
	if jujucli.Run(context.Background(), env, strings.Fields(line)) != 0 {
		return fmt.Errorf("juju %s: %s", line, output.String())
	}
	return nil
}

// commandTrips is what one command costs: TCP, TLS, WebSocket, login and a call.
const commandTrips = 5

// calibrate times one command, in round trips, with and without the proxy that
// stands for the laptop's network. Figures mean nothing if either is off.
func (b bench) calibrate() (direct, proxied float64, err error) {
	sb, err := sandbox.Start(single.Scenario(), sandbox.Options{RoundTrip: b.roundTrip})
	if err != nil {
		return 0, 0, err
	}
	defer sb.Close()
	trips := map[bool][]float64{}
	for _, viaProxy := range slices.Repeat([]bool{false, true}, 3) {
		start := time.Now()
		if err := juju(sb, viaProxy, "status -m "+fleet.Offering+":"+fleet.OfferingModel); err != nil {
			return 0, 0, err
		}
		trips[viaProxy] = append(trips[viaProxy], b.trips(time.Since(start)))
	}
	direct, proxied = slices.Min(trips[false]), slices.Min(trips[true])
	if math.Floor(direct) != commandTrips || math.Floor(proxied) != commandTrips {
		const format = "one command takes %.1f round trips, and %.1f through the proxy, not %d: is the machine busy?"
		err = fmt.Errorf(format, direct, proxied, commandTrips)
	}
	return direct, proxied, err
}
