#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clrecur/io/read.hpp"
#include "common/console.hpp"
#include "common/options.hpp"
#include "common/record.hpp"

namespace clrecur::cli {

void add_reading_options(OptionSet& options, io::ReadOptions& read);

/// A series, with the file that it came from.
struct Source {
  std::string file;
  io::Recording recording;

  /// The names of its channels, separated by commas.
  [[nodiscard]] std::string column() const;
  /// "file" and "column".
  [[nodiscard]] Record record() const { return {{"file", file}, {"column", column()}}; }
  /// The file as a message names it.
  [[nodiscard]] std::string file_label() const;
  /// Such as "eeg.edf, Fz".
  [[nodiscard]] std::string label() const;

  /// Puts the reader's cautions, each with the file's name, before those of a result.
  void add_cautions_to(std::vector<Caution>& cautions) const;
  /// Passes the reader's notes and cautions on.
  void tell(Console& console) const;
};

/// Whether a file can be read only once, as standard input.
bool is_stream(const std::string& file);

/// Reads files and passes the notes on them to the console. A pipe can be read several times.
class Reader {
 public:
  explicit Reader(Console& console) : console_(console) {}

  Source read(const std::string& file, const io::ReadOptions& options, bool tells_notes = true);

 private:
  Console& console_;
  /// The bytes of standard input, and of the last other pipe.
  std::map<std::string, std::string> pipes_;
};

/// Runs `work`, and puts the source's name before the message of an InputError.
void naming(const Source& source, const std::function<void()>& work);

/// A series for each channel, which ends at its last sample that is not missing.
std::vector<Source> split_channels(const Source& source);

}  // namespace clrecur::cli
