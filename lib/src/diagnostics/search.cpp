#include "diagnostics/search.hpp"

#include <algorithm>

#include "clrecur/error.hpp"
#include "recurrence/device/tuning_file.hpp"

namespace clrecur::diagnostics {
namespace {

using recurrence::Knob;
using recurrence::Tuning;

// A smaller gain is as likely to be noise.
constexpr double gain_to_keep = 0.97;

// Whether the device would run other kernels for `variant` than for `best`.
bool makes_a_difference(const Tuning& variant, const Tuning& best, const DeviceInfo& device) {
  if (variant == best || (variant.input == InputPath::image && !device.images)) return false;
  if (variant.cull_block != best.cull_block) return variant.input == InputPath::buffer;
  if (variant.tile != best.tile) return variant.input == InputPath::local;
  return variant.compilation == best.compilation || variant.compilation == recurrence::Compilation::plain ||
         *compiler_options(variant.compilation, device) != '\0';
}

class Search {
 public:
  Search(const Tuning& start, const DeviceInfo& device, const Examiner& examiner,
         const std::function<bool(const TuneVariant&)>& go_on)
      : best(start), tried_{start}, device_(device), examiner_(examiner), go_on_(go_on) {}

  // Returns whether it gained.
  bool turn(const Knob& knob) {
    const auto count = static_cast<std::ptrdiff_t>(knob.values.size());
    const auto own = std::find(knob.values.begin(), knob.values.end(), knob.get(best)) - knob.values.begin();
    bool gained = false;
    for (const std::ptrdiff_t direction : {1, -1}) {
      for (std::ptrdiff_t place = own + direction; place >= 0 && place < count; place += direction) {
        const bool kept = attempt(knob, knob.values[static_cast<std::size_t>(place)]);
        gained = gained || kept;
        // Words have no order, so each gets its try.
        if (!kept && knob.words.empty()) break;
      }
      if (gained && knob.words.empty()) break;
    }
    return gained;
  }

  Tuning best;

 private:
  bool attempt(const Knob& knob, std::size_t value) {
    Tuning variant = best;
    knob.set(variant, value);
    variant = fitted(variant, device_);
    if (stopped_ || !makes_a_difference(variant, best, device_)) return false;
    if (std::find(tried_.begin(), tried_.end(), variant) != tried_.end()) return false;
    tried_.push_back(variant);

    TuneVariant report{{std::string(knob.name), knob.text(variant)}};
    const LineKinds kinds = knob.of_clusters ? LineKinds::verticals : LineKinds::diagonals;
    try {
      bool right = examiner_.is_right(variant, kinds);
      if (right) report.relative_time = examiner_.relative_time(variant, best, kinds);
      report.kept = right && *report.relative_time < gain_to_keep;
      // A walk's shape serves the verticals of short series too.
      if (report.kept) right = examiner_.is_right(variant, LineKinds::both);
      if (!right) report = {report.change, std::nullopt, "its answer is wrong"};
    } catch (const DeviceError& error) {
      const std::string_view message = error.what();
      report = {report.change, std::nullopt, std::string(message.substr(0, message.find('\n')))};
    }
    if (report.kept) best = variant;
    stopped_ = !go_on_(report);
    return report.kept;
  }

  std::vector<Tuning> tried_;
  const DeviceInfo& device_;
  const Examiner& examiner_;
  const std::function<bool(const TuneVariant&)>& go_on_;
  bool stopped_ = false;
};

}  // namespace

Tuning search_tuning(Tuning best, const DeviceInfo& device, const Examiner& examiner,
                     const std::function<bool(const TuneVariant&)>& go_on) {
  Search search(best, device, examiner, go_on);
  // The two families of kernels do not affect each other, so only one that has gained is searched again.
  bool unsettled[2] = {true, true};
  while (unsettled[0] || unsettled[1]) {
    bool gained[2] = {false, false};
    for (const Knob& knob : recurrence::tuning_knobs()) {
      const int family = knob.of_clusters ? 1 : 0;
      if (unsettled[family] && search.turn(knob)) gained[family] = true;
    }
    std::copy_n(gained, 2, unsettled);
  }
  return search.best;
}

}  // namespace clrecur::diagnostics
