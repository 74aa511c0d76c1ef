PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test long-test quick lint bench keys chromium

demo: .venv/installed-base
	$(BIN)/foldlab demo

test: .venv/installed-all .venv/older-libraries chromium
	$(PYTEST) -m "not long"

long-test: .venv/installed-all .venv/older-libraries chromium
	$(PYTEST) -m long

quick: .venv/installed-all
	$(PYTEST) -m "not slow and not long"

lint: .venv/installed-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-all chromium
	$(BIN)/python -m benchmarks $(PARTS)

KEYS ?= 100
keys: .venv/installed-all
	$(BIN)/python -m benchmarks.keys --keys $(KEYS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed-base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-all: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[otter,cluster,dev]'
	@touch $@ .venv/installed-base

.venv/older-libraries: tests/older-libraries.txt | $(BIN)/python
	rm -rf $@ $@.part
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile \
		--only-binary :all: --target $@.part -r $<
	mv $@.part $@

# The end-to-end tests drive JupyterLab in a real browser.
chromium:
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; \
	else echo "The browser tests need chromium on PATH: sudo apt-get install chromium" >&2; fi
