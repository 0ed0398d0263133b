# Warnings, sanitizers and the way libstdc++ is linked.
AC_DEFUN([FABRIC_COMPILER_FLAGS], [
AC_LANG_PUSH([C++])
fabric_saved_CXXFLAGS=$CXXFLAGS
CXXFLAGS="-std=c++20 $CXXFLAGS"
AC_MSG_CHECKING([whether $CXX compiles C++20])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <span>]], [[std::span<int> none;]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([a C++20 compiler is needed; install g++ 11 or later, or set CXX])])
CXXFLAGS=$fabric_saved_CXXFLAGS
AC_LANG_POP([C++])

COMMON_FLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wno-missing-field-initializers"
COMMON_FLAGS="$COMMON_FLAGS -fstack-protector-strong -ffunction-sections -fdata-sections"

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [COMMON_FLAGS="$COMMON_FLAGS -Werror"])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST, for tests])],
  [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" != no],
  [COMMON_FLAGS="$COMMON_FLAGS -fsanitize=$enable_sanitizers -fno-sanitize-recover=all"
   enable_static_libstdcxx=no])
AC_SUBST([COMMON_FLAGS])
AM_CONDITIONAL([SANITIZED], [test "$enable_sanitizers" != no])

# Each segment of a plugin costs every step a mapping and a page fault.
AC_MSG_CHECKING([whether the linker takes -z noseparate-code])
fabric_saved_LDFLAGS=$LDFLAGS
FEW_SEGMENTS=-Wl,-z,noseparate-code
LDFLAGS="$LDFLAGS -Wl,--fatal-warnings $FEW_SEGMENTS"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); FEW_SEGMENTS=])
LDFLAGS=$fabric_saved_LDFLAGS
AC_SUBST([FEW_SEGMENTS])

# Loading libstdc++.so would cost every slurmstepd about a millisecond.
AC_ARG_ENABLE([static-libstdcxx],
  [AS_HELP_STRING([--disable-static-libstdcxx], [link to libstdc++.so; steps start slower])])
AS_IF([test "$enable_static_libstdcxx" != no && test ! -f "$($CXX -print-file-name=libstdc++.a)"],
  [AC_MSG_ERROR([libstdc++.a is missing; install libstdc++-static, or pass --disable-static-libstdcxx])])
AS_IF([test "$enable_static_libstdcxx" = no],
  [CXX_RUNTIME=-lstdc++], [CXX_RUNTIME="-l:libstdc++.a -lm"])
AC_SUBST([CXX_RUNTIME])
])
