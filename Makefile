GOLANGCI_LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NPM_PROJECTS = . sdk/browser examples/react e2e internal/signin/testprovider
NODE_MODULES = $(NPM_PROJECTS:%=$(CURDIR)/%/node_modules/.package-lock.json)

.PHONY: test test-builds lint build programs sdk

# The tests, with the race detector. It installs missing programs, and fails without one.
test: programs sdk
	CLIENTERRORS_TEST_ALL=1 go test -race -timeout 30m ./...
	go test ./scrub -run NoAllocation # which the race detector skips
	npm test --prefix sdk/browser
	npm test --prefix e2e

# The slow tests: production builds of real frameworks and bundlers, and Sentry's upload tools.
test-builds: programs sdk $(CURDIR)/e2e/frameworks/node_modules/.package-lock.json
	npm test --prefix e2e/frameworks
	npm ci --ignore-scripts --prefix e2e/bundlers
	npm test --prefix e2e/bundlers

lint: sdk
	$(GOLANGCI_LINT) run
	go mod tidy -diff
	npm run lint
	npm run types --prefix examples/react

build:
	CGO_ENABLED=0 go build -trimpath -o bin/clienterrors ./cmd/clienterrors

programs:
	scripts/install-test-programs.sh

# Checks the SDK's source with tsc --strict, and rewrites the committed sdk.js.
sdk: $(NODE_MODULES)
	npm run build --prefix sdk/browser

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $*
