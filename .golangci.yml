version: "2"
run:
  build-tags: [interop, live, bench, packaging]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, exhaustive, misspell, nilerr, unconvert, unparam]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
  exclusions:
    # Closing after a read and printing to a terminal have no failure to act on.
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
