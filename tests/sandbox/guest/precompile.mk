# Stands in front of a build's Makefile and precompiles the standard headers that
# most files include, which saves a third of the compile time.
include Makefile

STANDARD_HEADERS = algorithm map optional stdexcept string string_view vector
PLAIN_CXX := $(CXX)
# Named without its folder, or ccache would hash the precompiled form, which differs every time.
CXX += -include standard.h -Iprecompiled

GNUmakefile: | precompiled/standard.h.gch/program precompiled/standard.h.gch/library
precompiled/standard.h:
	@mkdir -p $@.gch && printf '#include <%s>\n' $(STANDARD_HEADERS) >$@
precompiled/standard.h.gch/library: PIC = -fPIC
precompiled/standard.h.gch/%: precompiled/standard.h
	@CCACHE_DISABLE=1 $(PLAIN_CXX) $(AM_CXXFLAGS) $(CXXFLAGS) $(PIC) -x c++-header -o $@ $<
