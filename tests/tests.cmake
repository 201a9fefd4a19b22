foreach(package x11 xtst sdl2 sqlite3 gio-2.0 libzip stb)
    pkg_check_modules(${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
endforeach()

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC cli PkgConfig::x11 PkgConfig::xtst PkgConfig::sdl2 PkgConfig::gio-2.0
    PkgConfig::libzip PkgConfig::stb loaders)
target_compile_definitions(test_support PUBLIC STAKES_SOURCE="${PROJECT_SOURCE_DIR}" STAKES_BUILD="${PROJECT_BINARY_DIR}")

foreach(shim pseudo_serial sudden_death)
    add_library(${shim} MODULE tests/end_to_end/preload/${shim}.cpp)
    target_link_libraries(${shim} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

add_library(flanker STATIC tests/third_task/flanker.cpp)
target_link_libraries(flanker PUBLIC cli)
add_executable(stakes_with_flanker tests/third_task/main.cpp)
target_link_libraries(stakes_with_flanker PRIVATE flanker)

file(GLOB test_sources CONFIGURE_DEPENDS tests/*.cpp tests/*/*_test.cpp)
if(STAKES_SANITIZE)
    list(FILTER test_sources EXCLUDE REGEX allocation_test)  # it replaces operator new, as the sanitizers do
endif()
add_executable(stakes_tests ${test_sources})
target_link_libraries(stakes_tests PRIVATE test_support flanker rapidcheck)
# The tests' own code is slow to optimise, and gains little by it.
target_compile_options(stakes_tests PRIVATE -O1)
target_compile_definitions(stakes_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)
add_dependencies(stakes_tests stakes stakes_with_flanker pseudo_serial sudden_death)

file(GLOB bench_sources CONFIGURE_DEPENDS tests/bench/*.cpp)
add_executable(stakes_bench ${bench_sources})
target_link_libraries(stakes_bench PRIVATE test_support)
add_dependencies(stakes_bench stakes)

if(STAKES_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(stakes_fuzz tests/fuzz/readers.cpp)
    target_link_options(stakes_fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(stakes_fuzz OBJECT tests/fuzz/readers.cpp)
endif()
target_link_libraries(stakes_fuzz PRIVATE test_support)
