# Builds the course with whichever of the vendors' compilers are installed:
#
#   cmake -S . -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(gpu_course LANGUAGES CXX)

include(CheckLanguage)
enable_testing()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Each source file that matches becomes a program and a test, such as cuda_hello.
function(add_programs language)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  string(TOLOWER ${language} prefix)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set_source_files_properties("${source}" PROPERTIES LANGUAGE ${language})
    add_executable(${prefix}_${name} "${source}")
    set_target_properties(${prefix}_${name} PROPERTIES ${language}_STANDARD 17)
    add_test(NAME ${prefix}_${name} COMMAND ${prefix}_${name})
  endforeach()
endfunction()

check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_programs(CUDA cuda/*/*.cu)
endif()

check_language(HIP)
if(CMAKE_HIP_COMPILER)
  enable_language(HIP)
  add_programs(HIP hip/*/*.cpp native-hip/*.cpp)
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT CMAKE_HIP_COMPILER)
  message(FATAL_ERROR "Found neither nvcc nor ROCm's compiler. Without them, use 'gpuport run FILE'.")
endif()
