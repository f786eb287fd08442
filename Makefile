PYTHON ?= python3
BOTS ?= 12
# Further flags for `tessera up` or `tessera fuzz`, such as ARGS="--port 8000".
ARGS ?=
FUZZ_SECONDS ?= 120
SEED ?=

VENV := .venv
BIN := $(VENV)/bin
WEB := clients/web
SANITIZED := build/sanitize
GENERATED := core_ext/wire.pxd core_ext/greed/wire.pxd core_ext/greed/commands.pxd
CORE_SOURCES := $(filter-out $(GENERATED),$(shell find core_ext loadtest -name '*.pyx' -o -name '*.h' -o -name '*.pxd'))
# Most tests wait on a real world's ticks, so three workers suit even two cores.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
# Python itself leaks at exit.
SANITIZED_PYTHON = cd $(SANITIZED) && LD_PRELOAD="$$($(CC) -print-file-name=libasan.so)" PYTHONMALLOC=malloc \
	ASAN_OPTIONS="detect_leaks=0:$$ASAN_OPTIONS" UBSAN_OPTIONS=print_stacktrace=1 "$(CURDIR)/$(BIN)/python"

# The tests start hundreds of processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: build run test test-slow sanitized-copy sanitize fuzz lint dist clean

build: $(VENV)/built

run: build
	@exec $(BIN)/tessera up --bots $(BOTS) $(ARGS)

test: build
	$(PYTEST) -m "not slow"

test-slow: build
	$(PYTEST) -m slow

# A copy, so that the normal modules stay as they are. It takes the C that Cython has made for those.
sanitized-copy: build
	rm -rf $(SANITIZED)/tests
	mkdir -p $(SANITIZED)
	tar -cf - --exclude='*.so' --exclude=__pycache__ --exclude=node_modules --exclude=loadtest/bench/generator \
		setup.py pyproject.toml README.md build/cython \
		clients core_ext gateway loadtest protocol shard store tessera tests | tar -xf - -C $(SANITIZED)
	cd $(SANITIZED) && TESSERA_SANITIZE=1 "$(CURDIR)/$(BIN)/python" setup.py --quiet build_ext --inplace

sanitize: sanitized-copy
	$(SANITIZED_PYTHON) -m pytest --numprocesses 2 --capture=sys tests/core_ext

fuzz: sanitized-copy
	$(SANITIZED_PYTHON) -m tessera fuzz --seconds $(FUZZ_SECONDS) $(if $(SEED),--seed $(SEED)) \
		--findings "$(CURDIR)/fuzz-findings" $(ARGS)

lint: build $(WEB)/node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter-out %.h,$(CORE_SOURCES))
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 -p clients.desktop -p clients.python_bot -p protocol
	$(BIN)/python -m mypy.stubtest $(subst /,.,$(basename $(shell find core_ext loadtest -name '*.pyi')))
	npm --prefix $(WEB) --silent run check

dist: build
	$(BIN)/python .ci/dist.py

clean:
	rm -rf $(VENV) $(WEB)/node_modules build dist *.egg-info
	rm -rf $(GENERATED) $(WEB)/greed/generated
	find core_ext loadtest -name '*.so' -delete

# The isolated build reads PIP_CONSTRAINT under an old pip, and PIP_BUILD_CONSTRAINT under a new one.
$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("error: Tessera needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip, sysconfig; open(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null \
		|| { echo "error: Tessera needs Python's headers and venv: on Debian, python3-dev and python3-venv" >&2; exit 1; }
	@command -v $(CC) >/dev/null || { echo "error: Tessera needs a C compiler, such as gcc or clang" >&2; exit 1; }
	@echo "Installing into $(VENV) and compiling the core. The first time takes a couple of minutes."
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	TESSERA_SKIP_CORE=1 PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
		$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,load,play]'
	@touch $@

$(WEB)/node_modules/installed: $(WEB)/package.json
	@command -v npm >/dev/null || { echo "error: checking the web client needs Node.js and npm" >&2; exit 1; }
	cd $(WEB) && npm install --silent --no-audit --no-fund --ignore-scripts
	@touch $@

$(VENV)/built: $(VENV)/installed $(CORE_SOURCES) setup.py \
		$(wildcard protocol/*.py protocol/*/*.py clients/desktop/art/*.py $(WEB)/export/*.py)
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
