#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// What differs between operating systems. system.cpp is the library's one file with such calls.
namespace clrecur::base {

std::uint64_t process_id();

/// Unset if the variable is missing or empty.
std::optional<std::string> environment(const char* name);

/// Where this user's programs keep caches; empty if there is no such place.
std::filesystem::path user_cache_folder();

}  // namespace clrecur::base
