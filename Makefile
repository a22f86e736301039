PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEV_TOOLS := .venv/.dev-tools
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint bench

demo: $(INSTALLED)
	$(BIN)/cabbridge demo

test: $(DEV_TOOLS)
	$(BIN)/pytest

lint: $(DEV_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(DEV_TOOLS)
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) .
	touch $@

$(DEV_TOOLS): $(INSTALLED)
	$(PIP_INSTALL) '.[dev]'
	touch $@
