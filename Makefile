PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet
ON_EVERY_CORE := --numprocesses auto --maxprocesses 8 --dist loadfile
FUZZ_SECONDS ?= 600
# The newest pandas, which a few of the tests use, needs a later NumPy.
OLDEST := numba==0.61.0 llvmlite==0.44.0 numpy==1.26.4 pandas==2.2.3
KERNEL_TESTS := tests/_jit tests/agents tests/graph tests/grid tests/search tests/formats/saved

# Bytecode is written as modules are first imported, which is quicker than having pip write it all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all stress lint bench fuzz installs oldest compatibility surface clean

demo: .venv/has-wayout
	$(BIN)/wayout solve examples/mazes/swamp.txt
	$(BIN)/wayout compare

test: .venv/has-test
	$(BIN)/pytest --quick $(ON_EVERY_CORE)

test-all: .venv/has-test
	$(BIN)/pytest $(ON_EVERY_CORE)

stress: .venv/has-test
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

# The kernel tests, on the oldest Numba, llvmlite and NumPy that pyproject.toml allows. Kernels
# usually index without checks; here a stray index raises, and nothing comes from a warm cache.
oldest: .venv/has-test
	$(INSTALL) --no-compile --upgrade --target .venv/oldest $(OLDEST)
	rm -rf .venv/oldest-kernels
	PYTHONPATH=.venv/oldest NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/.venv/oldest-kernels \
		WAYOUT_NO_PRECOMPILED=1 $(BIN)/pytest $(ON_EVERY_CORE) $(KERNEL_TESTS)

# Runs the first release's tests, examples and doc snippets against this code. It needs git history.
compatibility: .venv/has-test
	$(BIN)/python tests/release/check_compatibility.py

# Records the public surface. A line that this removes is a broken promise.
surface: .venv/has-wayout
	$(BIN)/python tests/release/surface.py > tests/release/surface.txt

clean:
	rm -rf .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wayout needs Python 3.11 or later; name one with make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-wayout: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) --no-compile --editable '.[$*]'
	@touch $@ .venv/has-wayout $(if $(filter dev,$*),.venv/has-test)
