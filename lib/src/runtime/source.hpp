#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace clrecur::runtime {

/// The embedded text of a file under cl/, such as "common/prelude.cl"; empty if there is none.
std::string_view kernel_file(std::string_view name);

/// The recipe of an OpenCL program: baked-in parameters, then cl/common/prelude.cl, then what was added.
class Source {
 public:
  /// `name` stands in errors and in the names of dumped files.
  explicit Source(std::string name);

  /// `tokens` is code written by the library, never text of a user's.
  Source& define(std::string_view macro, std::string_view tokens);

  template <std::integral Number>
  Source& define(std::string_view macro, Number value) {
    return define(macro, std::to_string(value));
  }

  /// Appends a file under cl/, such as "recurrence/walk.cl".
  Source& add(std::string_view file);

  /// Appends code that the library has generated. It never holds text of a user's.
  Source& add_code(std::string code);

  /// Further options for the compiler, which are the library's too.
  Source& compile_with(std::string options);

  [[nodiscard]] const std::string& options() const { return options_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Short, and equal only for equal texts and options.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string text() const;

 private:
  struct Piece {
    std::string name_or_code;
    bool is_file = true;
  };

  std::string name_;
  std::string options_;
  std::string definitions_;
  std::vector<Piece> pieces_;
};

}  // namespace clrecur::runtime
