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

MEASURE_SOURCES := $(filter-out measure/worker/main.c,$(wildcard supercop-glue/*.c \
	$(foreach d,base timing isolation checks cases worker,measure/$(d)/*.c)))
MEASURE_OBJECTS := $(MEASURE_SOURCES:%.c=$(BUILD)/%.o) $(INSTRUMENT_OBJECTS)

c: $(WORKER)

COMMIT = $(if $(wildcard .git),$(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null))
$(BUILD)/build_info.h: FORCE
	$(call update,static const char build_flags[] = $(call c_string,$(CODE_FLAGS)); \
	static const char build_commit[] = $(call c_string,$(COMMIT));)

$(BUILD)/have_openssl.h: FORCE
	$(call update,$(HASH)define HBS_HAVE_OPENSSL $(OPENSSL))

$(BUILD)/measure/timing/machine.o: $(BUILD)/build_info.h
$(BUILD)/measure/checks/openssl.o: $(BUILD)/have_openssl.h

$(WORKER): $(BUILD)/measure/worker/main.o $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(WORKER_LIBS) -o $@

$(HASHES_WORKER): $(OTHER_OBJECTS) $(MEASURE_OBJECTS) $(BUILD)/libhbs.a
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(WORKER_LIBS) -o $@

-include $(MEASURE_OBJECTS:.o=.d) $(BUILD)/measure/worker/main.d

# ---- One static worker, for `run --host` ----

$(BUILD)/measure/static/openssl.o: measure/checks/openssl.c $(BUILD)/measure/checks/openssl.o
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -iquote measure/static -c $< -o $@

$(BUILD)/hbs-worker-static: $(BUILD)/measure/worker/main.o $(BUILD)/measure/static/no_loading.o \
		$(MEASURE_OBJECTS:%/openssl.o=%/static/openssl.o) $(BUILD)/libhbs.a
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -static -s $^ -pthread -o $@

# ---- For `model`: the assembly of each object that it may run, and how to link the rest ----

MODELLED_UNITS := aesni vaes512 bmi2 avx2 avx512 shani
MODELLED := $(LIB_SOURCES:.c=) $(filter $(addprefix %.,$(MODELLED_UNITS)),$(KERNEL_BUILDS)) \
	$(filter $(addprefix %/,haraka.aesni haraka12.aesni haraka15.aesni aesq.aesni areion.aesni \
	simpira.aesni backends.aesni),$(OTHER_BUILDS))
UNMODELLED := $(filter-out $(MODELLED:%=$(BUILD)/%.o),$(BUILD)/measure/model/driver.o \
	$(LIB_OBJECTS) $(MEASURE_OBJECTS) $(filter-out %/main.o,$(OTHER_OBJECTS)))

$(BUILD)/model-parts: $(MODELLED:%=$(BUILD)/%.o) $(UNMODELLED) FORCE
	@printf '%s\n' $(call quoted,$(MODELLED:%=$(BUILD)/%.s)) \
		$(call quoted,$(CC) $(LDFLAGS) $(UNMODELLED) $(WORKER_LIBS)) > $@

-include $(BUILD)/measure/model/driver.d
