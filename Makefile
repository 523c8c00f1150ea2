PYTHON ?= python3
CORES ?= 8
IN_VENV = . .venv/bin/activate &&

.PHONY: run test lint docs

run: .venv/.installed
	$(IN_VENV) snakemake --cores $(CORES)

test: .venv/.installed-test
	$(IN_VENV) pytest -n auto

lint: .venv/.installed-test .venv/.installed-lint
	$(IN_VENV) ruff check . && ruff format --check . && mypy && lint-imports
	$(IN_VENV) snakemake --lint && snakefmt --check Snakefile workflow/rules

docs: .venv/.installed-docs
	$(IN_VENV) mkdocs build

.venv/bin/activate:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"coufc needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | .venv/bin/activate
	$(IN_VENV) pip install --quiet --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(IN_VENV) pip install --quiet --editable '.[$*]'
	touch $@
