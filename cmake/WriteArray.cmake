# Writes a package as a C array, for MSVC, which has no .incbin:
#   cmake -Dpackage=FILE -Dsymbol=NAME -Dsource=FILE -P WriteArray.cmake
# MSVC limits the length of a string, and needs memory for each initializer, so the elements are 64 bits wide.
# Every target of MSVC is little-endian.
cmake_minimum_required(VERSION 3.20)

set(chunk 4096)
set(partial "${source}.partial")
file(SIZE "${package}" size)
file(WRITE "${partial}" "/* Written by bifpack_add_package(... EMBED). */
#include <stdint.h>
#ifdef __cplusplus
#define EXPORTED extern \"C\"
#else
#define EXPORTED
#endif
#ifdef _MSC_VER
#define ALIGNED __declspec(align(16))
#else
#define ALIGNED __attribute__((aligned(16)))
#endif
EXPORTED const uint64_t ${symbol}_package_size = ${size};
EXPORTED ALIGNED const uint64_t ${symbol}_package[] = {
")
math(EXPR last "${size} - 1")
foreach(offset RANGE 0 ${last} ${chunk})
  file(READ "${package}" digits OFFSET ${offset} LIMIT ${chunk} HEX)
  string(LENGTH "${digits}" length)
  math(EXPR missing "-${length} & 15")
  string(REPEAT 0 ${missing} padding)
  string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1," words "${digits}${padding}")
  file(APPEND "${partial}" "${words}\n")
endforeach()
file(APPEND "${partial}" "};\n")
file(RENAME "${partial}" "${source}")
