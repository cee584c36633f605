# cmake -G Ninja -B build -DLLVM_DIR=$(llvm-config --cmakedir) && ninja -C build
# build/rpn 12 18 lcm print | lli
cmake_minimum_required(VERSION 3.20)
project(rpn C CXX)

set(BIFPACK_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "bifpack's folder, such as node_modules/bifpack")
include("${BIFPACK_DIR}/cmake/Bifpack.cmake")
find_package(LLVM REQUIRED CONFIG)

bifpack_add_package(builtins
  INPUTS arithmetic.ll output.ll
  OPTIONS --llvm-as "${LLVM_TOOLS_BINARY_DIR}/llvm-as"
  EMBED)

if(LLVM_LINK_LLVM_DYLIB)
  set(llvm_libraries LLVM)
else()
  llvm_map_components_to_libnames(llvm_libraries bitreader linker core support)
endif()

add_executable(rpn rpn.cpp)
target_include_directories(rpn SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(rpn PRIVATE builtins Bifpack::loader ${llvm_libraries})
if(NOT LLVM_ENABLE_RTTI AND NOT MSVC)
  target_compile_options(rpn PRIVATE -fno-rtti)
endif()
