# Builds the text files of this folder into the program, as stakes::asset().
file(GLOB_RECURSE asset_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} assets/*.toml assets/*.vert assets/*.frag assets/*.css)
set(asset_cases "")
foreach(name ${asset_files})
    file(READ assets/${name} content)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/${name})
    string(APPEND asset_names "\"${name}\", ")
    string(APPEND asset_cases "    if (name == \"${name}\") return R\"asset(${content})asset\";\n")
endforeach()
file(CONFIGURE OUTPUT assets.cpp @ONLY CONTENT [[
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

std::string_view stakes::asset(std::string_view name) {
@asset_cases@    fail("there is no asset {}", name);
}

std::vector<std::string> stakes::assets_in(std::string_view folder) {
    std::vector<std::string> names{@asset_names@};
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(folder); });
    return names;
}
]])
