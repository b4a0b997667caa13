#pragma once

#include <string_view>

namespace clrecur::shards {

/// The first bytes of a shard's file or a checkpoint.
inline constexpr std::string_view signature = "clrecur shards\n";

}  // namespace clrecur::shards
