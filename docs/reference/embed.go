// Package reference holds the pages of the manual that 'juju-xrel help' shows.
package reference

import _ "embed"

// Checks is the page on the checks, in Markdown.
//
//go:embed checks.md
var Checks string

// Manifest is the page on the manifest, in Markdown.
//
//go:embed manifest.md
var Manifest string
