#pragma once

#include <string_view>

namespace clrecur::runtime {

/// The embedded text of a file under cl/, such as "common/prelude.cl"; empty if there is none.
std::string_view kernel_file(std::string_view name);

}  // namespace clrecur::runtime
