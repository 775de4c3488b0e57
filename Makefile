# make              build libhbs, the workers and .venv/bin/hbsbench
# make table6       reproduce Table 6 of the Haraka v2 paper
# make xmss         measure XMSS and XMSS^MT with every hash
# make slhdsa       measure SLH-DSA with every hash, beside the other two schemes
# make papers       regenerate the performance tables of five papers
# make cpus         model Haswell, Skylake and Ice Lake, and rebuild their table
# make security     recompute the Haraka paper's security tables, with a solver that it installs
# make install      install libhbs under PREFIX
# make test         run the tests; docs/developing.md lists the slower checks
# make bench        show the speed and memory targets
# make tables       rebuild paper-tables/ from results/
# make lint         check formatting, lints and types; `make format` mends what it can
# make clean        remove build/; `make distclean` removes .venv too

BUILD ?= build
PYTHON ?= python3
CFLAGS ?= -O2
VENV := .venv
WORKER := $(BUILD)/hbs-worker
table6 xmss slhdsa bench: export HBSBENCH_WORKER := $(WORKER)
PIP_INSTALL := $(VENV)/bin/python -m pip install -q --disable-pip-version-check -c requirements.lock
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# Build messages go to standard error, so that `make table6 > FILE` gets the tables alone.
MAKEFLAGS += --no-print-directory --no-builtin-rules
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-4s %s\n' $(1) $(2) >&2)
in_parallel = +@$(MAKE) -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS)) $(1) >&2

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all table6 xmss slhdsa security cpus test test-slow test-exhaustive test-install bench \
	gate-trials tables lint format clean distclean FORCE

all:
	$(call in_parallel,c $(VENV)/.runtime)

table6 xmss slhdsa:
	$(call in_parallel,$(WORKER) $(VENV)/.runtime)
	@$(VENV)/bin/hbsbench $@

security:
	$(call in_parallel,$(VENV)/.security)
	@$(VENV)/bin/hbsbench security paper

# The tests start hbsbench hundreds of times, and Python may be set to keep no bytecode.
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
	$(call in_parallel,$(WORKER) $(VENV)/.runtime)
	@$(VENV)/bin/python -m hbsbench.bench

gate-trials:
	$(call in_parallel,c $(VENV)/.runtime)
	@$(VENV)/bin/python -m hbsbench.gate.trials

cpus:
	$(call in_parallel,c $(VENV)/.runtime)
	@$(VENV)/bin/hbsbench model --cpu haswell,skylake,icelake --force \
		--output results/modelled/llvm-mca.json > /dev/null
	@$(VENV)/bin/hbsbench tables --out paper-tables > /dev/null
	@ls paper-tables/cpus.* paper-tables/model-error.*

tables: $(VENV)/.runtime
	$(VENV)/bin/hbsbench tables --out paper-tables
	$(VENV)/bin/hbsbench security tables --out paper-tables/security
	$(VENV)/bin/python -m hbsbench.schema docs/result.schema.json

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -rf $(VENV) scripts/*.egg-info

# ---- Python ----

# One after another, so that no two runs of pip share the environment.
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

X86 := $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine))
ARM := $(filter aarch64-% arm64-%,$(shell $(CC) -dumpmachine))
GCC := $(if $(findstring clang,$(shell $(CC) --version)),,yes)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-prototypes -Wundef -Wvla
INCLUDES := -I. -Iinclude -I$(BUILD) -D_GNU_SOURCE
# The baseline follows CFLAGS, so that -march=native cannot put wide code into a narrow tier.
# Without -fno-tree-ter, gcc undoes the kernels' interleaving of independent rounds.
CODE_FLAGS := $(strip -std=c11 $(CFLAGS) $(if $(X86),-march=x86-64) $(if $(GCC),-fno-tree-ter) \
	-fPIC -fvisibility=hidden)
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(CODE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) -MMD -MP

# The worker takes libcrypto if it links, unless OPENSSL=0. It loads libraries, and lends them its
# randombytes.
HASH := \#
ifndef OPENSSL
export OPENSSL := $(shell printf '%s\n' '$(HASH)include <openssl/evp.h>' \
	'int main(void) { return !EVP_shake256(); }' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -x c - -lcrypto -o /dev/null 2>/dev/null && echo 1 || echo 0)
endif
WORKER_LIBS := -pthread -ldl $(if $(filter 1,$(OPENSSL)),-lcrypto) \
	$(if $(findstring linux,$(shell $(CC) -dumpmachine)),-Xlinker --dynamic-list=measure/exports)

include primitives/vec/units.mk
UNITS := $(sort $(UNITS_aes) $(UNITS_words) $(UNITS_shani))
runs_here = $(if $(if $(filter $(1),$(ARM_UNITS)),$(ARM),$(if $(FLAGS_$(1)),$(X86),any)),$(1))

KERNELS := $(wildcard primitives/*/kernel_*.c)
kind_of = $(word 2,$(subst _, ,$(basename $(notdir $(1)))))
units_of = $(foreach u,$(UNITS_$(call kind_of,$(1))),$(call runs_here,$(u)))
KERNEL_BUILDS := $(foreach k,$(KERNELS),$(foreach u,$(call units_of,$(k)),$(k:.c=.$(u))))

