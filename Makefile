PYTHON ?= python3
MINUTES ?= 20
SEED ?= 1
BIN := .venv/bin

.PHONY: check lock test lint soundness release benchmark

check: .venv/installed
	$(BIN)/proofkit check --locked proofs

lock: .venv/installed
	$(BIN)/proofkit lock proofs docs/examples

test: .venv/installed
	$(BIN)/pytest -q -n 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soundness: .venv/installed
	PYTHONPATH=tests/kernel:tests/campaign $(BIN)/python -m campaign --minutes $(MINUTES) --seed $(SEED) $(ONLY:%=--only %)

release: .venv/installed
	$(BIN)/pytest -q tests/release.py

benchmark: .venv/installed
	$(BIN)/python benchmarks/papers.py
	$(BIN)/python benchmarks/latency.py
	$(BIN)/python benchmarks/scaling.py

# Compiled here because, under PYTHONDONTWRITEBYTECODE, every worker would compile the package anew.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q proofkit
	touch $@
