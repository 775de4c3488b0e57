# Compiles C, and builds libhbs.

X86 := $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine))
ARM := $(filter aarch64-% arm64-%,$(shell $(CC) -dumpmachine))
GCC := $(if $(findstring clang,$(shell $(CC) --version)),,yes)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-prototypes -Wundef -Wvla
INCLUDES := -I. -Iinclude -I$(BUILD) -D_GNU_SOURCE
# -march comes after CFLAGS, so that -march=native cannot put wide code into a narrow tier.
# Without -fno-tree-ter, gcc undoes the kernels' interleaving of independent rounds.
CODE_FLAGS := $(strip -std=c11 $(CFLAGS) $(if $(X86),-march=x86-64) $(if $(GCC),-fno-tree-ter) \
	-fPIC -fvisibility=hidden)
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(CODE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) -MMD -MP

include primitives/simd/backends.mk
BACKENDS := $(sort $(BACKENDS_aes) $(BACKENDS_words) $(BACKENDS_shani))
runs_here = $(filter-out $(if $(X86),,$(X86_BACKENDS)) $(if $(ARM),,$(ARM_BACKENDS)),$(1))

# A folder with a family.c holds a family of schemes.
FAMILY_FOLDERS := $(filter-out scheme,$(patsubst %/family.c,%,$(wildcard */family.c */*/family.c)))
LIB_FOLDERS := primitives primitives/* primitives/hashes/* merkle scheme $(FAMILY_FOLDERS) lib

# A file kernel_KIND*.c is compiled to FILE.BACKEND.o for each back end of its kind.
KERNELS := $(wildcard $(LIB_FOLDERS:=/kernel_*.c))
kind_of = $(word 2,$(subst _, ,$(basename $(notdir $(1)))))
backends_of = $(call runs_here,$(BACKENDS_$(call kind_of,$(1))))
KERNEL_BUILDS := $(foreach k,$(KERNELS),$(addprefix $(k:.c=.),$(call backends_of,$(k))))

# The instruments are linked into the worker, but not into libhbs.
INSTRUMENTS := $(wildcard $(LIB_FOLDERS:=/instruments*.c))
INSTRUMENT_OBJECTS := $(INSTRUMENTS:%.c=$(BUILD)/%.o)

LIB_SOURCES := $(filter-out $(KERNELS) $(INSTRUMENTS),$(wildcard $(LIB_FOLDERS:=/*.c)))

LIB_OBJECTS := $(KERNEL_BUILDS:%=$(BUILD)/%.o) $(LIB_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: c
c: $(BUILD)/libhbs.a $(BUILD)/libhbs.so

# Writes a line to $@ only if it differs, so that a change of flags or commit rebuilds what it must.
quoted = '$(subst ','\'',$(1))'
update = @mkdir -p $(@D); line=$(call quoted,$(1)); \
	[ -f $@ ] && [ "$$(cat $@)" = "$$line" ] || printf '%s\n' "$$line" > $@
c_string = "$(subst ",\",$(subst \,\\,$(1)))"

# hbsbench passes the settings back when it runs make itself.
$(BUILD)/compile-command: FORCE
	$(call update,$(COMPILE) $(LDFLAGS) $(shell $(CC) --version | head -n 1))
	@printf '%s\n' $(foreach v,CC CFLAGS CPPFLAGS LDFLAGS WERROR,$(call quoted,$(v)=$($(v)))) \
		> $(BUILD)/settings.$$$$ && mv $(BUILD)/settings.$$$$ $(BUILD)/settings

# Compiling goes by way of an assembly file. That costs nothing, and `hbsbench model` reads it.
compile = $(Q)$(COMPILE) $(1) -MT $@ -S $< -o $(@:.o=.s) && \
	$(CC) $(filter -march=%,$(1)) -c $(@:.o=.s) -o $@
ifdef NO_ASSEMBLY # for `zig cc`, which cannot write it
compile = $(Q)$(COMPILE) $(1) -c $< -o $@
endif

# An object is rebuilt if its flags change, or this file, or the rules.mk of its own folder.
.SECONDEXPANSION:
rules_of = lib/rules.mk $(wildcard $(firstword $(subst /, ,$(1)))/rules.mk)

$(BUILD)/%.o: %.c $(BUILD)/compile-command $$(call rules_of,$$*)
	@mkdir -p $(@D)
	$(call compile)

$(BUILD)/flags/%: FORCE
	$(call update,$(FLAGS_$*))

# The header in this folder says why gcc compiles kernels faster with it.
QUICK_INTRINSICS := $(if $(GCC),-isystem primitives/simd/gcc)

define backend_rule
$$(BUILD)/%.$(1).o: %.c $$(BUILD)/compile-command $$(BUILD)/flags/$(1) $$$$(call rules_of,$$$$*)
	@mkdir -p $$(@D)
	$$(call compile,-DHBS_UNIT=$(1) $$(FLAGS_$(1)) $$(QUICK_INTRINSICS))
endef
$(foreach backend,$(BACKENDS),$(eval $(call backend_rule,$(backend))))

# Lists the symbols that each object defines and needs. From this list, hbsbench works out which
# files a SUPERCOP export or a drop-in must hold.
NM ?= nm
$(BUILD)/libhbs.symbols: $(LIB_OBJECTS)
	$(Q)(cd $(BUILD) && $(NM) -A -P -g $(LIB_OBJECTS:$(BUILD)/%=%)) > $@

$(WORKER): | $(BUILD)/libhbs.symbols

$(BUILD)/libhbs.a: $(LIB_OBJECTS)
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libhbs.so: $(LIB_OBJECTS)
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -o $@

-include $(LIB_OBJECTS:.o=.d)
