# Builds the fuzzer in the current folder. It needs clang but no configure run; see "run".
top := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)
VPATH = $(top)

FUZZ_CXX ?= clang++
FUZZ_OPTIMIZE ?= -O1
flags = -std=c++20 $(FUZZ_OPTIMIZE) -gline-tables-only -D_GNU_SOURCE -D_GLIBCXX_ASSERTIONS \
	-I$(top)/src -ffunction-sections -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

sources = $(patsubst $(top)/%,%,$(wildcard $(addprefix $(top)/,tests/fuzz/*.cpp \
		$(addsuffix /*.cpp,src/syntax src/slurm_files src/inventory src/families)))) \
	$(addprefix src/channels/,domain_map.cpp events.cpp grant.cpp node_places.cpp request.cpp) \
	$(addprefix src/config/,config.cpp node_choice.cpp node_settings.cpp parse.cpp) \
	src/address/hardware_address.cpp \
	$(addprefix src/os/,error.cpp file.cpp log.cpp network.cpp sys_dir.cpp text.cpp threads.cpp wire.cpp) \
	src/view/device_table.cpp
objects = $(sources:.cpp=.o)

# These files also have functions that reach the system. No target calls those, so the linker
# drops them, and their needs with them.
fuzzer: $(objects)
	$(FUZZ_CXX) $(flags) -Wl,--gc-sections,-z,start-stop-gc -o $@ $^

%.o: %.cpp
	@mkdir -p $(@D)
	$(FUZZ_CXX) $(flags) -MMD -MP -c -o $@ $<

-include $(objects:.o=.d)
