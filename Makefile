IS_SUPPORTED := import sys; sys.exit(not (3, 11, 5) <= sys.version_info < (3, 15))
# The first of these that is supported.
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.14 python3.11; do \
	$$name -c '$(IS_SUPPORTED)' 2>/dev/null && echo $$name && exit; done; echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
NODE_TOOLS := @a2a-js/sdk@1.3.0 axe-core@4.14.1 @modelcontextprotocol/sdk@1.32.3 @foundry-rs/anvil@1.7.1 solc@0.8.39
SYNAPSE := matrix-synapse==1.163.2
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4
REPORTS := .venv/reports

.PHONY: serve demo test test-all lint wheel bench

serve: .venv/has-server  ## Pass options as ARGS="--port 8001".
	@exec $(BIN)/chaperone serve $(ARGS)

demo: .venv/has-server
	@exec $(BIN)/chaperone demo $(ARGS)

test: .venv/has-tools  ## The quick tests, which need only Python. Pass pytest's options as ARGS.
	$(PYTEST) -m "not slow" --junitxml $(REPORTS)/quick.xml $(ARGS)

test-all: .venv/has-tools .venv/has-node-tools  ## The rest: the slow tests, and a pass on PostgreSQL with Redis.
	$(PYTEST) -m "slow and one_database" --junitxml $(REPORTS)/slow.xml $(ARGS)
	.ci/with-services $(PYTEST) -m "not one_database" --junitxml $(REPORTS)/postgres.xml $(ARGS)

lint: .venv/has-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

wheel: .venv/has-tools
	rm -rf dist
	$(BIN)/python -m build
	$(BIN)/python -m connector.wheel dist

bench: .venv/has-tools .venv/synapse/ready  ## ARGS="sqlite" leaves PostgreSQL out.
	$(BIN)/python -m benchmarks.speed .venv/synapse/bin/python $(ARGS)

.venv/synapse/ready: | $(BIN)/pip
	$(PYTHON) -m venv .venv/synapse
	.venv/synapse/bin/pip install --quiet --disable-pip-version-check $(SYNAPSE) psycopg2-binary
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c '$(IS_SUPPORTED)' || { echo "Chaperone needs a Python from 3.11.5 to 3.14. Install one, or name it: make PYTHON=/path/to/python3.13 ..." >&2; exit 1; }
	@! $(PYTHON) -m sysconfig | grep -q 'HOST_GNU_TYPE.*musl' || { echo "Chaperone needs glibc on Linux: sentencepiece has no build for musl, as on Alpine. Use the Dockerfile." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/has-server: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Chaperone into .venv. The first time takes a minute or two."
	@$(INSTALL) .
	@touch $@

.venv/has-tools: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Chaperone and its test tools into .venv."
	@$(INSTALL) '.[dev,s3,wallet]'
	@touch $@ .venv/has-server

# The tests that need these are skipped on a machine without npm.
.venv/has-node-tools: Makefile | $(BIN)/pip
	@! command -v npm >/dev/null || { npm install --silent --no-save --no-audit --prefix .venv $(NODE_TOOLS) && touch $@; }
