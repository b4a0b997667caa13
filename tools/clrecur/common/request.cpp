#include "common/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "clrecur/error.hpp"
#include "recurrence/spec_fields.hpp"

namespace clrecur::cli {
namespace {

constexpr double max_combinations = 100'000;

bool is_neighbourhood(std::string_view field) {
  return field == "threshold" || field == "rate" || field == "neighbours" || field == "match";
}

void set_joint_field(RqaSpec& spec, std::string_view field, const std::string& text) {
  const std::string option = fmt::format("--joint-{}", field);
  recurrence::for_each_field(spec, [&](std::string_view name, auto& member) {
    if constexpr (!std::is_same_v<decltype(member), bool&>) {
      if (name == field) parse({option, text}, member);
    }
  });
}

/// Validates the spec with each value of a list, and returns the factor that the list adds to the work.
template <class Number, class Member>
double check_list(RqaSpec spec, Member RqaSpec::*member, const std::vector<Number>& list) {
  for (const Number value : list) {
    spec.*member = value;
    validate(spec);
  }
  return static_cast<double>(std::max<std::size_t>(list.size(), 1));
}

void check_sweep(const RqaSpec& spec, const Sweep& sweep) {
  const double combinations =
      check_list(spec, &RqaSpec::dim, sweep.dim) * check_list(spec, &RqaSpec::delay, sweep.delay) *
      check_list(spec, &RqaSpec::threshold, sweep.threshold) * check_list(spec, &RqaSpec::rate, sweep.rate) *
      check_list(spec, &RqaSpec::lmin, sweep.lmin) * check_list(spec, &RqaSpec::vmin, sweep.vmin);
  if (combinations > max_combinations) {
    throw OptionError(fmt::format("the lists make {:.0f} combinations, and the limit is {:.0f}", combinations,
                                  max_combinations));
  }
}

void check_search(const Request& request, const OptionSet& options) {
  options.require("delay-method", request.auto_delay, "--delay auto");
  options.require("max-delay", request.auto_delay, "--delay auto");
  options.require("dim-method", request.auto_dim, "--dim auto");
  options.require("max-dim", request.auto_dim, "--dim auto");
  if (!request.auto_dim && !request.auto_delay) return;
  validate(request.search);
  if (request.spec.match == Match::category) {
    throw OptionError("--dim auto and --delay auto need numbers, and --match category has labels");
  }
  if (request.auto_dim && !request.sweep.delay.empty()) throw OptionError("--dim auto needs one --delay");
}

bool has_own_neighbourhood(const Request& request) {
  return std::ranges::any_of(request.joint_values, [](const auto& field) {
    return is_neighbourhood(field.first) && !field.second.empty();
  });
}

void check_joint(const Request& request, const OptionSet& options) {
  const std::size_t count = request.joint_count();
  if (count > 0 && request.is_cross()) throw OptionError("--cross and --joint exclude each other");
  const auto check_entries = [&](const std::string& name, const std::vector<std::string>& list) {
    options.require(name, count > 0, "--joint or --joint-column");
    options.require(name, list.size() == 1 || list.size() == count,
                    fmt::format("to be given once, or once for each of the {} joint series", count));
  };
  check_entries("joint", request.joint_files);
  check_entries("joint-column", request.joint_columns);
  for (const auto& [name, list] : request.joint_values) check_entries("joint-" + name, list);

  for (std::size_t k = 0; k < count; ++k) {
    const std::optional<RqaSpec> own = request.joint_spec(k, request.spec);
    if (!own) return;
    try {
      if (!request.auto_dim) validate(*own);
    } catch (const OptionError& error) {
      throw OptionError(fmt::format("in the --joint options, {}", error.what()));
    }
  }
  // A series with options of its own does not follow a list, so it would silently keep the first value.
  for (const std::string& name : request.listed) {
    const auto values = request.joint_values.find(name);
    if (count == 0 || values == request.joint_values.end()) continue;
    options.require(
        name, is_neighbourhood(name) ? has_own_neighbourhood(request) : !values->second.empty(),
        fmt::format("one value or --joint-{}, since the joint series has options of its own", name));
  }
}

}  // namespace

std::string joint_entry(const std::vector<std::string>& list, std::size_t k) {
  return list.empty() ? "" : list[std::min(k, list.size() - 1)];
}

std::optional<RqaSpec> Request::joint_spec(std::size_t k, const RqaSpec& first) const {
  if (std::ranges::all_of(joint_values, [](const auto& field) { return field.second.empty(); })) {
    return std::nullopt;
  }
  RqaSpec own = first;
  if (has_own_neighbourhood(*this)) {
    own.threshold = own.rate = own.min_threshold = std::nullopt;
    own.neighbours.reset();
    own.match = Match::distance;
    if (joint_values.at("threshold").empty()) own.threshold_unit = ThresholdUnit::absolute;
  }
  for (const auto& [name, list] : joint_values) {
    if (!list.empty()) set_joint_field(own, name, joint_entry(list, k));
  }
  return own;
}

std::vector<std::string> Request::inputs(std::vector<std::string> files) const {
  files.insert(files.end(), joint_files.begin(), joint_files.end());
  if (!cross_file.empty()) files.push_back(cross_file);
  return files;
}

void check(const Request& request, const OptionSet& options) {
  io::validate(request.read);
  options.forbid_together("threshold", "rate");
  options.forbid_together("threshold", "neighbours");
  options.forbid_together("rate", "neighbours");
  options.require("cross-samples", request.is_cross(), "--cross or --cross-column");

  RqaSpec spec = request.spec;
  // Order patterns need two values, which the search is yet to provide.
  if (request.auto_dim) spec.dim = 2;
  options.check_with_option_names([&] {
    validate(spec);
    check_sweep(spec, request.sweep);
    check_search(request, options);
  });
  check_joint(request, options);
}

}  // namespace clrecur::cli
