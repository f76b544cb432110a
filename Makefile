# Needs only Python 3.11+ and make. Where there is no uv, one is installed into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
HOST ?= 127.0.0.1
PORT ?= 8000

.PHONY: run setup test lint format bench

run: setup
	@exec $(BIN)/remembrancer serve --host $(HOST) --port $(PORT)

setup: .venv/installed

test: setup
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -r "$$home"' EXIT && export REMEMBRANCER_HOME="$$home" && \
		$(BIN)/remembrancer makemigrations --check --dry-run && \
		$(BIN)/remembrancer spectacular --validate --fail-on-warn --file /dev/null

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --locked --compile-bytecode
	@touch $@

.tools/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Remembrancer needs Python 3.11 or later.")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
