ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir)/src -I$(top_srcdir)/plugins \
	$(SLURM_CPPFLAGS) $(MOUNT_CFLAGS) \
	-DFABRIC_BINDIR='"$(bindir)"' -DFABRIC_SYSCONFDIR='"$(sysconfdir)"' -DFABRIC_PKGLIBDIR='"$(pkglibdir)"'
AM_CFLAGS = -std=gnu11 $(COMMON_FLAGS)
AM_CXXFLAGS = -std=c++20 $(COMMON_FLAGS) -fvisibility=hidden -fvisibility-inlines-hidden
AM_LDFLAGS = -Wl,--gc-sections -Wl,--as-needed
# So that libtool adds no libstdc++.so beside $(CXX_RUNTIME).
LINK_AS_C = $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(CCLD) \
	$(AM_CFLAGS) $(CFLAGS) $(AM_LDFLAGS)

# Each Makemodule.am adds to these.
check_LTLIBRARIES =
check_PROGRAMS =
noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
slurmplugin_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = README .ci .clang-format .clang-tidy .gitignore .shellcheckrc contrib doc src tests
TESTS =

include src/Makemodule.am

if HAVE_SLURM
include plugins/slurm/Makemodule.am
include plugins/switch/Makemodule.am
include plugins/spank/Makemodule.am
include plugins/gres/Makemodule.am
include plugins/node_features/Makemodule.am
include plugins/client/Makemodule.am
endif

include tests/unit/Makemodule.am
include tests/bench/Makemodule.am
include doc/Makemodule.am
include contrib/Makemodule.am

# Only the .so files are ever loaded, so libtool's records are removed. Without its record,
# libtool cannot uninstall a library.
INSTALLED_RECORDS = \
	$(addprefix $(DESTDIR)$(pkglibdir)/,$(notdir $(pkglib_LTLIBRARIES))) \
	$(addprefix $(DESTDIR)$(slurmplugindir)/,$(notdir $(slurmplugin_LTLIBRARIES)))
install-data-hook: install-pkglibLTLIBRARIES
	rm -f $(INSTALLED_RECORDS)
uninstall-hook:
	rm -f $(INSTALLED_RECORDS:.la=.so)
	-rmdir $(addprefix $(DESTDIR),$(pkglibdir) $(pkgincludedir) $(guidedir) $(exampledir) $(monitoringdir) $(docdir))

# srun loads the plugins without the core or the daemons' functions, so binding must stay lazy. These
# come after a distribution's own -fno-plt and -z now; the core and sfabric keep both.
override CFLAGS += -fplt
$(slurmplugin_LTLIBRARIES): private override LDFLAGS += -Wl,-z,lazy

AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm=$(or $(slurm_prefix),no) $(PACKAGING_OPTIONS) \
	--with-slurm-plugindir='$${libdir}/slurm'

# Whole folders are shipped, and a build in the source tree leaves its products in them.
dist-hook: dist-spec
	cd '$(distdir)' && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS) $(noinst_PROGRAMS) && \
	  find contrib doc src tests \( -name .deps -o -name .libs -o -name .dirstamp -o -name '*.o' \
	    -o -name '*.l[ao]' -o -name '*.log' -o -name '*.trs' -o -name '*~' \) -prune -exec rm -rf {} +
