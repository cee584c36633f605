# cmake -G Ninja -B build -DLLVM_DIR=$(llvm-config --cmakedir) && ninja -C build
# build/link-builtins kernel.bc opencl.bifbc
cmake_minimum_required(VERSION 3.20)
project(link-builtins C CXX)

set(BIFPACK_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "bifpack's folder, such as node_modules/bifpack")
include("${BIFPACK_DIR}/cmake/Bifpack.cmake")
find_package(LLVM REQUIRED CONFIG)

bifpack_add_c_library(bifpack SHARED)
add_executable(link-builtins link-builtins.c)
target_link_libraries(link-builtins PRIVATE bifpack)
