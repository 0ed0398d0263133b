# Finds Slurm's headers, library and plugin folder.
AC_DEFUN([FABRIC_SLURM], [
AC_ARG_WITH([slurm],
  [AS_HELP_STRING([--with-slurm=PREFIX], [the prefix that Slurm is installed under; "no" builds only sfabric])],
  [], [with_slurm=auto])
AC_ARG_WITH([slurm-plugindir],
  [AS_HELP_STRING([--with-slurm-plugindir=DIR], [install the plugins in DIR, not in Slurm's plugin folder])])

AS_CASE([$with_slurm],
  [no], [slurm_prefixes=],
  [yes|auto], [slurm_prefixes="/usr /usr/local"
    # A Slurm on the PATH is the one that the administrator uses.
    AS_IF([slurm_scontrol=$(command -v scontrol)],
      [slurm_scontrol=$(readlink -f "$slurm_scontrol")
       slurm_prefixes="${slurm_scontrol%/bin/scontrol} $slurm_prefixes"])],
  [slurm_prefixes=$with_slurm])

AC_MSG_CHECKING([for Slurm])
slurm_prefix=
for candidate in $slurm_prefixes; do
  AS_IF([test -f "$candidate/include/slurm/slurm_version.h"],
    [slurm_prefix=$(cd "$candidate" && pwd); break])
done
slurm_version_number=0

AS_IF([test -n "$slurm_prefix"], [
  slurm_version_hex=$($SED -n 's/^#define SLURM_VERSION_NUMBER *//p' "$slurm_prefix/include/slurm/slurm_version.h")
  slurm_version_number=$((slurm_version_hex))
  SLURM_VERSION=$(printf '%d.%02d.%d' $((slurm_version_number >> 16)) \
    $((slurm_version_number >> 8 & 255)) $((slurm_version_number & 255)))
  slurm_summary="$SLURM_VERSION under $slurm_prefix"
  AC_MSG_RESULT([$slurm_summary])
  AS_IF([test "$slurm_prefix" != /usr], [SLURM_CPPFLAGS="-isystem $slurm_prefix/include"])

  slurm_headers_deb=$(dpkg-query --search "$slurm_prefix/include/slurm/slurm_version.h" 2>/dev/null)
  slurm_headers_deb=${slurm_headers_deb%%:*}

  # Debian calls the plugin folder slurm-wlm; SchedMD's packages and source builds call it slurm.
  # An earlier Slurm may have left the other name behind, and a build host may have neither.
  slurm_plugindir=$with_slurm_plugindir
  SLURM_LIBS=-lslurm
  for candidate in "lib/$($CC -print-multiarch 2>/dev/null)" lib64 lib; do
    candidate=$slurm_prefix/${candidate%/}
    AS_IF([test -e "$candidate/libslurm.so"], [
      AS_IF([test "$slurm_prefix" != /usr], [SLURM_LIBS="-L$candidate -R$candidate -lslurm"])
      AS_IF([test -n "$slurm_plugindir"], [],
        [test -e "$candidate/slurm-wlm/libslurmfull.so" || test "$slurm_headers_deb" = libslurm-dev],
        [slurm_plugindir=$candidate/slurm-wlm],
        [slurm_plugindir=$candidate/slurm])
      break])
  done
  AS_IF([test -z "$slurm_plugindir"],
    [AC_MSG_ERROR([Slurm's headers are under $slurm_prefix but libslurm.so is not; install it, or name the plugin folder with --with-slurm-plugindir=DIR])])
], [
  AC_MSG_RESULT([no])
  AS_CASE([$with_slurm],
    [no], [slurm_summary="not wanted; only sfabric is built"],
    [auto], [slurm_summary="not found, so only sfabric is built; install libslurm-dev or pass --with-slurm=PREFIX"],
    [AC_MSG_ERROR([no include/slurm/slurm_version.h under $slurm_prefixes; install Slurm's development package or correct --with-slurm])])
])

AC_SUBST([slurm_prefix])
AC_SUBST([slurm_headers_deb])
AC_SUBST([SLURM_VERSION])
AC_SUBST([SLURM_CPPFLAGS])
AC_SUBST([SLURM_LIBS])
AC_SUBST([slurmplugindir], [$slurm_plugindir])
AM_CONDITIONAL([HAVE_SLURM], [test -n "$slurm_prefix"])
# The GRES plugins read a private record, which a later release may change unnoticed.
AS_IF([test -z "$slurm_prefix"], [gres_summary="left out: there is no Slurm"],
  [test "$slurm_version_number" -lt $((0x180b00))], [gres_summary="left out: Slurm $SLURM_VERSION is older than 24.11"],
  [test "$slurm_version_number" -ge $((0x1a0c00))],
  [gres_summary="left out: the device record of Slurm $SLURM_VERSION has not been checked"],
  [gres_summary=yes])
AM_CONDITIONAL([HAVE_GRES], [test "$gres_summary" = yes])
AM_CONDITIONAL([SLURM_FROM_25_11], [test "$slurm_version_number" -ge $((0x190b00))])
])
