BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PACKAGES := libcurl libcjson libgit2 yaml-0.1 libevent expat
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
PACKAGE_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)
PACKAGE_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null)
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -Iinclude $(PACKAGE_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBS = $(PACKAGE_LIBS) -lm $(LDLIBS)

SOURCES := $(sort $(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o
LIBRARY_OBJECTS := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
# Every file under src/ that is not C is embedded, as is the task that `pilab init` writes.
ASSETS := $(sort $(shell find src fixtures/slugify -name node_modules -prune -o -type f ! -name '*.c' -print))
UNITS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/*/*_test.c)))

.PHONY: all units test install uninstall clean packages print-cflags lint
.DELETE_ON_ERROR:

all: $(BUILD)/pilab

packages:
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) || \
		{ echo 'A library is missing: scripts/quickstart installs them.' >&2; exit 1; }

$(BUILD)/pilab: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c | packages
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/assets.c: scripts/embed $(ASSETS) $(sort $(dir $(ASSETS)))
	@mkdir -p $(@D)
	@scripts/embed $(ASSETS) >$@

$(BUILD)/assets.o: $(BUILD)/assets.c
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/libpilab.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNITS): $(BUILD)/%: $(BUILD)/%.o $(BUILD)/libpilab.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka)

units: $(UNITS)

test:
	scripts/test

lint:
	scripts/lint

print-cflags:
	@echo $(ALL_CFLAGS)

install: $(BUILD)/pilab
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BUILD)/pilab "$(DESTDIR)$(PREFIX)/bin/pilab"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/pilab"

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNITS:=.d)
