PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint study

demo: .venv/ready
	$(BIN)/casino simulate --rules casino --price 52 --seed 1 --hands 50000 \
		--policy random --policy greedy --policy reserve-first --policy waste-first --policy counter

test: .venv/ready-dev
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow"

test-slow: .venv/ready-dev
	$(BIN)/python -m pytest -n auto --dist worksteal -m slow

lint: .venv/ready-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

study: .venv/ready
	$(BIN)/python reports/study.py

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; name one, as in: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/ready-dev: .venv/ready
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q casino
	@touch $@
