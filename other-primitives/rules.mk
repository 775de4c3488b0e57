# The primitives of the papers, which only the worker links. docs/papers.md describes them.
# Each file of other-primitives/kernels is compiled once for each unit of block/block.h.
FLAGS_portable := -DHBS_SMALL_CODE -fno-inline
FLAGS_traced := -DHBS_SMALL_CODE -O0 -U_FORTIFY_SOURCE
$(foreach backend,portable traced,$(eval $(call backend_rule,$(backend))))

OTHER_KERNELS := $(basename $(wildcard other-primitives/kernels/*.c))
OTHER_BUILDS := $(foreach unit,portable traced $(call runs_here,aesni),$(OTHER_KERNELS:=.$(unit)))
OTHER_PLAIN := $(basename $(wildcard other-primitives/*.c))
OTHER_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(OTHER_BUILDS) $(OTHER_PLAIN))

$(BUILD)/other-primitives/libraries.o: $(BUILD)/have_openssl.h

-include $(OTHER_OBJECTS:.o=.d)

C_FILES += $(wildcard other-primitives/*.[ch] other-primitives/*/*.[ch])
TIDY_JOBS += $(addprefix tidy/,$(OTHER_KERNELS:=.$(if $(X86),aesni,portable)) \
	other-primitives/kernels/aesq.portable other-primitives/kernels/aesq.traced $(OTHER_PLAIN:=.none))
