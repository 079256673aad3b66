PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_OPTIONS)

.PHONY: demo test lint bench validation

demo: $(VENV)/installed
	$(BIN)/careergraph demo

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

validation: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.validation

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[dev,spark]'
	touch $@
