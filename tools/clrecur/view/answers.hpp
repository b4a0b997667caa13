#pragma once

#include <string>

#include "view/scene.hpp"

namespace clrecur::cli::view {

/// A line of JSON, and then any bytes that it announces. A failure is `{"error": MESSAGE}`.
std::string answer(Scenes& scenes, const std::string& name, const Query& query);

}  // namespace clrecur::cli::view
