stakes_library(engine/core NEEDS glib-2.0 libxxhash)
target_sources(core PRIVATE ${PROJECT_BINARY_DIR}/assets.cpp)
stakes_library(stimuli USES core)
stakes_library(engine/table USES core NEEDS glib-2.0 libzip expat)
target_link_libraries(table PRIVATE csv)
stakes_library(engine/model USES core NEEDS eigen3)
stakes_library(engine/study USES core NEEDS glib-2.0 tomlplusplus)
stakes_library(engine/formula USES model study NEEDS libhwy)
stakes_library(engine/inference USES formula NEEDS libhwy)
stakes_library(engine/session USES study stimuli)
stakes_library(engine/text USES core NEEDS pangocairo fontconfig)
stakes_library(engine/figure USES model text NEEDS pangocairo)
stakes_library(engine/analysis USES figure table study NEEDS glib-2.0)
stakes_library(engine/importing USES analysis NEEDS glib-2.0)
stakes_library(engine/store USES session table model NEEDS sqlite3 glib-2.0)
stakes_library(engine/equipment USES core NEEDS libserialport)
stakes_library(engine/display USES session text equipment NEEDS sdl2 wayland-client x11 glib-2.0 stb libexif)

# The OpenGL loader and the Wayland presentation protocol are generated.
set(generated ${PROJECT_BINARY_DIR}/generated)
find_program(GLAD glad PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)
pkg_get_variable(protocols wayland-protocols pkgdatadir)
set(presentation ${protocols}/stable/presentation-time/presentation-time.xml)
add_custom_command(OUTPUT ${generated}/src/gl.c ${generated}/src/presentation-time.c
    COMMAND ${GLAD} --api gl:core=3.3 --extensions= --reproducible --quiet --out-path ${generated} c
    COMMAND ${WAYLAND_SCANNER} client-header ${presentation} ${generated}/include/presentation-time.h
    COMMAND ${WAYLAND_SCANNER} private-code ${presentation} ${generated}/src/presentation-time.c VERBATIM)
add_library(loaders STATIC ${generated}/src/gl.c ${generated}/src/presentation-time.c)
target_include_directories(loaders SYSTEM PUBLIC ${generated}/include)
target_link_libraries(display PRIVATE loaders)

file(GLOB_RECURSE fitting_sources CONFIGURE_DEPENDS engine/core/*pp engine/model/*pp engine/formula/*pp engine/inference/*pp
    engine/analysis/*pp experiments/*pp)
add_custom_command(OUTPUT ${generated}/fitting_version.cpp DEPENDS ${fitting_sources}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${fitting_sources}" -DVERSION=${PROJECT_VERSION} -DOUT=${generated}/fitting_version.cpp
        -P ${CMAKE_CURRENT_LIST_DIR}/model/fitting_version.cmake VERBATIM)
target_sources(model PRIVATE ${generated}/fitting_version.cpp)
set_source_files_properties(${generated}/fitting_version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
