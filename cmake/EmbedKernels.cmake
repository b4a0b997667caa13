# Script: writes OUTPUT, a C++ file that holds every .cl file under the folder INPUT.
# Bytes stand in for string literals, whose length some compilers limit.
file(GLOB_RECURSE names RELATIVE ${INPUT} ${INPUT}/*.cl)
set(arrays "")
set(lookups "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  file(READ ${INPUT}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND arrays "const char ${identifier}[] = {${bytes}};\n")
  string(APPEND lookups "  if (name == \"${name}\") return {${identifier}, sizeof ${identifier}};\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"runtime/source.hpp\"
namespace clrecur::runtime {
namespace {
${arrays}}
std::string_view kernel_file(std::string_view name) {
${lookups}  return {};
}
}
")
