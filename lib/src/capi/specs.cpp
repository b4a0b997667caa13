#include "capi/specs.hpp"

#include "clrecur/schema/rqa.hpp"

namespace clrecur::capi {

static_assert(CLRECUR_AUTO == auto_value);

RqaSpec from_c(const clrecur_rqa_spec* spec) {
  const clrecur_rqa_spec given = read_spec<RqaSpec>(schema::rqa_options, spec);
  auto own = converted<RqaSpec>(schema::rqa_options, given);
  own.lags = given.lags != nullptr ? std::optional<std::string>(given.lags) : std::nullopt;
  return own;
}

clrecur_rqa_spec to_c(const RqaSpec& spec) {
  auto theirs = converted<clrecur_rqa_spec>(schema::rqa_options, spec);
  if (spec.lags) theirs.lags = spec.lags->c_str();
  return theirs;
}

std::optional<Windows> windows_from_c(std::size_t width, std::size_t step) {
  if (width == 0 && step == 0) return std::nullopt;
  return Windows{width, step == 0 ? std::nullopt : std::optional(step)};
}

extern "C" {

CLRECUR_API clrecur_status clrecur_rqa_spec_init(clrecur_rqa_spec* spec, size_t struct_size) {
  return init_spec(schema::rqa_options, spec, struct_size, RqaSpec{});
}

CLRECUR_API clrecur_status clrecur_rqa_spec_init_convention(clrecur_rqa_spec* spec, size_t struct_size,
                                                            int32_t convention, int32_t cross) {
  return translated([&] {
    init_struct(spec, struct_size,
                to_c(convention_spec(to_enum<Convention>(convention, "convention"), cross != 0)));
  });
}

CLRECUR_API clrecur_status clrecur_rqa_spec_validate(const clrecur_rqa_spec* spec) {
  return translated([&] { validate(from_c(spec)); });
}

}  // extern "C"
}  // namespace clrecur::capi
