#pragma once

#include <optional>

#include "view/scene.hpp"

namespace clrecur::cli::view {

/// A quick picture of the whole plot, from a sample of its vectors. Lists of lags and matrices have none.
std::optional<Picture> preview(const Scene& scene);

}  // namespace clrecur::cli::view
