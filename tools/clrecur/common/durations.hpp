#pragma once

#include <map>
#include <string>
#include <string_view>

#include "clrecur/io/time.hpp"
#include "clrecur/schema/option.hpp"
#include "common/console.hpp"
#include "common/values.hpp"

// Options that count samples take durations too, which become counts once a series is read.
namespace clrecur::cli {

/// A value or a list with its durations as counts of these samples.
std::string in_samples(const Argument& argument, const io::Timeline& time);

/// What stands for that until a series is read. Throws OptionError if a duration is malformed.
std::string stand_in(const Argument& argument);

/// The options that were given as durations.
class Durations {
 public:
  /// Returns its stand_in().
  std::string add(const Argument& argument);
  [[nodiscard]] bool empty() const { return texts_.empty(); }

  /// The option's text in_samples(), of which the console hears; empty if it is not among these.
  [[nodiscard]] std::string counted(std::string_view name, const io::Timeline& time, Console& console,
                                    bool is_period = false) const;

  /// Sets those of a table. Of a list, that is its first value.
  template <class Table, class Spec>
  void count(Table table, Spec& spec, const io::Timeline& time, Console& console) const {
    table(spec, [&](auto& member, const schema::Option& option) {
      // A real number of samples is a period.
      const bool is_period = std::is_same_v<std::remove_reference_t<decltype(member)>, std::optional<double>>;
      const std::string text = counted(option.name, time, console, is_period);
      if (!text.empty()) parse({option.name, text.substr(0, text.find_first_of(",:"))}, member);
    });
  }

 private:
  /// By the options as they are written.
  std::map<std::string, std::string> texts_;
};

}  // namespace clrecur::cli
