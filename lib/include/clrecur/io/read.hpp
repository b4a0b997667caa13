#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrecur/error.hpp"
#include "clrecur/export.h"
#include "clrecur/message.hpp"
#include "clrecur/series.hpp"

namespace clrecur::io {

/// `automatic` goes by the file's content, then by its extension. `edf` includes BDF, and `wav` AIFF
/// and FLAC. Any of them may be packed with gzip.
enum class FileFormat { automatic, text, npy, wav, edf, mat, raw, npz, wfdb, brainvision };

/// Whether the first row of a text table names the columns.
enum class Header { automatic, yes, no };

/// Whether each channel is a column or a row. `automatic` takes an array's longer side as time, and a text's
/// columns as channels unless it has one row.
enum class Layout { automatic, columns, rows };

/// Whether rows that are absent from evenly spaced times are missing samples, or are left out.
enum class Gaps { keep, close };

/// The type of the values in a raw binary file.
enum class RawType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };

/// For to_name() and from_name() of clrecur/names.hpp. `automatic` is spelled "auto".
CLRECUR_API std::span<const std::string_view> value_names(FileFormat);
CLRECUR_API std::span<const std::string_view> value_names(Header);
CLRECUR_API std::span<const std::string_view> value_names(Layout);
CLRECUR_API std::span<const std::string_view> value_names(Gaps);
CLRECUR_API std::span<const std::string_view> value_names(RawType);

/// What to read, and how. Each field is the command's option of that name, and docs/files.md defines them.
/// A field that concerns another format is ignored.
struct ReadOptions {
  /// Names, numbers from 1 and ranges, separated by commas: "2", "Fz,Cz", "2:13", "2:", "1:9:2". "all" is
  /// every column of numbers but time and index columns. Empty: the only such column; several are an error.
  std::string column;
  /// "from:to", inclusive and from 1, with either end optional; "from:to:step" thins the samples. Or a
  /// range of times, as Timeline::span() takes it.
  std::string samples;
  /// Makes one channel of the chosen columns (by default "all"), read row by row.
  bool flatten = false;
  /// Numbers or words that mark a missing sample, besides an empty cell, NA, NaN and their like, and besides
  /// plain sentinels such as -9999. With "none" among them, no other number is taken for a sentinel.
  std::vector<std::string> missing;
  Gaps gaps = Gaps::keep;

  /// Reads words or labels, which become the codes 0, 1, 2... in order of first appearance.
  bool categorical = false;
  /// Labels that already have a code. Pass the first recording's `categories` when reading the second one of
  /// a cross plot.
  std::vector<std::string> categories;

  /// Replaces the file's own time axis, if it has one.
  std::optional<double> sampling_rate;
  /// What a time column counts, such as "ms", if its name does not tell.
  std::string time_unit;
  FileFormat format = FileFormat::automatic;
  Layout layout = Layout::automatic;

  // Text. What is left empty is detected.
  /// A name that iconv knows, such as "windows-1252" or "utf-16le".
  std::string encoding;
  /// One character, or "comma", "semicolon", "tab", "space" (any run of blanks) or "none".
  std::string delimiter;
  /// "." or ",", also spelled "point" and "comma". The other one may then group thousands.
  std::string decimal;
  Header header = Header::automatic;
  /// Lines to leave out at the start and at the end, whatever they hold.
  std::size_t skip_lines = 0;
  std::size_t skip_footer = 0;

  // MAT and NPZ.
  /// The array; "s.x" is a field of a struct. Empty: the only real array of more than one value.
  std::string variable;

  // Raw binary: interleaved values and nothing else.
  /// Setting it implies FileFormat::raw.
  std::optional<RawType> raw_type;
  std::size_t raw_channels = 1;
  /// Bytes before the first value.
  std::size_t raw_offset = 0;
  bool big_endian = false;
};

/// How a time axis tells dates: by its `epoch`, if it has one; by an `epoch` that is only a time of day; as
/// years such as 1975.5; or as digits such as 19750701 and 197507.
enum class Calendar { epoch, time_of_day, years, digits };
CLRECUR_API std::span<const std::string_view> value_names(Calendar);

/// A column or channel as it stands in a file.
struct FileColumn {
  std::size_t place = 0;  ///< from 0
  std::string name;
  std::string unit;
  /// "signal", "time" (or an index), "events", "text" or "empty".
  std::string_view kind;
};

/// The chosen samples of a file.
struct Recording {
  /// Interleaved as in Series: finite numbers, and NaN for a missing sample.
  std::vector<double> values;
  std::size_t channels = 1;
  /// One for each channel, in valid UTF-8. A channel that the file does not name is "column N".
  std::vector<std::string> names;
  /// One for each channel; empty where the file states none.
  std::vector<std::string> units;

