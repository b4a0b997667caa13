#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/export.h"

namespace clrecur {

/// Something of the caller's that a message refers to: an option, or a series of a batch.
struct Mention {
  std::string option;                 ///< the member of the spec, such as "max_dim"
  std::string value;                  ///< a value of the option, or empty
  bool of_joint = false;              ///< whether the option is that of a further series of a joint plot
  std::optional<std::size_t> series;  ///< instead of an option: a place in the batch, from 0

  bool operator==(const Mention&) const = default;
};

/// The text of an error or a caution. Its mentions are kept apart, so that the command can write `--dim auto`
/// where Python writes `dim="auto"`. Copies share the text.
///
///     mention("min_threshold") + " needs " + mention("threshold")
class CLRECUR_API Message {
 public:
  using Spelling = std::function<std::string(const Mention&)>;

  Message() = default;
  Message(std::string text);
  Message(const char* text);
  Message(std::string_view text);
  explicit Message(Mention mention);

  /// Such as "max_dim", "dim auto" or "series 3".
  static std::string plain(const Mention& mention);

  [[nodiscard]] std::string text(const Spelling& spell = plain) const;
  /// The first option that is mentioned, which is the one at fault; or empty.
  [[nodiscard]] std::string_view option() const;

  /// The same about the options of a further series of a joint plot.
  [[nodiscard]] Message of_joint() const;
  /// The same for a caller that has the option `instead` where this mentions `option`.
  [[nodiscard]] Message renamed(std::string_view option, std::string_view instead) const;

  friend Message operator+(const Message& first, const Message& second) { return first.followed_by(second); }
  bool operator==(const Message& other) const;

 private:
  // Nearly every file includes this header, so what is slow to compile stays out of it.
  struct Parts;

  explicit Message(Parts parts);
  [[nodiscard]] Message followed_by(const Message& second) const;
  [[nodiscard]] const Parts& parts() const;

  std::shared_ptr<const Parts> parts_;
};

CLRECUR_API Message mention(std::string_view option, std::string_view value = {});
CLRECUR_API Message mention_series(std::size_t place);

/// A doubt about a result that was computed as asked.
struct Caution {
  std::string kind;  ///< a word that scripts can test for
  Message message;   ///< what is doubtful, and what to do

  bool operator==(const Caution&) const = default;
};

}  // namespace clrecur
