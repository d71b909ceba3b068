package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// The tables are Markdown, as docs/reference/performance.md holds them.
const (
	caseHeader = "| Case | Time | Round trips | Connections | At once | Calls | CPU | Memory |\n" +
		"| --- | --: | --: | --: | --: | --: | --: | --: |\n"
	targetHeader = "| Figure | Target | Measured |\n" +
		"| --- | --- | --- |\n"
)

func (b bench) heading(direct, proxied float64) string {
	const format = "Simulated controllers, %s a round trip, median of up to %d. %s/%s, %d cores, %s.\n" +
		"A connection, a login and a call should take %d round trips: %.2f directly, %.2f through the proxy.\n"
	return fmt.Sprintf(format, b.roundTrip, b.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(),
		commandTrips, direct, proxied)
}

func (b bench) caseRow(c benchCase, s sample) string {
	const none = "-"
	took, trips, cpu, memory := none, none, none, none
	switch {
	case c.command == statusFrom:
		took = seconds(s.Wall)
	case !c.nearby || c.command == "":
		took, trips = seconds(s.Wall), fmt.Sprintf("%.1f", b.trips(s.Wall))
	}
	if s.CPU > 0 {
		cpu = seconds(s.CPU)
	}
	if s.PeakBytes > 0 {
		memory = fmt.Sprintf("%.0f MB", float64(s.PeakBytes)/megabyte)
	}
	connections, open, calls := strconv.Itoa(s.connections), strconv.Itoa(s.open), strconv.Itoa(s.calls)
	return row(c.name, took, trips, connections, open, calls, cpu, memory)
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

// targetTable leaves out the targets whose cases were not run.
func targetTable(targets []target) string {
	table := targetHeader
	for _, t := range targets {
		if !math.IsNaN(t.figure) {
			table += row(t.name, t.describeBound(), t.describeFigure())
		}
	}
	return table
}

func (t target) describeBound() string {
	if t.atLeast {
		return fmt.Sprint("at least ", t.bound, t.unit)
	}
	return fmt.Sprint("at most ", t.bound, t.unit)
}

// describeFigure gives three significant digits, or the whole number.
func (t target) describeFigure() string {
	decimals := 0
	switch {
	case t.figure < 10:
		decimals = 2
	case t.figure < 100:
		decimals = 1
	}
	text := fmt.Sprintf("%.*f%s", decimals, t.figure, t.unit)
	if t.missed() {
		text += ", missed"
	}
	return text
}

// rewritePage puts each table in the place of the one with the same header.
func rewritePage(path string, tables ...string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, table := range tables {
		header, _, _ := strings.Cut(table, "\n")
		old := regexp.MustCompile(regexp.QuoteMeta(header) + `\n(\|.*\n)*`)
		if !old.Match(page) {
			return fmt.Errorf("%s has no table that begins %q", path, header)
		}
		page = old.ReplaceAllLiteral(page, []byte(table))
	}
	return os.WriteFile(path, page, 0o644)
}
