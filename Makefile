PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: site serve test lint bench conformance clean

site: $(VENV)/.has-mermaid
	$(BIN)/skills site --root kits -o build/site

serve: $(VENV)/.has-mermaid
	$(BIN)/skills serve --root kits

# ALL=1 adds the slow tests, which drive a browser or start many processes.
test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n auto $(if $(ALL),,-m "not slow")

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict skillgraph
	$(BIN)/lint-imports
	$(BIN)/skills embed README.md --root kits --check
	$(BIN)/skills check --root integrations --strict

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

conformance: $(VENV)/.has-test
	$(BIN)/python -m conformance $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m conformance.site_commands)

clean:
	rm -rf $(VENV) build/site

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "skillgraph needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# One stamp for each optional dependency group, so that a target installs only what it needs.
$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
