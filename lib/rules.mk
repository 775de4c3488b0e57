# How C is compiled, and libhbs itself.

# A change to any of these files rebuilds every object.
RULES := Makefile lib/rules.mk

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

include primitives/simd/backends.mk
UNITS := $(sort $(UNITS_aes) $(UNITS_words) $(UNITS_shani))
runs_here = $(if $(if $(filter $(1),$(ARM_UNITS)),$(ARM),$(if $(FLAGS_$(1)),$(X86),any)),$(1))

# A folder with a family.c holds a family of schemes.
FAMILY_FOLDERS := $(patsubst %/family.c,%,$(wildcard */family.c */*/family.c))
LIB_FOLDERS := primitives primitives/* primitives/hashes/* merkle $(FAMILY_FOLDERS) lib

KERNELS := $(wildcard $(LIB_FOLDERS:=/kernel_*.c))
kind_of = $(word 2,$(subst _, ,$(basename $(notdir $(1)))))
units_of = $(foreach u,$(UNITS_$(call kind_of,$(1))),$(call runs_here,$(u)))
KERNEL_BUILDS := $(foreach k,$(KERNELS),$(foreach u,$(call units_of,$(k)),$(k:.c=.$(u))))

LIB_SOURCES := $(filter-out $(KERNELS),$(wildcard $(LIB_FOLDERS:=/*.c)))

LIB_OBJECTS := $(KERNEL_BUILDS:%=$(BUILD)/%.o) $(LIB_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: c
c: $(BUILD)/libhbs.a $(BUILD)/libhbs.so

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

# By way of assembly, which costs nothing more, and is what `hbsbench model` reads.
compile = $(Q)$(COMPILE) $(1) -MT $@ -S $< -o $(@:.o=.s) && \
	$(CC) $(filter -march=%,$(1)) -c $(@:.o=.s) -o $@

$(BUILD)/%.o: %.c $(BUILD)/compile-command $(RULES)
	@mkdir -p $(@D)
	$(call compile)

define unit_rule
$$(BUILD)/%.$(1).o: %.c $$(BUILD)/compile-command $(RULES) primitives/simd/backends.mk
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

-include $(LIB_OBJECTS:.o=.d)
