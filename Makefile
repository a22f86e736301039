PYTHON ?= $(or $(shell command -v python3.15),python3)
BIN := .venv/bin
INSTALLED := .venv/.installed
DEV_TOOLS := .venv/.dev-tools
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable
# Without cached bytecode, every process that a test or benchmark starts would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all test-tools test-kernel lint bench mutants

demo: $(INSTALLED)
	$(BIN)/cabbridge demo

# Many tests wait on a real process's clock, so there are more workers than cores.
test: $(DEV_TOOLS)
	$(BIN)/pytest -n 6 --dist worksteal --ignore tests/kernel -m 'not tools'

# The kernel's guest takes one core, which leaves one for the rest.
test-all: test
	$(MAKE) --jobs 2 --keep-going --output-sync test-kernel test-tools

test-tools: $(DEV_TOOLS)
	$(BIN)/pytest --ignore tests/kernel -m tools

test-kernel: $(DEV_TOOLS)
	$(BIN)/pytest tests/kernel

lint: $(DEV_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

mutants: $(DEV_TOOLS)
	$(BIN)/python -m tests.mutants

bench: $(DEV_TOOLS)
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "cabbridge needs Python 3.15. See docs/install.md." or 0)'
	$(PYTHON) -m venv --clear .venv
	$(PIP_INSTALL) .
	touch $@

$(DEV_TOOLS): $(INSTALLED)
	$(PIP_INSTALL) '.[dev]'
	touch $@