LIB_SOURCES := $(filter-out $(KERNELS), \
	$(wildcard primitives/*.c primitives/*/*.c sphincs-haraka/*.c xmss-haraka/*.c lib/*.c))
MEASURE_SOURCES := $(filter-out measure/worker.c,$(wildcard measure/*.c supercop-glue/*.c))
TEST_SOURCES := $(wildcard tests/c/*.c)

LIB_OBJECTS := $(KERNEL_BUILDS:%=$(BUILD)/%.o) $(LIB_SOURCES:%.c=$(BUILD)/%.o)
MEASURE_OBJECTS := $(MEASURE_SOURCES:%.c=$(BUILD)/%.o)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: c c-tests sanitized
c: $(BUILD)/libhbs.a $(BUILD)/libhbs.so $(WORKER)
c-tests: $(TEST_PROGRAMS)

# The C tests again, under ASan and UBSan. Where the compiler lacks them, the tests say so.
# gcc takes an array that a loop fills for uninitialised when it has not unrolled that loop.
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DHBS_SMALL_CODE
sanitized:
	@mkdir -p $(BUILD)/sanitized
	+@if echo 'int main(void) { return 0; }' | \
		$(CC) $(SANITIZE) -x c - -o $(BUILD)/sanitized/probe 2>/dev/null; \
	then $(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE) $(if $(GCC),-Wno-maybe-uninitialized)' \
		c-tests $(BUILD)/sanitized/hbs-worker; fi

# Writes a line to $@ only if it differs, so that a change of flags or commit rebuilds what it must.
quoted = '$(subst ','\'',$(1))'
update = @mkdir -p $(@D); line=$(call quoted,$(1)); \
	[ "$$(cat $@ 2>/dev/null)" = "$$line" ] || printf '%s\n' "$$line" > $@
c_string = "$(subst ",\",$(subst \,\\,$(1)))"

# hbsbench passes the settings back when it runs make itself.
$(BUILD)/compile-command: FORCE
	$(call update,$(COMPILE) $(LDFLAGS) $(shell $(CC) --version | head -n 1))
	@printf '%s\n' $(foreach v,CC CFLAGS CPPFLAGS LDFLAGS WERROR,$(call quoted,$(v)=$($(v)))) \
		> $(BUILD)/settings.$$$$ && mv $(BUILD)/settings.$$$$ $(BUILD)/settings

COMMIT = $(if $(wildcard .git),$(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null))
$(BUILD)/build_info.h: FORCE
	$(call update,static const char build_flags[] = $(call c_string,$(CODE_FLAGS)); \
	static const char build_commit[] = $(call c_string,$(COMMIT));)

$(BUILD)/have_openssl.h: FORCE
	$(call update,$(HASH)define HBS_HAVE_OPENSSL $(OPENSSL))

$(BUILD)/measure/machine.o: $(BUILD)/build_info.h
$(BUILD)/measure/openssl.o: $(BUILD)/have_openssl.h

# By way of assembly, which costs nothing more, and is what `hbsbench model` reads.
compile = $(Q)$(COMPILE) $(1) -MT $@ -S $< -o $(@:.o=.s) && \
	$(CC) $(filter -march=%,$(1)) -c $(@:.o=.s) -o $@

$(BUILD)/%.o: %.c $(BUILD)/compile-command Makefile
	@mkdir -p $(@D)
	$(call compile)

define unit_rule
$$(BUILD)/%.$(1).o: %.c $$(BUILD)/compile-command Makefile primitives/vec/units.mk
	@mkdir -p $$(@D)
	$$(call compile,-DHBS_UNIT=$(1) $$(FLAGS_$(1)))
endef
$(foreach unit,$(UNITS),$(eval $(call unit_rule,$(unit))))

$(BUILD)/libhbs.a: $(LIB_OBJECTS)
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libhbs.so: $(LIB_OBJECTS)
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -o $@

$(WORKER): $(BUILD)/measure/worker.o $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(WORKER_LIBS) -o $@

$(BUILD)/tests/c/test_secrets: TEST_LDFLAGS := \
	-Wl,--wrap=aligned_alloc,--wrap=free,--wrap=getentropy
$(TEST_PROGRAMS): %: %.o $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) $^ $(WORKER_LIBS) -o $@

-include $(patsubst %.o,%.d,$(LIB_OBJECTS) $(MEASURE_OBJECTS) $(BUILD)/measure/worker.o) \
	$(TEST_PROGRAMS:=.d)

# ---- Lint ----

C_FILES := $(wildcard $(foreach d,include lib primitives primitives/* sphincs-haraka xmss-haraka \
	measure measure/* supercop-glue supercop-glue/* tests/c tests/peers tests/stand-ins,$(d)/*.[ch]))
TIDY_JOBS := $(addprefix tidy/,$(KERNEL_BUILDS) \
	$(patsubst %.c,%.none,$(filter-out $(KERNELS),$(filter %.c,$(C_FILES)))))

lint: $(VENV)/.lint $(BUILD)/build_info.h $(BUILD)/have_openssl.h
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	@$(VENV)/bin/clang-format --dry-run --Werror $(C_FILES)
	$(call in_parallel,$(TIDY_JOBS))

format: $(VENV)/.lint
	@$(VENV)/bin/clang-format -i $(C_FILES)
	$(VENV)/bin/ruff check --fix-only .
	$(VENV)/bin/ruff format .

# tidy/FILE.UNIT checks FILE.c as it is compiled for that unit.
tidy/%: unit = $(filter-out none,$(subst .,,$(suffix $*)))
tidy/%: FORCE
	@out=$$($(VENV)/bin/clang-tidy --quiet $(basename $*).c -- -std=c11 $(INCLUDES) $(WARNINGS) \
		-Itests/stand-ins -include tests/stand-ins/choices.h \
		$(addprefix -DHBS_UNIT=,$(unit)) $(FLAGS_$(unit)) 2>&1) || { echo "$$out"; exit 1; }

include other-primitives/rules.mk
include measure/rules.mk
include lib/install.mk
-include tests/rules.mk
