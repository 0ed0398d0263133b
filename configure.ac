AC_PREREQ([2.69])
AC_INIT([slurm-fabric], [0.1.0])
AC_CONFIG_SRCDIR([src/api/fabric.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST

AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AC_PROG_SED
AM_PROG_AR
LT_INIT([disable-static pic-only])
PKG_PROG_PKG_CONFIG

FABRIC_COMPILER_FLAGS

PKG_CHECK_MODULES([MOUNT], [mount], [],
  [AC_MSG_ERROR([libmount's headers are missing; install libmount-dev or libmount-devel])])
PKG_CHECK_MODULES([MNL], [libmnl], [],
  [AC_MSG_ERROR([libmnl's headers are missing; install libmnl-dev or libmnl-devel])])
PKG_CHECK_MODULES([ZLIB], [zlib], [],
  [AC_MSG_ERROR([zlib's headers are missing; install zlib1g-dev or zlib-devel])])
PKG_CHECK_MODULES([JSON], [nlohmann_json], [],
  [AC_MSG_ERROR([nlohmann-json's headers are missing; install nlohmann-json3-dev or json-devel])])
AC_CHECK_HEADER([infiniband/verbs.h], [],
  [AC_MSG_ERROR([libibverbs's headers are missing; install libibverbs-dev or rdma-core-devel])])
# Before glibc 2.34 these are not in libc.
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

FABRIC_SLURM
FABRIC_SLURM_LAYOUT

# `make deb` and `make rpm` configure afresh, and hand these choices on.
AC_SUBST([PACKAGING_OPTIONS],
  ["${with_slurm_source:+--with-slurm-source=$with_slurm_source} \
${with_slurm_plugindir:+--with-slurm-plugindir=$with_slurm_plugindir} \
${enable_static_libstdcxx:+--enable-static-libstdcxx=$enable_static_libstdcxx} \
${enable_switch:+--enable-switch=$enable_switch}"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([

  slurm-fabric $PACKAGE_VERSION
  Slurm:          $slurm_summary
  plugin folder:  ${slurm_plugindir:-none}
  switch plugin:  $switch_summary
  GRES plugins:   $gres_summary
  unit tests:     $have_check
])
