# Script: writes OUTPUT, a C++ file that holds every file under the folder INPUT. It defines FUNCTION of HEADER,
# which gives a file's bytes for its name.
# Bytes stand in for string literals, whose length some compilers limit.
file(GLOB_RECURSE names RELATIVE ${INPUT} ${INPUT}/*.*)
set(arrays "")
set(lookups "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  file(READ ${INPUT}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND arrays "const char ${identifier}[] = {${bytes}};\n")
  string(APPEND lookups "  if (name == \"${name}\") return {${identifier}, sizeof ${identifier}};\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
namespace {
${arrays}}
std::string_view ${FUNCTION}(std::string_view name) {
${lookups}  return {};
}
")
