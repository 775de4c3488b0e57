# The C tests.

TEST_SOURCES := $(wildcard tests/c/*.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: c-tests sanitized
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

$(BUILD)/tests/c/test_secrets: TEST_LDFLAGS := \
	-Wl,--wrap=malloc,--wrap=free,--wrap=getentropy
$(TEST_PROGRAMS): %: %.o $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) $^ $(WORKER_LIBS) -o $@

-include $(TEST_PROGRAMS:=.d)

# The checks that need builds of their own. docs/hardening.md and docs/arm.md describe them.

# $(call variant,FOLDER,SETTINGS,FILES) builds the files with other settings, in $(BUILD)/FOLDER.
variant = $(call in_parallel,BUILD=$(BUILD)/$(1) $(2) $(addprefix $(BUILD)/$(1)/,$(3)))
SMALL := -O1 -g1 -DHBS_SMALL_CODE
CHECK_LIBS := $(BUILD)/measure/base/fail.o $(BUILD)/libhbs.a

C_FILES += $(wildcard tests/fuzz/*.[ch] tests/checks/*.c)
TIDY_JOBS += $(patsubst %.c,tidy/%.none,$(wildcard tests/fuzz/*.c tests/checks/*.c))
-include $(wildcard $(BUILD)/tests/checks/*.d $(BUILD)/fuzz-*.d)

$(addprefix $(BUILD)/tests/checks/,constant_time threads timer): %: %.o $(CHECK_LIBS)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -o $@
$(BUILD)/tests/checks/timer: $(BUILD)/measure/base/json.o \
	$(patsubst %,$(BUILD)/measure/timing/%.o,clocks alarm perf probe_loops identity)

run_checks = $(VENV)/bin/pytest -n $(JOBS) -o pythonpath=tests tests/checks/$(1).py

.PHONY: test-arm test-arm-full test-constant-time test-constant-time-full test-threads

# ---- ARMv8 ----

ARM_BUILD := CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar OPENSSL=0

test-arm:
	$(call in_parallel,c $(VENV)/.test)
	$(call variant,arm,$(ARM_BUILD),hbs-worker tests/c/test_dispatch tests/c/test_hashes \
		tests/checks/timer)
	$(call run_checks,arm)

test-arm-full: test-arm
	$(call run_checks,arm) -m slow

# ---- Other systems and compilers ----

# .ci/run says where the compilers come from. Neither Mac build is run.
NEWEST := $(VENV)/compilers/bin
C_TESTS := $(basename $(wildcard tests/c/test_*.c))
PORTABLE := $(addprefix portable-,macos-x86_64 macos-aarch64 musl newest-gcc newest-clang)
.PHONY: test-portable $(PORTABLE)
test-portable: $(PORTABLE)

$(VENV)/.portable: $(VENV)/.test
	$(Q)$(PIP_INSTALL) -e '.[portable]' && touch $@

portable-macos-x86_64 portable-macos-aarch64: portable-macos-%: $(VENV)/.portable
	$(call variant,macos-$*,CC='tests/checks/zig-cc -target $*-macos' AR=llvm-ar-19 NM=llvm-nm-19 \
		CFLAGS='$(SMALL)' NO_ASSEMBLY=1 OPENSSL=0 WERROR=1,hbs-worker libhbs.so $(C_TESTS))

portable-musl: COMPILER := musl-gcc
portable-newest-gcc: COMPILER := $(NEWEST)/gcc
portable-newest-clang: COMPILER := $(NEWEST)/clang
portable-musl portable-newest-gcc portable-newest-clang: portable-%:
	$(call variant,$*,CC=$(COMPILER) OPENSSL=0 WERROR=1,hbs-worker libhbs.so $(C_TESTS))
	printf '$(BUILD)/$*/%s\n' $(C_TESTS) | xargs -P $(JOBS) -n 1 env

# ---- Constant time ----

# The check links the objects of the library itself. Only those that declassify are compiled again.
DECLASSIFYING := $(shell grep -l HBS_DECLASSIFY $(LIB_SOURCES))
SECRETS_OBJECTS := $(patsubst %.c,$(BUILD)/secrets/%.o,$(DECLASSIFYING) tests/checks/constant_time.c)
-include $(SECRETS_OBJECTS:.o=.d)

$(SECRETS_OBJECTS): $(BUILD)/secrets/%.o: %.c $(BUILD)/compile-command
	@mkdir -p $(@D)
	$(call compile,-DHBS_CHECK_SECRETS)

$(BUILD)/secrets/tests/checks/constant_time: $(SECRETS_OBJECTS) $(BUILD)/measure/base/fail.o \
		$(filter-out $(DECLASSIFYING:%.c=$(BUILD)/%.o),$(LIB_OBJECTS))
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

test-constant-time:
	$(call in_parallel,$(BUILD)/secrets/tests/checks/constant_time $(BUILD)/libhbs.so $(VENV)/.test)
	$(call run_checks,constant_time)

MSAN := $(SMALL) -fsanitize=memory -DHBS_MSAN -DHBS_CHECK_SECRETS
test-constant-time-full: test-constant-time
	$(call variant,msan,CC=clang CFLAGS='$(MSAN)',tests/checks/constant_time)
	$(call run_checks,constant_time) -m slow

# ---- Threads ----

# gcc warns falsely of loops that it has not unrolled.
test-threads: $(VENV)/.test
	$(call variant,threads,WARNINGS=-w CFLAGS='$(SMALL) -fsanitize=thread',tests/checks/threads)
	$(call run_checks,threads)

# ---- Fuzzing ----

FUZZ_SECONDS ?= 300
C_FUZZERS := $(addprefix fuzz-,sphincs256 xmss slhdsa lms xmss_key lms_key)
PYTHON_FUZZERS := fuzz-result fuzz-supercop
FUZZ_CFLAGS := $(SANITIZE) -fsanitize=fuzzer-no-link \
	-fsanitize-coverage-ignorelist=tests/fuzz/no-coverage.txt
fuzz_folder = $(BUILD)/fuzz/runs/$*
fuzz_arguments = $(fuzz_folder)/corpus -artifact_prefix=$(fuzz_folder)/ \
	-max_total_time=$(FUZZ_SECONDS) -print_final_stats=1

.PHONY: fuzz fuzzers $(C_FUZZERS) $(PYTHON_FUZZERS)
fuzz: $(C_FUZZERS) $(PYTHON_FUZZERS)

fuzzers:
	$(call variant,fuzz,CC=clang CFLAGS='$(FUZZ_CFLAGS)',$(C_FUZZERS))

$(C_FUZZERS:%=$(BUILD)/%): $(BUILD)/fuzz-%: tests/fuzz/libfuzzer.c $(CHECK_LIBS)
	$(Q)$(COMPILE) -fsanitize=fuzzer -DFUZZ_TARGET=$* $< $(CHECK_LIBS) -o $@

$(C_FUZZERS): fuzz-%: fuzzers
	@mkdir -p $(fuzz_folder)/corpus
	$(BUILD)/fuzz/$@ $(fuzz_arguments) -max_len=66 -len_control=0

$(VENV)/.fuzz: $(VENV)/.test
	$(Q)$(PIP_INSTALL) atheris && touch $@

$(PYTHON_FUZZERS): fuzz-%: $(VENV)/.fuzz
	@mkdir -p $(fuzz_folder)/corpus
	PYTHONPATH=tests $(VENV)/bin/python tests/fuzz/with_atheris.py $* $(fuzz_arguments) -max_len=32768
