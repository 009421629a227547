# Writes OUTPUT, which defines kernelVersion() as a hash of SOURCES. Comments and layout do not count.
set(code "")
foreach(source IN LISTS SOURCES)
    file(READ "${source}" text)
    string(REGEX REPLACE "(//|# )[^\n]*" "" text "${text}")
    string(REGEX REPLACE "[ \t\r\n]+" "" text "${text}")
    string(APPEND code "${text}")
endforeach()
string(SHA256 hash "${code}")
string(SUBSTRING "${hash}" 0 12 hash)
file(WRITE "${OUTPUT}" "#include \"kernels/api/Variant.h\"

std::string_view refrain::kernels::kernelVersion() {
    return \"${hash}\";
}
")
