# Run as a script: writes OUT, which names the VERSION and the source FILES that fits are made by.
foreach(file ${FILES})
    file(SHA256 ${file} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})
string(SUBSTRING ${digest} 0 8 digest)
file(WRITE ${OUT} "#include <string_view>\nnamespace stakes {\nstd::string_view fitting_version() { return \"${VERSION}+${digest}\"; }\n}\n")
