# hbs-hashes, the worker that times the primitives of the papers. docs/papers.md describes it.
# Each file of other-primitives/kernels is compiled once for each unit of block/block.h.
HASHES_WORKER := $(BUILD)/hbs-hashes
FLAGS_portable := -DHBS_SMALL_CODE -fno-inline
FLAGS_traced := -DHBS_SMALL_CODE -O0 -U_FORTIFY_SOURCE
$(foreach backend,portable traced,$(eval $(call backend_rule,$(backend))))

OTHER_KERNELS := $(basename $(wildcard other-primitives/kernels/*.c))
OTHER_BUILDS := $(foreach unit,portable traced $(call runs_here,aesni),$(OTHER_KERNELS:=.$(unit)))
OTHER_PLAIN := $(basename $(wildcard other-primitives/*.c other-primitives/worker/*.c))
OTHER_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(OTHER_BUILDS) $(OTHER_PLAIN))

$(BUILD)/other-primitives/libraries.o: $(BUILD)/have_openssl.h

-include $(OTHER_OBJECTS:.o=.d)

c c-tests: $(HASHES_WORKER)
bench: hashes-worker

.PHONY: hashes-worker papers
hashes-worker:
	$(call in_parallel,$(HASHES_WORKER) $(WORKER) $(VENV)/.runtime)

papers: export HBSBENCH_WORKER := $(WORKER)
papers: hashes-worker
	@$(VENV)/bin/hbsbench papers

C_FILES += $(wildcard other-primitives/*.[ch] other-primitives/*/*.[ch])
TIDY_JOBS += $(addprefix tidy/,$(OTHER_KERNELS:=.$(if $(X86),aesni,portable)) \
	other-primitives/kernels/aesq.portable other-primitives/kernels/aesq.traced $(OTHER_PLAIN:=.none))
