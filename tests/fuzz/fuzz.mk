# Builds the fuzzer in the current folder. It needs clang but no configure run; see "run".
top := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)
VPATH = $(top)

FUZZ_CXX ?= clang++
FUZZ_OPTIMIZE ?= -O1
flags = -std=c++20 $(FUZZ_OPTIMIZE) -gline-tables-only -D_GNU_SOURCE -D_GLIBCXX_ASSERTIONS \
	-I$(top)/src $(shell pkg-config --cflags mount) -ffunction-sections -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

folders = tests/fuzz $(addprefix src/,channels config families inventory os slurm_files status syntax view)
objects = $(addsuffix .o,$(folders)) src/address/hardware_address.o src/node/daemon_outcome.o src/registration/node_memory.o

# These files also have functions that reach the system. No target calls those, so the linker
# drops them, and their needs with them.
fuzzer: $(objects)
	$(FUZZ_CXX) $(flags) -Wl,--gc-sections,-z,start-stop-gc -o $@ $^

%.o: %.cpp
	@mkdir -p $(@D)
	$(FUZZ_CXX) $(flags) -MMD -MP -c -o $@ $<

$(addsuffix .o,$(folders)): %.o: $(top)/%/.
	@mkdir -p $(@D)
	printf '#include "%s"\n' $(top)/$*/*.cpp >$*.cc
	$(FUZZ_CXX) $(flags) -MMD -MP -c -o $@ $*.cc

-include $(objects:.o=.d)
