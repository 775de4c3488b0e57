# make install PREFIX=DIR [DESTDIR=DIR]: the header, both libraries and a pkg-config file.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define HBS_VERSION "\(.*\)"/\1/p' include/hbs.h)
# It changes only if a program that was linked to an earlier release would stop working.
ABI := 0

ifeq ($(findstring darwin,$(shell $(CC) -dumpmachine)),)
    LINK_NAME := libhbs.so
    SONAME := libhbs.so.$(ABI)
    FULL_NAME := libhbs.so.$(VERSION)
    NAME_FLAGS = -Wl,-soname,$(SONAME)
else
    LINK_NAME := libhbs.dylib
    SONAME := libhbs.$(ABI).dylib
    FULL_NAME := libhbs.$(VERSION).dylib
    NAME_FLAGS = -install_name @rpath/$(SONAME)
endif

$(BUILD)/$(FULL_NAME): $(LIB_OBJECTS) lib/install.mk
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared $(NAME_FLAGS) $(LIB_OBJECTS) -o $@

.PHONY: install
install: to = $(call quoted,$(DESTDIR)$(PREFIX))
install:
	$(call in_parallel,$(BUILD)/libhbs.a $(BUILD)/$(FULL_NAME))
	install -d $(to)/include $(to)/lib/pkgconfig
	install -m 644 include/hbs.h $(to)/include
	install -m 644 $(BUILD)/libhbs.a $(to)/lib
	install $(BUILD)/$(FULL_NAME) $(to)/lib
	ln -sf $(FULL_NAME) $(to)/lib/$(SONAME)
	ln -sf $(SONAME) $(to)/lib/$(LINK_NAME)
	@printf '%s\n' $(call quoted,prefix=$(subst $() ,\ ,$(PREFIX))) '' 'Name: hbs' 'Version: $(VERSION)' \
		'Description: Hash-based signatures over interchangeable hashes, for benchmarking' \
		'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lhbs' > $(to)/lib/pkgconfig/hbs.pc
