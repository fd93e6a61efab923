# Builds the static library with Cargo, as the target `pathema`.
cmake_minimum_required(VERSION 3.20)
project(pathema LANGUAGES C)

set(built "${CMAKE_CURRENT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  set(built "$ENV{CARGO_TARGET_DIR}")
endif()
set(library "${built}/release/${CMAKE_STATIC_LIBRARY_PREFIX}pathema_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

add_custom_target(pathema_cargo
  COMMAND cargo build --quiet --locked --release -p pathema-c --target-dir "${built}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${library}"
  VERBATIM)

add_library(pathema INTERFACE)
add_dependencies(pathema pathema_cargo)
target_include_directories(pathema INTERFACE include)
target_link_libraries(pathema INTERFACE "${library}" ${CMAKE_DL_LIBS}
  $<IF:$<PLATFORM_ID:Windows>,ntdll$<SEMICOLON>userenv$<SEMICOLON>ws2_32,m$<SEMICOLON>pthread>)
