# Writes the command that would compile each source file to the file "commands",
# and the flags for sources that make does not build to "default-flags".
include Makefile

.PHONY: commands everything
everything: $(LTLIBRARIES) $(PROGRAMS) $(check_LTLIBRARIES) $(check_PROGRAMS) $(EXTRA_PROGRAMS) $(EXTRA_LTLIBRARIES)
commands:
	$(MAKE) -f $(top_srcdir)/tests/lint/commands.mk --dry-run V=1 everything | grep -e ' -c -o ' >$@
	$(file >default-flags,$(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS))
