# Needs only Python 3.11+ and make. Where there is no uv, one is installed into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
HOST ?= 127.0.0.1
PORT ?= 8000
PARALLEL ?= $(if $(ARGS),,--numprocesses auto --maxprocesses 4 --dist loadfile)

.PHONY: run setup test test-postgres test-wheel lint format bench

run: setup
	@exec $(BIN)/remembrancer serve --host $(HOST) --port $(PORT)

setup: .venv/installed

test: .venv/installed-for-development
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# The tests that depend on DATABASE_URL and REDIS_URL, on throwaway servers.
test-postgres: .venv/installed-for-development
	$(BIN)/python -m tests.support.engines $(BIN)/pytest $(PARALLEL) --ignore tests/language -m "not own_servers" $(ARGS)

# Builds the wheel, installs it in a new environment with the locked dependencies, and uses every feature there.
test-wheel: .venv/installed-for-development
	work=$$(mktemp -d) && trap 'rm -r "$$work"' EXIT && \
		$(UV) build --quiet --wheel --out-dir "$$work" && \
		UV_PROJECT_ENVIRONMENT="$$work/env" $(UV) sync --quiet --locked --no-dev --no-install-project && \
		$(UV) pip install --quiet --python "$$work/env" "$$work"/*.whl && \
		$(BIN)/python -m tests.ops.installed "$$work/env/bin/remembrancer"

lint: .venv/installed-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -r "$$home"' EXIT && export REMEMBRANCER_HOME="$$home" && \
		$(BIN)/remembrancer makemigrations --check --dry-run && \
		$(BIN)/remembrancer spectacular --validate --fail-on-warn --file /dev/null

format: .venv/installed-for-development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: .venv/installed-for-development
	UV_PROJECT_ENVIRONMENT=.venv $(UV) run --locked --group peers python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --locked --compile-bytecode --no-dev --inexact
	@touch $@

.venv/installed-for-development: pyproject.toml uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --locked --compile-bytecode
	@touch $@ .venv/installed

.tools/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Remembrancer needs Python 3.11 or later.")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
