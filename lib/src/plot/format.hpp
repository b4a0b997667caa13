#pragma once

#include <filesystem>

namespace clrecur::plot {

enum class Format { png, svg, pdf };

/// By the extension. Throws OptionError for any other.
Format format_of(const std::filesystem::path& path);

}  // namespace clrecur::plot
