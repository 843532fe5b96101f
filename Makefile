PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint doc

demo: .venv/core
	$(BIN)/python -m skprocrustes.demo

# The two workers fill two cores, so further threads would only wait for each other.
test: .venv/test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n 2 --dist loadfile

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

doc: .venv/doc
	$(BIN)/python -m sphinx -W --keep-going -q doc doc/_build

.venv/core: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/test .venv/doc: .venv/core
	$(BIN)/python -m pip install -q -e ".[$(@F)]"
	touch $@
