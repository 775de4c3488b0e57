# make              build libhbs, the workers and .venv/bin/hbsbench
# make table6       reproduce Table 6 of the Haraka v2 paper
# make xmss         measure XMSS and XMSS^MT with every hash
# make slhdsa       measure SLH-DSA with every hash, beside the other two schemes
# make lms          measure LMS beside XMSS and SLH-DSA
# make papers       regenerate the performance tables of five papers
# make cpus         model Haswell, Skylake and Ice Lake, and rebuild their table
# make security     recompute the Haraka paper's security tables, with a solver that it installs
# make install      install libhbs under PREFIX
# make test         run the tests; docs/developing.md lists the slower checks
# make bench        show the speed and memory targets
# make trust        show that the figures hold on a busy machine
# make tables       rebuild paper-tables/ from results/
# make lint         check formatting, lints and types; `make format` mends what it can
# make clean        remove build/; `make distclean` removes .venv too

BUILD ?= build
PYTHON ?= python3
CFLAGS ?= -O2
VENV := .venv
WORKER := $(BUILD)/hbs-worker
table6 xmss slhdsa lms papers bench trust: export HBSBENCH_WORKER := $(WORKER)
PIP_INSTALL := $(VENV)/bin/python -m pip install -q --disable-pip-version-check -c requirements.lock
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# Build messages go to standard error, so that `make table6 > FILE` gets the tables alone.
MAKEFLAGS += --no-print-directory --no-builtin-rules
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-4s %s\n' $(1) $(2) >&2)
in_parallel = +@$(MAKE) -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS)) $(1) >&2

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all table6 xmss slhdsa lms papers trust security cpus test test-slow test-exhaustive test-install bench \
	gate-trials tables lint format clean distclean FORCE

all:
	$(call in_parallel,c $(VENV)/.runtime)

table6 xmss slhdsa lms papers:
	$(call in_parallel,workers $(VENV)/.runtime)
	@$(VENV)/bin/hbsbench $@

security:
	$(call in_parallel,$(VENV)/.security)
	@$(VENV)/bin/hbsbench security paper

# Every test process imports hbsbench, and Python may be set to keep no bytecode.
run_tests = @$(VENV)/bin/python -m compileall -q scripts && \
	$(VENV)/bin/pytest -n $(JOBS) --dist worksteal

test:
	$(call in_parallel,c c-tests $(VENV)/.test)
	$(run_tests)

test-slow:
	$(call in_parallel,c c-tests sanitized $(VENV)/.test)
	$(run_tests) -m slow

test-exhaustive:
	$(call in_parallel,c $(VENV)/.test)
	$(run_tests) -m exhaustive

test-install:
	$(call in_parallel,c $(VENV)/.test)
	$(VENV)/bin/pytest -m install

bench:
	$(call in_parallel,c $(VENV)/.runtime)
	@$(VENV)/bin/python -m tools.bench $(PARTS)

trust:
	$(call in_parallel,workers $(BUILD)/tools/trust/slices $(VENV)/.runtime)
	@$(VENV)/bin/python -m tools.trust

gate-trials:
	$(call in_parallel,c $(VENV)/.runtime)
	@$(VENV)/bin/python -m tools.gate_trials

cpus:
	$(call in_parallel,c $(VENV)/.runtime)
	@$(VENV)/bin/hbsbench model --cpu haswell,skylake,icelake --force \
		--output results/modelled/llvm-mca.json > /dev/null
	@$(VENV)/bin/python -m tools.paper_tables

tables: $(VENV)/.runtime
	$(VENV)/bin/python -m tools.paper_tables
	$(VENV)/bin/python -m tools.schema docs/result.schema.json

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -rf $(VENV) scripts/*.egg-info

# ---- Python ----

# Each target depends on the last, so that no two runs of pip share the environment.
$(VENV)/.runtime: pyproject.toml requirements.lock
	$(call say,PIP,$(VENV))
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
		{ echo 'hbsbench needs Python 3.10 or later: try make PYTHON=python3.12' >&2; exit 2; }
	$(Q)$(PYTHON) -m venv $(VENV)
	$(Q)$(PIP_INSTALL) -e . && touch $@

$(VENV)/.security: $(VENV)/.runtime
	$(call say,PIP,ortools)
	$(Q)$(PIP_INSTALL) -e '.[security]' && touch $@

$(VENV)/.test: $(VENV)/.runtime
	$(Q)$(PIP_INSTALL) -e '.[test]' && touch $@

$(VENV)/.lint: $(VENV)/.test
	$(Q)$(PIP_INSTALL) -e '.[lint,security]' && touch $@

# ---- C ----

include lib/rules.mk
include lib/install.mk
-include tools/lint.mk
include other-primitives/rules.mk
include measure/rules.mk
-include tests/rules.mk
