# Packs builtin libraries as part of a build. docs/build-systems.md is the manual.
#
#   bifpack_add_package(<name> INPUTS <file>... [SIZE32 <file>] [SIZE64 <file>] [WORKLOAD <file>]
#                       [OUTPUT <file>] [HEADER <file>] [HEADER_FORMAT <format>] [HEADER_PREFIX <prefix>]
#                       [STRATEGY <name>] [SECTION_SIZE <n>] [OPTIONS <flag>...] [DEPENDS <file or target>...]
#                       [EMBED])
#   bifpack_add_plugin(<name>)
#   bifpack_add_c_library(<name> [SHARED])
#
# It also defines Bifpack::loader, the C++ loader's headers.
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "Bifpack.cmake needs CMake 3.20 or later, for depfiles")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

set(BIFPACK_COMMAND "" CACHE STRING "The command that runs bifpack, as a list. Default: the one beside Bifpack.cmake")

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH _bifpack_root)
add_library(Bifpack::loader INTERFACE IMPORTED GLOBAL)
target_include_directories(Bifpack::loader INTERFACE "${_bifpack_root}/native/include")
target_compile_features(Bifpack::loader INTERFACE cxx_std_17)
unset(_bifpack_root)

# Sets `command`, and `tool` to the files that change when bifpack is upgraded.
function(_bifpack_find_command)
  if(BIFPACK_COMMAND)
    set(command "${BIFPACK_COMMAND}" PARENT_SCOPE)
    set(files "")
    foreach(word IN LISTS BIFPACK_COMMAND)
      if(IS_ABSOLUTE "${word}" AND EXISTS "${word}")
        list(APPEND files "${word}")
      endif()
    endforeach()
    set(tool "${files}" PARENT_SCOPE)
    return()
  endif()
  find_program(BIFPACK_NODE NAMES node nodejs NO_CMAKE_FIND_ROOT_PATH DOC "The Node.js that runs bifpack")
  if(NOT BIFPACK_NODE)
    message(FATAL_ERROR "bifpack needs Node.js: install it, or set BIFPACK_NODE or BIFPACK_COMMAND")
  endif()
  cmake_path(SET script NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../dist/commands/bifpack.js")
  if(NOT EXISTS "${script}")
    message(FATAL_ERROR "${script} is missing: run `npm install` in bifpack's folder, or set BIFPACK_COMMAND")
  endif()
  set(command "${BIFPACK_NODE}" "${script}" PARENT_SCOPE)
  # A package manager may give the new files any date. But one is named after the build, and a glob sees that.
  cmake_path(GET script PARENT_PATH folder)
  string(REGEX REPLACE "[[*?]" "[\\0]" pattern "${folder}")
  file(GLOB files CONFIGURE_DEPENDS "${pattern}/*.js" "${pattern}/*.wasm" "${pattern}/*.build")
  set(stamp "${CMAKE_BINARY_DIR}/CMakeFiles/bifpack.stamp")
  file(CONFIGURE OUTPUT "${stamp}" CONTENT "@files@" @ONLY)
  list(FILTER files EXCLUDE REGEX "\\.build$")
  set(tool "${stamp}" ${files} PARENT_SCOPE)
endfunction()

# A path that starts with a generator expression, such as $<TARGET_OBJECTS:...>, is taken to be absolute.
function(_bifpack_make_absolute variable base)
  if(NOT "${${variable}}" MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH ${variable} BASE_DIRECTORY "${base}" NORMALIZE)
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endif()
endfunction()

# Makes <name> a static library that holds the package's bytes.
function(_bifpack_embed name package)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CXX IN_LIST languages)
    set(language CXX)
    set(extension cpp)
  elseif(C IN_LIST languages)
    set(language C)
    set(extension c)
  else()
    message(FATAL_ERROR "bifpack_add_package(${name}): EMBED needs the language C or CXX")
  endif()

  string(MAKE_C_IDENTIFIER "${name}" symbol)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.embedded")
  set(source "${folder}/${name}_package.${extension}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.h.in" "${folder}/${name}_package.h" @ONLY)
  if(CMAKE_${language}_COMPILER_ID STREQUAL "MSVC")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteArray.cmake")
    add_custom_command(
      OUTPUT "${source}"
      COMMAND "${CMAKE_COMMAND}" "-Dpackage=${package}" "-Dsymbol=${symbol}" "-Dsource=${source}" -P "${script}"
      DEPENDS "${package}" "${script}"
      COMMENT "Embedding ${name}"
      VERBATIM)
  else()
    # The path is a string for the assembler, inside a string for the compiler.
    string(REPLACE "\"" "\\\\\\\"" quoted_package "${package}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in" "${source}" @ONLY)
    # The compiler's own depfile does not list what the assembler includes.
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${package}")
  endif()
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  add_library(${name} STATIC "${source}")
  target_include_directories(${name} INTERFACE "${folder}")
  # With link-time optimisation the object would hold only the path, and no symbol that an archive's index could list.
  set_target_properties(${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(${name} PRIVATE "$<$<${language}_COMPILER_ID:GNU,Clang,AppleClang>:-fno-lto>")
endfunction()

function(bifpack_add_package name)
  set(file_keywords SIZE32 SIZE64 WORKLOAD)
  set(word_keywords HEADER_FORMAT HEADER_PREFIX STRATEGY SECTION_SIZE)
  cmake_parse_arguments(PARSE_ARGV 1 arg EMBED "OUTPUT;HEADER;${file_keywords};${word_keywords}" "INPUTS;OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bifpack_add_package(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_INPUTS)
    message(FATAL_ERROR "bifpack_add_package(${name}): INPUTS must name at least one file")
  endif()
  _bifpack_find_command()

  # The depfile lists these too, but only after the first run, which is too late for an input that the build makes.
  set(inputs "")
  set(arguments "")
  foreach(input IN LISTS arg_INPUTS)
    string(REGEX MATCH "^@" list_sign "${input}")
    if(list_sign)
      string(SUBSTRING "${input}" 1 -1 input)
    endif()
    _bifpack_make_absolute(input "${CMAKE_CURRENT_SOURCE_DIR}")
    list(APPEND inputs "${input}")
    list(APPEND arguments "${list_sign}${input}")
  endforeach()
  foreach(keyword IN LISTS file_keywords word_keywords)
    if(NOT DEFINED arg_${keyword})
      continue()
    elseif(keyword IN_LIST file_keywords)
      _bifpack_make_absolute(arg_${keyword} "${CMAKE_CURRENT_SOURCE_DIR}")
      list(APPEND inputs "${arg_${keyword}}")
    endif()
    string(TOLOWER "--${keyword}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    list(APPEND arguments "${flag}" "${arg_${keyword}}")
  endforeach()

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${name}.bifbc")
  endif()
  # The pack writes into a folder of its own, and each output is then copied only if it differs. So a pack that changes nothing is
  # up to date afterwards, and so is all that depends on its outputs.
  set(outputs "")
  set(fresh_outputs "")
  foreach(keyword OUTPUT HEADER)
    if(DEFINED arg_${keyword})
      cmake_path(ABSOLUTE_PATH arg_${keyword} BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
      cmake_path(GET arg_${keyword} PARENT_PATH ${keyword}_folder)
      cmake_path(GET arg_${keyword} FILENAME file_name)
      set(fresh_folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.packed/${keyword}")
      set(fresh "${fresh_folder}/${file_name}")
      file(MAKE_DIRECTORY "${${keyword}_folder}" "${fresh_folder}")
      string(TOLOWER "--${keyword}" flag)
      list(APPEND arguments "${flag}" "${fresh}")
      list(APPEND fresh_outputs "${fresh}")
      list(APPEND outputs "${arg_${keyword}}")
      add_custom_command(
        OUTPUT "${arg_${keyword}}"
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${fresh}" "${arg_${keyword}}"
        DEPENDS "${fresh}"
        COMMENT ""
        VERBATIM)
    endif()
  endforeach()

  # Only these can name files that DEPENDS does not. Ninja before 1.12 never rests if a depfile has a path with `&`.
  set(discovered "")
  if(";${arg_INPUTS}" MATCHES ";@" OR DEFINED arg_OPTIONS OR arg_STRATEGY MATCHES "js$")
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.bifbc.d")
    list(APPEND arguments --depfile "${depfile}" --depfile-format cmake)
    set(discovered DEPFILE "${depfile}")
  endif()
  add_custom_command(
    OUTPUT ${fresh_outputs}
    COMMAND ${command} pack ${arguments} ${arg_OPTIONS}
    DEPENDS ${inputs} ${tool} ${arg_DEPENDS}
    ${discovered}
    COMMENT "Packing ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name}-pack ALL DEPENDS ${outputs})

  if(arg_EMBED)
    _bifpack_embed(${name} "${arg_OUTPUT}")
  else()
    add_library(${name} INTERFACE)
  endif()
  add_dependencies(${name} ${name}-pack)
  set_target_properties(${name} PROPERTIES BIFPACK_PACKAGE "${arg_OUTPUT}")
  if(DEFINED arg_HEADER)
    target_include_directories(${name} INTERFACE "${HEADER_folder}")
  endif()
endfunction()

# Adds a library from a C++ file of native/, compiled against the LLVM that find_package found.
function(_bifpack_add_native name type source)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT LLVM_FOUND OR NOT CXX IN_LIST languages)
    message(FATAL_ERROR "${name}: bifpack needs the language CXX, and find_package(LLVM CONFIG) first")
  endif()
  if(LLVM_VERSION_MAJOR LESS 14)
    message(FATAL_ERROR "${name}: bifpack needs LLVM 14 or later, and found ${LLVM_PACKAGE_VERSION}")
  endif()
  add_library(${name} ${type} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../native/${source}")
  target_link_libraries(${name} PRIVATE Bifpack::loader)
  target_include_directories(${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_compile_options(${name} PRIVATE ${definitions})
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${name} PRIVATE $<IF:$<BOOL:${MSVC}>,/GR-,-fno-rtti>)
  endif()
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

function(bifpack_add_plugin name)
  if(ARGN)
    message(FATAL_ERROR "bifpack_add_plugin(${name}): unknown arguments: ${ARGN}")
  endif()
  _bifpack_add_native(${name} MODULE plugin/plugin.cpp)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  # LLVM's functions come from the compiler that loads the plugin.
  target_link_options(${name} PRIVATE "$<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>")
endfunction()

function(bifpack_add_c_library name)
  set(type STATIC)
  if("${ARGN}" STREQUAL "SHARED")
    set(type SHARED)
  elseif(ARGN)
    message(FATAL_ERROR "bifpack_add_c_library(${name}): unknown arguments: ${ARGN}")
  endif()
  _bifpack_add_native(${name} ${type} c/bifpack.cpp)
  target_include_directories(${name} PUBLIC "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../native/c")
  set_target_properties(${name} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(LLVM_LINK_LLVM_DYLIB)
    set(libraries LLVM)
  else()
    llvm_map_components_to_libnames(libraries bitreader ipo linker transformutils core support)
  endif()
  target_link_libraries(${name} PUBLIC ${libraries})
endfunction()

cmake_policy(POP)
