GOLANGCI_LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NPM_PROJECTS = . sdk/browser examples/react e2e internal/signin/testprovider
NODE_MODULES = $(NPM_PROJECTS:%=$(CURDIR)/%/node_modules/.package-lock.json)

.PHONY: test test-go test-browsers test-race test-postgres test-builds lint build schema programs sdk

# A test fails, and is not skipped, if a program that it needs is missing. Many tests mostly wait, so more run at once than there may be cores.
GO_TEST = CLIENTERRORS_TEST_ALL=1 go test -parallel 4 -timeout 30m

# The tests. It first installs missing programs. The Go tests and the browsers' run side by side, as both often wait.
test: programs sdk
	$(MAKE) -j2 test-go test-browsers

test-go:
	$(GO_TEST) ./...

test-browsers:
	npm test --prefix sdk/browser
	npm test --prefix e2e

test-race: programs $(NODE_MODULES)
	$(GO_TEST) -race ./...

# The Go tests on the oldest and the newest PostgreSQL that the service supports.
test-postgres: test-postgres-14 test-postgres-18

test-postgres-%: programs $(NODE_MODULES)
	scripts/with-postgres.sh $* env $(GO_TEST) ./...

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

# Rewrites docs/schema.sql. The oldest PostgreSQL writes it, so that every version can read it.
schema:
	scripts/with-postgres.sh 14 go test ./internal/store -run SchemaFile -update

programs:
	scripts/install-test-programs.sh

# Checks the SDK's source with tsc --strict, and rewrites the committed sdk.js.
sdk: $(NODE_MODULES)
	npm run build --prefix sdk/browser

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $*
