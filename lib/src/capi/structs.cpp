#include "capi/structs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "clrecur/error.hpp"

namespace clrecur::capi {
namespace {

constexpr std::size_t tag_size = sizeof(std::size_t);

// Far above any struct's size: a larger tag was never set.
constexpr std::size_t max_struct_size = 4096;

std::size_t struct_size_of(const void* theirs, std::string_view name) {
  const std::size_t size = required(static_cast<const std::size_t*>(theirs), name);
  check_struct_size(size, name);
  return size;
}

void copy_members(void* to, const void* from, std::size_t size) {
  std::memcpy(static_cast<char*>(to) + tag_size, static_cast<const char*>(from) + tag_size, size - tag_size);
}

}  // namespace

void check_struct_size(std::size_t struct_size, std::string_view name) {
  if (struct_size <= tag_size || struct_size > max_struct_size || struct_size % alignof(std::size_t) != 0) {
    throw OptionError(fmt::format("{} has struct_size {}: set it to the struct's sizeof", name, struct_size));
  }
}

void read_members(const void* theirs, void* ours, std::size_t size, std::string_view name) {
  const std::size_t their_size = struct_size_of(theirs, name);
  const std::size_t shared = std::min(size, their_size);
  const auto* bytes = static_cast<const char*>(theirs);
  if (std::any_of(bytes + shared, bytes + their_size, [](char byte) { return byte != 0; })) {
    throw OptionError(fmt::format("{} sets a member that clrecur {} does not know", name, clrecur_version()));
  }
  copy_members(ours, theirs, shared);
}

void write_members(void* theirs, const void* ours, std::size_t size, std::string_view name) {
  const std::size_t their_size = struct_size_of(theirs, name);
  const std::size_t shared = std::min(size, their_size);
  copy_members(theirs, ours, shared);
  std::memset(static_cast<char*>(theirs) + shared, 0, their_size - shared);
}

void check_enum_value(std::int32_t value, std::size_t count, const Message& name) {
  if (value < 0 || static_cast<std::size_t>(value) >= count) {
    throw OptionError(name + fmt::format(" is {}, but its values are 0 to {}", value, count - 1));
  }
}

}  // namespace clrecur::capi