  /// The place of sample 0 in the file, from 0; it follows ReadOptions::samples.
  std::size_t first_sample = 0;
  /// Set for evenly spaced samples: sample i is at `start_time + i / sampling_rate`.
  std::optional<double> sampling_rate;
  double start_time = 0;
  /// The time of each sample, where a time column is not evenly spaced, or its dates only nearly are, as
  /// months are; otherwise empty.
  std::vector<double> times;
  /// A label for the time axis, such as "time (s)" or the time column's name; empty where there is no axis.
  std::string time_name;

  /// The label of each code of a categorical series.
  std::vector<std::string> categories;
  /// What the user should hear about: skipped lines, which column was taken, missing samples. Each is a short
  /// sentence that does not name the file.
  std::vector<std::string> notes;
  /// Those of the notes that bear on a result.
  std::vector<Caution> cautions;

  /// The seconds in a unit of the time axis, where the file tells.
  std::optional<double> seconds_per_unit;
  /// Where the file has dates: the seconds from 1970-01-01 00:00 to the time 0 of the axis.
  std::optional<double> epoch;
  /// The seconds by which the clock of these dates is ahead of UTC, where the file tells.
  std::optional<double> utc_offset;
  /// Timeline of clrecur/io/time.hpp gives the dates.
  Calendar calendar = Calendar::epoch;

  /// The column of each channel, and then those that were left out because they hold no signal.
  std::vector<FileColumn> columns;

  /// Samples in each channel.
  [[nodiscard]] std::size_t length() const { return values.size() / channels; }
  /// A view that the recording must outlive.
  [[nodiscard]] Series series() const { return {values, channels}; }
  /// The time of sample `i`; its place in the file where there is no time axis.
  [[nodiscard]] double time(std::size_t i) const {
    if (!times.empty()) return times[i];
    if (sampling_rate) return start_time + static_cast<double>(i) / *sampling_rate;
    return static_cast<double>(first_sample + i);
  }
};

/// The chosen channels differ in their sampling rate, and so are not one series.
class CLRECUR_API MixedRatesError : public InputError {
 public:
  MixedRatesError(Message message, std::vector<std::string> columns)
      : InputError(std::move(message)),
        columns_(std::make_shared<const std::vector<std::string>>(std::move(columns))) {}

  /// Values of ReadOptions::column that read those channels in their order, each at one rate.
  [[nodiscard]] const std::vector<std::string>& columns() const { return *columns_; }

 private:
  std::shared_ptr<const std::vector<std::string>> columns_;
};

/// Throws OptionError if an option is malformed, whatever the file. Reading calls this first.
CLRECUR_API void validate(const ReadOptions& options);

/// Reads a file, or standard input if `path` is "-". The result holds at least one sample.
/// Throws OptionError, FileError or InputError; the last two name the file.
CLRECUR_API Recording read_recording(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for a file's bytes. `name` stands for the file in errors, and gives its extension. WFDB and
/// BrainVision recordings are several files, and need read_recording().
CLRECUR_API Recording parse_recording(std::string_view bytes, const ReadOptions& options = {},
                                      const std::string& name = "input");

/// All the bytes of a file, or of standard input if `path` is "-", for a caller that parses them more than
/// once. Throws FileError.
CLRECUR_API std::string read_bytes(const std::filesystem::path& path);

/// The columns of a text table.
struct TextColumns {
  /// One for each column, chosen or not. Empty if the table has no header, or the file is not text.
  std::vector<std::string> names;
  /// As ReadOptions::delimiter takes it.
  std::string delimiter;
};

/// Finds the header as parse_recording() does, without parsing the rows.
CLRECUR_API TextColumns parse_columns(std::string_view bytes, const ReadOptions& options = {},
                                      const std::string& name = "input");

/// A list of things, such as files, whose cells stay text.
struct WordTable {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> rows;  ///< each as long as `names`
};

/// Reads a table with a header, which has the names `needed` in any case. It is separated by the comma,
/// semicolon or tab that yields those. Throws FileError or InputError.
CLRECUR_API WordTable read_word_table(const std::filesystem::path& path, std::span<const std::string> needed,
                                      const std::string& encoding = {});

/// The format as which read_recording() takes a file.
CLRECUR_API FileFormat detect_format(const std::filesystem::path& path, const ReadOptions& options = {});

/// The other files that read_recording() opens for a WFDB or BrainVision recording. It throws nothing for a
/// file that cannot be read.
CLRECUR_API std::vector<std::filesystem::path> companion_files(const std::filesystem::path& path);

/// Whether this build has the library that the format needs.
CLRECUR_API bool is_available(FileFormat format);

}  // namespace clrecur::io
