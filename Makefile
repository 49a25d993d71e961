PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
PINS := pyproject.toml requirements.txt constraints.txt
OTHER_PYTHON := make needs Python 3.11, 3.12, 3.13 or 3.14. Name one, as in: make run \
	PYTHON=python3.14. For 3.15, see docs/installing.md.

.PHONY: run test lint

run: .venv/has-app
	$(BIN)/lantm app

test: .venv/has-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-app: $(PINS) | $(BIN)/python
	$(INSTALL) --editable .
	$(INSTALL) --no-deps pyLDAvis
	touch $@

.venv/has-dev: $(PINS) | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps pyLDAvis
	touch $@ .venv/has-app

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "$(OTHER_PYTHON)")'
	$(PYTHON) -m venv --upgrade-deps .venv
