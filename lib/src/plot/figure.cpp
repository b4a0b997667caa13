#include "clrecur/plot/figure.hpp"

#include <fmt/core.h>

#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "plot/canvas.hpp"

namespace clrecur::plot {
namespace {

template <class Number>
void require_between(const Message& option, Number value, Number least, Number most) {
  if (value >= least && value <= most) return;
  throw OptionError(option + fmt::format(" must be from {} to {}, not {}", least, most, value));
}

void require_place_for(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder = path.parent_path();
  if (!folder.empty() && !std::filesystem::is_directory(folder, ignored)) {
    throw FileError(
        fmt::format("cannot write {}: there is no folder {}", base::utf8(path), base::utf8(folder)));
  }
  if (std::filesystem::is_directory(path, ignored)) {
    throw FileError(fmt::format("cannot write {}: it is a folder", base::utf8(path)));
  }
}

}  // namespace

Format format_of(const std::filesystem::path& path) {
  const std::string extension = base::lower_case(base::utf8(path.extension()));
  if (extension == ".png") return Format::png;
  if (extension == ".svg") return Format::svg;
  if (extension == ".pdf") return Format::pdf;
  throw OptionError(
      fmt::format("a figure's name must end in .png, .svg or .pdf, unlike '{}'", base::utf8(path)));
}

bool available() {
#ifdef CLRECUR_WITH_CAIRO
  return true;
#else
  return false;
#endif
}

void validate(const Figure& figure) {
  if (!available()) {
    throw OptionError(
        "this clrecur was built without figures: install cairo (libcairo2-dev) and configure with "
        "-DCLRECUR_WITH_CAIRO=ON");
  }
  format_of(figure.path);
  if (figure.width) require_between<std::size_t>("a figure's width in pixels", *figure.width, 300, 10'000);
  if (figure.height) require_between<std::size_t>("a figure's height in pixels", *figure.height, 300, 10'000);
  if (figure.dpi) require_between(mention("dpi"), *figure.dpi, 30.0, 2400.0);
  require_between(mention("font_size"), figure.font_size, 4.0, 24.0);
  require_place_for(figure.path);
}

}  // namespace clrecur::plot
