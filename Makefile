PYTHON ?= python3
BIN := .venv/bin
ON_EVERY_CORE := --numprocesses auto --maxprocesses 8 --dist loadfile
FUZZ_SECONDS ?= 600

.PHONY: demo test stress lint bench fuzz installs surface clean

demo: .venv/has-wayout
	$(BIN)/wayout solve examples/mazes/swamp.txt
	$(BIN)/wayout compare

test: .venv/has-dev
	$(BIN)/pytest $(ON_EVERY_CORE)

stress: .venv/has-dev
	$(BIN)/pytest -m stress --numprocesses 2

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY=grids` runs one part.
bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

fuzz: .venv/has-fuzz
	PYTHONPATH=tests $(BIN)/python tests/release/fuzzing.py -max_total_time=$(FUZZ_SECONDS)

# `make installs WITH=--git` also installs from the checkout's git URL.
installs: | $(BIN)/pip
	$(BIN)/python tests/release/check_install.py $(WITH)

# Records the public surface. A line that this removes is a broken promise.
surface: .venv/has-wayout
	$(BIN)/python tests/release/surface.py > tests/release/surface.txt

clean:
	rm -rf .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wayout needs Python 3.11 or later; name one with make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-wayout: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
