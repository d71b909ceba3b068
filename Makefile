GO      ?= go
PREFIX  ?= /usr/local
# Empty outside a clone, where the binary then says that it does not know.
VERSION := $(shell test -e .git && git describe --tags --always --dirty)

PLATFORMS ?= linux/amd64 linux/arm64 linux/ppc64le linux/s390x darwin/amd64 darwin/arm64 windows/amd64
FUZZTIME  ?= 30s

# Go would stamp a source archive with the version of any clone that it is unpacked in.
BUILD := CGO_ENABLED=0 $(GO) build -buildvcs=false -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
# The race detector needs a C compiler; nothing else here does.
TEST  := $(if $(filter 1,$(RACE)),CGO_ENABLED=1 $(GO) test -race -timeout 30m,CGO_ENABLED=0 $(GO) test)
TAGS  := interop,live,bench,packaging

# .ci/install puts here the tools that Debian does not install.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: build bin/juju-xrel bin/xrel-sandbox bin/share bin/THIRD-PARTY-NOTICES version test test-race lint demo picture fuzz bench \
	test-interop test-live test-packaging install uninstall dist clean

build: bin/juju-xrel bin/xrel-sandbox

# Go itself knows what is up to date.
bin/juju-xrel bin/xrel-sandbox:
	$(BUILD) -o $@ ./cmd/$(@F)

# Man pages and completions, laid out as under a prefix.
bin/share: bin/juju-xrel
	rm -rf $@
	mkdir -p $@/man/man1 $@/bash-completion/completions $@/zsh/site-functions $@/fish/vendor_completions.d
	$< man $@/man/man1
	$< completion bash >$@/bash-completion/completions/juju-xrel
	$< completion zsh >$@/zsh/site-functions/_juju-xrel
	$< completion fish >$@/fish/vendor_completions.d/juju-xrel.fish

# The licence and NOTICE files of Go, and of each module that is linked in on any platform.
bin/THIRD-PARTY-NOTICES:
	mkdir -p $(@D)
	$(GO) tool gocredits ./cmd/juju-xrel >$@

version:
	@echo '$(VERSION)'

test:
	$(TEST) ./...
	@test -d "$${XREL_SCHEMAS:-../shared/schemas}" || \
		echo "Left out, as ../shared/schemas is missing: checking requests and replies against Juju's schemas."
	@test -d ../shared/stores || \
		echo "Left out, as ../shared/stores is missing: reading the sample client stores."

# The scripts take every command through its concurrent parts. The properties and fault
# matrices would add little for the half hour that they take under the detector.
test-race:
	CGO_ENABLED=1 $(GO) test -race ./internal/apply/... ./internal/observe/... ./internal/clients/...
	CGO_ENABLED=1 $(GO) test -race -timeout 30m -run 'TestScripts' ./cmd/juju-xrel

# The linter's cache holds absolute paths. Shared between clones, it reports another clone's
# files, and once that clone is gone it cannot see their nolint comments.
lint:
	$(GO) vet -tags $(TAGS) ./...
	GOLANGCI_LINT_CACHE='$(CURDIR)/.tools/lint-cache' golangci-lint run --build-tags $(TAGS) ./...

demo: build
	@scripts/demo.sh

# The README's picture, from the sandbox's real output. A test fails when it is stale.
picture:
	UPDATE_PICTURE=1 $(TEST) -count=1 -run '^TestPicture$$' ./cmd/juju-xrel

# Go would spend most of the time on shrinking each input that reaches new code, so that is turned off.
# go test -list prints a package's targets, then "ok PACKAGE".
fuzz:
	@list=$$($(GO) test -list '^Fuzz' ./...) || { echo "$$list"; exit 1; }; \
	echo "$$list" | awk '/^Fuzz/ { name[n++] = $$1 } /^ok/ { while (n) print $$2, name[--n] }' | \
	while read -r package target; do \
		echo "$$target in $$package"; \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 0 $$package || exit; \
	done

bench: build
	$(GO) run ./test/bench

test-interop:
	test/interop/install.sh
	$(GO) test -tags interop -count=1 -timeout 20m ./test/interop/...

test-live:
	$(GO) test -tags live -count=1 -timeout 75m -v ./test/live/...

test-packaging:
	$(GO) test -tags packaging -count=1 -timeout 40m ./test/packaging/...

# install -d would reset the mode of directories that are already there.
install: bin/juju-xrel bin/share
	@umask 022; cd bin && for file in $$(find share -type f); do \
		mkdir -p "$(DESTDIR)$(PREFIX)/$${file%/*}" && install -m 644 $$file "$(DESTDIR)$(PREFIX)/$$file" || exit; \
	done
	umask 022; mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/juju-xrel "$(DESTDIR)$(PREFIX)/bin/juju-xrel"

uninstall:
	cd "$(DESTDIR)$(PREFIX)/" && rm -f bin/juju-xrel share/man/man1/juju-xrel*.1 share/zsh/site-functions/_juju-xrel \
		share/bash-completion/completions/juju-xrel share/fish/vendor_completions.d/juju-xrel.fish

# The Windows binary is the largest, and stays under 20 MB only if our own functions are not inlined.
dist: bin/share bin/THIRD-PARTY-NOTICES
	@test -n '$(VERSION)' || { echo 'cannot name the archives outside a clone: set VERSION' >&2; exit 1; }
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=juju-xrel_$(VERSION)_$${os}_$$arch; \
		echo "dist/$$name"; \
		smaller=; if [ $$os = windows ]; then smaller=-gcflags=juju-xrel/...=-l; fi; \
		GOOS=$$os GOARCH=$$arch $(BUILD) $$smaller -o dist/$$name/bin/ ./cmd/juju-xrel; \
		cp -R README.md SECURITY.md CONTRIBUTING.md docs monitoring bin/share bin/THIRD-PARTY-NOTICES dist/$$name; \
		rm dist/$$name/docs/reference/*.go; \
		chmod -R u=rwX,go=rX dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qrX $$name.zip $$name); \
		else tar -C dist --owner=0 --group=0 --numeric-owner -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) juju-xrel_* >SHA256SUMS

clean:
	rm -rf bin dist *.snap
