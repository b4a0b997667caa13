#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"

namespace clrecur::placement {

/// The model's file in a cache folder. Machines and sets of drivers that share the folder get a file each.
std::filesystem::path model_path(const std::filesystem::path& folder);

/// Unset if the file is missing, damaged or of a newer version; `log` is told of the last two.
std::optional<Knowledge> read_model(const std::filesystem::path& path, const LogCallback& log);

/// Returns whether the file was written.
bool write_model(const std::filesystem::path& path, const Knowledge& knowledge);

}  // namespace clrecur::placement
