#pragma once

#include "clrecur/c/embedding.h"
#include "clrecur/c/rqa_spec.h"
#include "clrecur/embedding.hpp"
#include "clrecur/rqa_spec.hpp"

namespace clrecur::capi {

/// Null gives the defaults.
RqaSpec from_c(const clrecur_rqa_spec* spec);
EmbedSpec from_c(const clrecur_embed_spec* spec);

clrecur_rqa_spec to_c(const RqaSpec& spec);

}  // namespace clrecur::capi
