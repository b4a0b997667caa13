#include "capi/specs.hpp"

#include <cmath>
#include <type_traits>

#include "capi/structs.hpp"

namespace clrecur::capi {
namespace {

template <class Visitor>
void for_each_pair(clrecur_rqa_spec& c, RqaSpec& cpp, Visitor visit) {
  visit("dim", c.dim, cpp.dim);
  visit("delay", c.delay, cpp.delay);
  visit("metric", c.metric, cpp.metric);
  visit("threshold", c.threshold, cpp.threshold);
  visit("rate", c.rate, cpp.rate);
  visit("neighbours", c.neighbours, cpp.neighbours);
  visit("min_threshold", c.min_threshold, cpp.min_threshold);
  visit("threshold_unit", c.threshold_unit, cpp.threshold_unit);
  visit("inclusive", c.inclusive, cpp.inclusive);
  visit("match", c.match, cpp.match);
  visit("normalize", c.normalize, cpp.normalize);
  visit("theiler", c.theiler, cpp.theiler);
  visit("theiler_scope", c.theiler_scope, cpp.theiler_scope);
  visit("lmin", c.lmin, cpp.lmin);
  visit("vmin", c.vmin, cpp.vmin);
  visit("border_lines", c.border_lines, cpp.border_lines);
  visit("main_diagonal_in_lmax", c.main_diagonal_in_lmax, cpp.main_diagonal_in_lmax);
  visit("recurrence_times", c.recurrence_times, cpp.recurrence_times);
  visit("recurrence_time", c.recurrence_time, cpp.recurrence_time);
  visit("wmin", c.wmin, cpp.wmin);
  visit("border_gaps", c.border_gaps, cpp.border_gaps);
  visit("trend", c.trend, cpp.trend);
  visit("profile", c.profile, cpp.profile);
  visit("max_lag", c.max_lag, cpp.max_lag);
  visit("network", c.network, cpp.network);
  visit("precision", c.precision, cpp.precision);
  visit("rounding", c.rounding, cpp.rounding);
}

template <class Visitor>
void for_each_pair(clrecur_embed_spec& c, EmbedSpec& cpp, Visitor visit) {
  visit("delay", c.delay, cpp.delay);
  visit("delay_method", c.delay_method, cpp.delay_method);
  visit("max_delay", c.max_delay, cpp.max_delay);
  visit("max_dim", c.max_dim, cpp.max_dim);
  visit("dim_method", c.dim_method, cpp.dim_method);
  visit("all_methods", c.all_methods, cpp.all_methods);
  visit("theiler", c.theiler, cpp.theiler);
  visit("normalize", c.normalize, cpp.normalize);
}

struct OptionToC {
  template <class C, class Cpp>
  void operator()(std::string_view /*name*/, C& c, const Cpp& cpp) const {
    c = static_cast<C>(cpp);
  }
  template <class C>
  void operator()(std::string_view /*name*/, C& c, const std::optional<C>& cpp) const {
    c = or_unset(cpp);
  }
};

struct OptionFromC {
  template <class C, class Cpp>
  void operator()(std::string_view name, C c, Cpp& cpp) const {
    if constexpr (std::is_enum_v<Cpp>) {
      cpp = to_enum<Cpp>(c, name);
    } else {
      cpp = static_cast<Cpp>(c);
    }
  }
  void operator()(std::string_view /*name*/, double c, std::optional<double>& cpp) const {
    cpp = std::isnan(c) ? std::nullopt : std::optional(c);
  }
  void operator()(std::string_view /*name*/, std::size_t c, std::optional<std::size_t>& cpp) const {
    cpp = c == CLRECUR_UNSET ? std::nullopt : std::optional(c);
  }
};

template <class CSpec, class Spec>
CSpec spec_to_c(Spec cpp) {
  CSpec c{};
  for_each_pair(c, cpp, OptionToC{});
  return c;
}

template <class Spec, class CSpec>
Spec spec_from_c(const CSpec* theirs) {
  Spec cpp;
  if (theirs != nullptr) {
    CSpec c = read_struct(theirs, "spec", spec_to_c<CSpec>(cpp));
    for_each_pair(c, cpp, OptionFromC{});
  }
  return cpp;
}

}  // namespace

RqaSpec from_c(const clrecur_rqa_spec* spec) { return spec_from_c<RqaSpec>(spec); }

EmbedSpec from_c(const clrecur_embed_spec* spec) { return spec_from_c<EmbedSpec>(spec); }

clrecur_rqa_spec to_c(const RqaSpec& spec) { return spec_to_c<clrecur_rqa_spec>(spec); }

extern "C" {

CLRECUR_API clrecur_status clrecur_rqa_spec_init(clrecur_rqa_spec* spec, size_t struct_size) {
  return translated([&] { init_struct(spec, struct_size, to_c(RqaSpec{})); });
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

CLRECUR_API clrecur_status clrecur_embed_spec_init(clrecur_embed_spec* spec, size_t struct_size) {
  return translated([&] { init_struct(spec, struct_size, spec_to_c<clrecur_embed_spec>(EmbedSpec{})); });
}

}  // extern "C"
}  // namespace clrecur::capi
