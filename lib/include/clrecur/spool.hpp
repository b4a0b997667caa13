#pragma once

#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/export.h"

namespace clrecur {

/// Entries of bytes that are read back in order. Past `memory` bytes they wait in a nameless file in the
/// folder for temporary files. Every failure throws FileError.
class CLRECUR_API Spool {
 public:
  explicit Spool(std::size_t memory = std::size_t{8} << 20) : memory_(memory) {}

  void add(std::string_view entry);
  void for_each(const std::function<void(std::string_view)>& receive) const;

 private:
  std::size_t memory_;
  std::string newest_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::vector<std::size_t> block_sizes_;
};

}  // namespace clrecur
