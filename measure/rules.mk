# The worker, and what hbsbench builds when a command needs it.

# The worker takes libcrypto if it links, unless OPENSSL=0. It loads libraries, and lends them its
# randombytes.
HASH := \#
ifndef OPENSSL
export OPENSSL := $(shell printf '%s\n' '$(HASH)include <openssl/evp.h>' \
	'int main(void) { return !EVP_shake256(); }' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -x c - -lcrypto -o /dev/null 2>/dev/null && echo 1 || echo 0)
endif
WORKER_LIBS := -pthread -ldl $(if $(filter 1,$(OPENSSL)),-lcrypto) \
	$(if $(findstring linux,$(shell $(CC) -dumpmachine)),-Xlinker --dynamic-list=measure/worker/exports)

MEASURE_SOURCES := $(filter-out measure/worker/main.c measure/timing/padding.c,$(wildcard supercop-glue/*.c \
	$(foreach d,base timing isolation checks cases worker,measure/$(d)/*.c)))
MEASURE_OBJECTS := $(MEASURE_SOURCES:%.c=$(BUILD)/%.o) $(INSTRUMENT_OBJECTS) $(OTHER_OBJECTS)
WORKER_OBJECTS = $(BUILD)/measure/worker/main.o $(MEASURE_OBJECTS) $(LIB_OBJECTS)

c: workers

COMMIT = $(if $(wildcard .git),$(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null))
$(BUILD)/build_info.h: FORCE
	$(call update,static const char build_flags[] = $(call c_string,$(CODE_FLAGS)); \
	static const char build_commit[] = $(call c_string,$(COMMIT));)

$(BUILD)/have_openssl.h: FORCE
	$(call update,$(HASH)define HBS_HAVE_OPENSSL $(OPENSSL))

$(BUILD)/measure/timing/machine.o: $(BUILD)/build_info.h
$(BUILD)/measure/checks/openssl.o: $(BUILD)/have_openssl.h

-include $(MEASURE_OBJECTS:.o=.d) $(BUILD)/measure/worker/main.d

# ---- Link layouts ----

# Where the linker puts a function can change its speed. So the same objects are linked several times,
# with other padding between them, and the processes of a run take these programs in turn. Layout N
# has N times 272 bytes before each object: four cache lines and a quarter.
$(BUILD)/measure/padding-%.o: measure/timing/padding.c $(BUILD)/compile-command measure/rules.mk
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -DHBS_PADDING='"272 * $*"' -c $< -o $@

# $(call layout_rules,PROGRAM,OBJECTS,LINKER FLAGS) names two variables. A new program removes its
# other layouts, so that none is left with older code.
define layout_rules
$(1): $$($(2))
	$$(call say,LD,$$@)
	$$(Q)rm -f $$@-layout* && $$(CC) $$(CFLAGS) $$(LDFLAGS) $$^ $$($(3)) -o $$@

$(1)-layout%: $(1) $$(BUILD)/measure/padding-%.o
	$$(Q)$$(CC) $$(CFLAGS) $$(LDFLAGS) $$(foreach o,$$($(2)),$$(word 2,$$^) $$(o)) $$($(3)) -s -o $$@
endef

$(eval $(call layout_rules,$(WORKER),WORKER_OBJECTS,WORKER_LIBS))

.PHONY: workers $(BUILD)/static-workers
workers: $(BUILD)/libhbs.a $(WORKER) $(addprefix $(WORKER)-layout,1 2 3 4 5 6 7)

# ---- Static workers, for `run --host`. They are sent over ssh, so they have fewer layouts. ----

STATIC_WORKER := $(BUILD)/hbs-worker-static
USING_OPENSSL := measure/checks/openssl other-primitives/libraries
STATIC_OBJECTS = $(filter-out $(USING_OPENSSL:%=$(BUILD)/%.o),$(WORKER_OBJECTS)) \
	$(USING_OPENSSL:%=$(BUILD)/static/%.o) $(BUILD)/measure/static/no_loading.o
STATIC_LIBS := -static -s -pthread

$(USING_OPENSSL:%=$(BUILD)/static/%.o): $(BUILD)/static/%.o: %.c $(BUILD)/%.o
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -iquote measure/static -c $< -o $@

$(eval $(call layout_rules,$(STATIC_WORKER),STATIC_OBJECTS,STATIC_LIBS))

STATIC_LAYOUTS := 1 2 3
$(BUILD)/static-workers: $(STATIC_WORKER) $(addprefix $(STATIC_WORKER)-layout,$(STATIC_LAYOUTS))

# These commands link each layout. hbsbench adds the plug-ins of a run, which it cannot load there.
static_link = $(call quoted,$(CC) $(CFLAGS) $(LDFLAGS) $(foreach o,$(STATIC_OBJECTS),$(1) $(o)) $(STATIC_LIBS))
$(BUILD)/static-links: $(STATIC_OBJECTS) $(STATIC_LAYOUTS:%=$(BUILD)/measure/padding-%.o) FORCE
	@printf '%s\n' $(call static_link,) \
		$(foreach n,$(STATIC_LAYOUTS),$(call static_link,$(BUILD)/measure/padding-$(n).o)) > $@

# ---- For `model`: the assembly of each object that it may run, and how to link the rest ----

MODELLED_UNITS := aesni vaes256 vaes512 bmi2 avx2 avx512 shani
MODELLED := $(LIB_SOURCES:.c=) $(filter $(addprefix %.,$(MODELLED_UNITS)),$(KERNEL_BUILDS)) \
	$(filter $(addprefix %/,haraka.aesni haraka12.aesni haraka15.aesni aesq.aesni areion.aesni \
	simpira.aesni backends.aesni),$(OTHER_BUILDS))
DRIVER_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard measure/model/*.c))
UNMODELLED := $(filter-out $(MODELLED:%=$(BUILD)/%.o),$(DRIVER_OBJECTS) \
	$(LIB_OBJECTS) $(MEASURE_OBJECTS))

$(BUILD)/model-parts: $(MODELLED:%=$(BUILD)/%.o) $(UNMODELLED) FORCE
	@printf '%s\n' $(call quoted,$(MODELLED:%=$(BUILD)/%.s)) \
		$(call quoted,$(CC) $(LDFLAGS) $(UNMODELLED) $(WORKER_LIBS)) > $@

-include $(DRIVER_OBJECTS:.o=.d)

# ---- For `make trust` ----

$(BUILD)/tools/trust/slices: %: %.o $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(WORKER_LIBS) -o $@

-include $(BUILD)/tools/trust/slices.d
