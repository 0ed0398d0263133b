# Chooses the layout of Slurm's private records, without which there is no switch plugin.
AC_DEFUN([FABRIC_SLURM_LAYOUT], [
AC_ARG_WITH([slurm-source],
  [AS_HELP_STRING([--with-slurm-source=DIR], [compute the record layout from the source of the installed Slurm])])
AC_ARG_ENABLE([switch],
  [AS_HELP_STRING([--enable-switch], [with Slurm 24.11 or later, stop if the switch plugin cannot be built; --disable-switch leaves it out])])

AS_CASE([$with_slurm_source],
  [no], [with_slurm_source=],
  [yes], [AC_MSG_ERROR([--with-slurm-source needs the folder that holds Slurm's source])],
  [""|/*], [],
  [with_slurm_source=$PWD/$with_slurm_source])

slurm_layout=
layout_dir=$srcdir/plugins/slurm/layout
AS_IF([test -z "$slurm_prefix"], [switch_summary="left out: there is no Slurm"],
  [test "$enable_switch" = no], [switch_summary="left out: --disable-switch was given"],
  [test "$slurm_version_number" -lt $((0x180b00))],
  [switch_summary="left out: Slurm $SLURM_VERSION is older than 24.11, the first release whose switch interface it can use safely"
   enable_switch=no],
  [test "$slurm_version_number" -ge $((0x1a0c00))],
  [switch_summary="left out: there is no adapter yet for the switch interface of Slurm $SLURM_VERSION"],
  [test -n "$with_slurm_source"],
  [slurm_layout=$(CC="$CC" bash "$layout_dir/generate" "$with_slurm_source") ||
     AC_MSG_ERROR([could not compute a layout from $with_slurm_source], [1])
   source_version=$(echo "$slurm_layout" | cut -f 1)
   AS_IF([test "$source_version" != "$SLURM_VERSION"],
     [AC_MSG_ERROR([$with_slurm_source is Slurm $source_version but $SLURM_VERSION is installed; give the source of the installed release])])
   switch_summary="yes, with a layout computed from $with_slurm_source"],
  [slurm_layout=$($AWK -v release="$SLURM_VERSION" -v cpu="$host_cpu" \
     '$[]1 == release && $[]2 == cpu' "$layout_dir/known.tsv")
   AS_IF([test -n "$slurm_layout"],
     [switch_summary="yes, with the shipped layout"],
     [switch_summary="left out: no layout is known for Slurm $SLURM_VERSION on $host_cpu; pass --with-slurm-source=DIR"])])

AS_IF([test -n "$slurm_layout"],
  [# Pairs the table's column names with this release's row: .size = 1160, .magic = 0, ...
   layout_fields=$(echo "$slurm_layout" | $AWK '
     NR == FNR { if ($[]1 == "release") split($[]0, name); next }
     { for (i = 3; i <= NF; i++) printf ".%s = %s, ", name[[i]], $i }' "$layout_dir/known.tsv" -)
   AC_DEFINE_UNQUOTED([SLURM_RECORD_LAYOUT], [{$layout_fields}], [Sizes and offsets in Slurm's private records.])],
  [test "$enable_switch" = yes],
  [AC_MSG_ERROR([the switch plugin would be $switch_summary. To do without it, pass --disable-switch])],
  [AC_MSG_WARN([the switch plugin is $switch_summary])])
AC_SUBST([switch_summary])
AM_CONDITIONAL([HAVE_SWITCH], [test -n "$slurm_layout"])
])
