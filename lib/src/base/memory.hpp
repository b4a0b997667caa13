#pragma once

#include <filesystem>

namespace clrecur::base {

/// free_memory() by the folders proc and sys under `root`.
double free_memory_under(const std::filesystem::path& root);

}  // namespace clrecur::base
