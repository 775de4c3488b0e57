# make lint and make format.

C_FILES := $(wildcard $(foreach d,include include/*/* $(LIB_FOLDERS) \
	measure/* plugins plugins/* supercop-glue supercop-glue/* tests/c tests/peers tests/stand-ins tools/trust,$(d)/*.[ch]))
TIDY_JOBS := $(addprefix tidy/,$(KERNEL_BUILDS) \
	$(patsubst %.c,%.none,$(filter-out $(KERNELS),$(filter %.c,$(C_FILES)))))

lint: $(VENV)/.lint $(BUILD)/build_info.h $(BUILD)/have_openssl.h
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache --no-logo
	$(VENV)/bin/python -m tools.check_includes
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
