#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "clrecur/io/read.hpp"
#include "io/array_file.hpp"
#include "io/channel_file.hpp"
#include "io/containers.hpp"
#include "io/input.hpp"
#include "io/strings.hpp"

// A reader for each format. Their errors do not name the file: the caller adds that. An input must outlive
// what is opened from it.
namespace clrecur::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Recording read_text(std::string_view bytes, const ReadOptions& options);
TextColumns read_text_columns(std::string_view bytes, const ReadOptions& options);
Recording read_npy(Input& input, const ReadOptions& options);
Recording read_raw(Input& input, RawType type, const ReadOptions& options);

/// The array of an NPY file, whose bytes it views. The second does not check that its values are all there.
Array parse_npy(std::string_view bytes);
Array parse_npy_header(std::string_view bytes);

/// By a file's first bytes.
bool is_edf(std::string_view head);
bool is_brainvision(std::string_view head);

/// The header that lies beside a file of samples and names it; otherwise null.
std::unique_ptr<Input> find_wfdb_header(const Input& input);
std::unique_ptr<Input> find_brainvision_header(const Input& input);

ChannelFile open_edf(Input& input);
/// These two take the header or a file of samples.
ChannelFile open_wfdb(Input& input);
ChannelFile open_brainvision(Input& input);

// These exist only in a build with their library.
ChannelFile open_wav(Input& input, ByteRange range);
std::unique_ptr<ArrayFile> open_mat(Input& input, const MatLayout& layout);
std::unique_ptr<ArrayFile> open_mat73(Input& input);
std::unique_ptr<ArrayFile> open_npz(Input& input);

/// Unpacks the input, and tells its format.
FileFormat choose_format(Input& input, const ReadOptions& options);

// Without the library that it needs, each of these throws an error that names it.
ChannelFile open_sound(Input& input);
/// Unset or null for a format of another kind.
std::optional<ChannelFile> open_channels(Input& input, FileFormat format, Gaps gaps);
std::unique_ptr<ArrayFile> open_arrays(Input& input, FileFormat format);
Recording read_as(Input& input, FileFormat format, const ReadOptions& options);

/// Calls `read` with samples that are counted, and interprets the time axis. A range of times is cut from all
/// the samples, since only the whole axis tells where it lies.
Recording read_with_times(const ReadOptions& options,
                          const std::function<Recording(const ReadOptions&)>& read);

/// Returns `read(input)`, and puts the file's name before the message of an InputError.
template <class Read>
auto read_naming(Input input, Read read) {
  try {
    return read(input);
  } catch (const MixedRatesError& error) {
    throw MixedRatesError(printable(input.name()) + ": " + error.message(), error.columns());
  } catch (const InputError& error) {
    throw InputError(printable(input.name()) + ": " + error.message());
  }
}

}  // namespace clrecur::io
