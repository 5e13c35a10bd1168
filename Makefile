# Each target does its own set-up. ARGS goes to the command: make serve ARGS="my-seed --port 9000"
PYTHON ?= $(shell command -v python3.15 || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: serve test lint

serve: $(VENV)/installed
	@$(BIN)/mockplatform serve $(ARGS)

# Many tests start the command, and each would compile the package again where Python writes no bytecode.
test: $(VENV)/installed-dev
	@$(BIN)/python -m compileall -q mockplatform
	$(BIN)/pytest -n auto --dist worksteal --timeout 600 -rfEs $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Set-up writes to stderr, so that the first line of `make serve` on stdout is the server's address.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 or later is needed. Name one with PYTHON=python3.15")'
	@$(PYTHON) -m venv $(VENV) >&2

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing mockplatform into $(VENV)" >&2
	@$(BIN)/pip install --quiet -e . >&2
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing mockplatform and its test tools into $(VENV)" >&2
	@$(BIN)/pip install --quiet -e '.[dev]' >&2
	@touch $@ $(VENV)/installed
