PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

CLIENTS := .tools/clients
CLIENT_PACKAGES := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 \
	@google/gemini-cli@0.72.0 opencode-ai@1.19.5 \
	@modelcontextprotocol/inspector@2.12.0 @modelcontextprotocol/conformance@0.1.16 node@22
WINDOWS ?= .tools/windows
WINDOWS_TESTS ?= $(shell cat .ci/windows-tests)
ALL_SETS := nib,locagent,orcaloca,cosil,agentless,reponavigator,cosil-context,orcaloca-hooks

RUNNERS := .tools/runners

.PHONY: test test-windows lint demo docs harness bench test-clients test-runners test-servers
test: lint  ## Lint, type-check and run the tests
	$(BIN)/pytest -n auto -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

demo: $(INSTALLED)  ## Index a repository (this one, or REPO=) and show real MCP calls
	$(BIN)/mcp-nib demo "$(or $(REPO),.)"

docs: $(INSTALLED)  ## Regenerate the tool reference and the language table
	$(BIN)/mcp-nib tools --format markdown --tools $(ALL_SETS) > docs/tools.md
	$(BIN)/python -m nib_indexer.languages > docs/language-table.md

harness: $(INSTALLED)  ## The parity table and a replayed paired run on the fixtures, offline
	$(BIN)/mcp-nib eval parity fixtures/shop
	$(BIN)/mcp-nib eval localize fixtures/replay/cases.jsonl --repos fixtures --policy cosil \
		--surface direct --surface mcp --replay fixtures/replay/cosil

bench: $(INSTALLED)  ## Measure speed on a repository (this one, or REPO=)
	$(BIN)/mcp-nib eval speed "$(or $(REPO),.)"

test-clients: $(INSTALLED) $(CLIENTS)/.installed  ## Run the real clients against a scripted model
	MCP_NIB_CLIENTS=$(CLIENTS)/node_modules/.bin $(BIN)/pytest -n 2 -q tests/clients

test-runners: $(INSTALLED) $(RUNNERS)/.installed  ## Verify fixes with Jest, Vitest, go and cargo
	MCP_NIB_RUNNERS=$(RUNNERS)/node_modules $(BIN)/pytest -q -rs tests/assistant/test_runners.py

test-servers: $(INSTALLED)  ## Try each language server that is on PATH
	MCP_NIB_SERVERS=1 $(BIN)/pytest -q -rs tests/providers/lsp/test_real_servers.py

$(RUNNERS)/.installed: Makefile
	mkdir -p $(RUNNERS)
	npm install --prefix $(RUNNERS) --no-package-lock --no-audit --no-fund --save-exact \
		--loglevel=error jest@30.5.2 vitest@4.1.12
	touch $@

# Wine cannot hand a child process the files that pytest would capture its output in.
test-windows: $(WINDOWS)/python  ## Run the indexer's, providers' and stdio tests under Wine
	$(WINDOWS)/python -m pytest -q --capture=no -p no:cacheprovider --timeout 300 $(WINDOWS_TESTS)

$(WINDOWS)/python: .ci/windows pyproject.toml constraints.txt
	.ci/windows $(WINDOWS)

$(CLIENTS)/.installed: Makefile
	mkdir -p $(CLIENTS)
	npm install --prefix $(CLIENTS) --no-package-lock --no-audit --no-fund --save-exact \
		--loglevel=error $(CLIENT_PACKAGES)
	touch $@

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -c constraints.txt -e '.[dev]'
	touch $@
