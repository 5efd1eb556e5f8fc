PYTHON ?= python3
BIN := .venv/bin
PAGE_SCRIPTS := workflow/token_almanac/report/page/static/js

.PHONY: report test firefox lint faults installed mutations adapt reading latex conda slurm benchmarks docs lock

report: .venv/requirements.done | reports/index.html
	@$(BIN)/snakemake --cores 4 --workflow-profile none --rerun-incomplete --scheduler greedy --quiet rules

# In a new clone, show the published report first, since reproducing it takes minutes.
reports/index.html: | .venv/requirements.done
	@echo "Rendering the published report, which you can read meanwhile:"
	-@$(BIN)/almanac render latest
	@echo "Reproducing it from its inputs. This takes several minutes."

test: .venv/requirements-dev.done
	$(BIN)/almanac fetch
	$(BIN)/pytest -n 2

# Needs firefox-esr and geckodriver on the PATH.
firefox: .venv/requirements-dev.done
	CI=true ALMANAC_BROWSER=firefox $(BIN)/pytest tests/test_page_links.py

lint: .venv/requirements-dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakemake --lint
	npx --yes eslint@9.39.1 --max-warnings 0 $(PAGE_SCRIPTS)
	npx --yes prettier@3.10.3 --log-level warn --check $(PAGE_SCRIPTS) tests/js eslint.config.mjs

faults installed latex mutations: .venv/requirements.done
	PYTHONPATH=tests $(BIN)/python scripts/$@.py $(ARGS)

# docs/training.md on a real model. transformers needs an older tokenizers, and so its own place.
ADAPT ?= .venv/adapt
adapt: .venv/requirements.done $(ADAPT)/ready
	PYTHONPATH=tests $(BIN)/python scripts/adapt.py $(ADAPT)/bin/python

$(ADAPT)/ready:
	$(PYTHON) -m venv $(ADAPT)
	$(ADAPT)/bin/python -m pip install --quiet torch 'transformers>=5.27,<6' llama-models==0.3.0 mistral-common==1.13.1
	@touch $@

# Asks the small model of reports/reading again, with none of its replies. Needs ollama on the PATH.
reading: .venv/requirements.done
	$(BIN)/python -m pip install --quiet gguf
	ALMANAC_CACHE=build/reading/cache $(BIN)/python scripts/small_model.py build/reading/model \
	$(BIN)/almanac run --cores 1 --configfile config/reading.yaml --config reports=build/reading/reports

# Snakemake calls `conda`, which micromamba installs for the occasion.
conda: .venv/requirements.done
	work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT && \
	micromamba create -qy -p "$$work/conda" -c conda-forge conda && \
	PATH="$$work/conda/condabin:$$PATH" PYTHONPATH=tests $(BIN)/python scripts/installed.py --conda

slurm:
	PYTHON=$(PYTHON) scripts/slurm.sh $(ARGS)

benchmarks: .venv/requirements-dev.done
	$(BIN)/python benchmarks/run.py $(ARGS)

# The table reference and the rule graph. The graph needs Graphviz.
docs: .venv/requirements.done
	$(BIN)/python -m token_almanac.runs.tables.reference docs/tables.md
	$(BIN)/snakemake --rulegraph | tred | dot -Grankdir=LR -Tsvg | grep -v '^ *<!--\|^ -->' > docs/rules.svg

# Needs uv. Unlike uv.lock, these files name no registry.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev --extra providers -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Token Almanac needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/%.done: %.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	$(BIN)/python -m pip install --quiet --no-deps -e .
	@$(BIN)/python -m compileall -q workflow
	@touch $@
