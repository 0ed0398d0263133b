# Builds the fuzzer in the current folder. It needs clang but no configure run; see "run".
top := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)

FUZZ_CXX ?= clang++
FUZZ_OPTIMIZE ?= -O1
flags = -std=c++20 $(FUZZ_OPTIMIZE) -gline-tables-only -D_GNU_SOURCE -D_GLIBCXX_ASSERTIONS \
	-I$(top)/src $(shell pkg-config --cflags mount) -ffunction-sections -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

sources = $(wildcard $(patsubst %,$(top)/src/%/*.cpp,channels config families inventory os slurm_files status syntax view)) \
	$(addprefix $(top)/src/,address/hardware_address.cpp node/daemon_outcome.cpp registration/node_memory.cpp)

# These files also have functions that reach the system. No target calls those, so the linker
# drops them, and their needs with them.
fuzzer: parsers.o targets.o
	$(FUZZ_CXX) $(flags) -Wl,--gc-sections,-z,start-stop-gc -o $@ $^

parsers.o: $(sources)
targets.o: $(wildcard $(top)/tests/fuzz/*.cpp)
%.o:
	printf '#include "%s"\n' $(sort $(filter %.cpp,$^)) >$*.cc
	$(FUZZ_CXX) $(flags) -MMD -MP -c -o $@ $*.cc

-include parsers.d targets.d
