#include <fmt/core.h>
#include <matio.h>
#include <zlib.h>

#include <bit>
#include <memory>
#include <mutex>
#include <new>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/containers.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

using MatHandle = std::unique_ptr<mat_t, int (*)(mat_t*)>;
using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// matio reports most damage only to its log, and then returns what it has.
thread_local std::string matio_complaint;

void record_complaint(int level, char* message) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL) && matio_complaint.empty()) matio_complaint = excerpt(message);
}

void require_sound(bool sound) {
  if (sound && matio_complaint.empty()) return;
  throw InputError(fmt::format("damaged or unsupported MAT file{}{}",
                               matio_complaint.empty() ? "" : ": matio says ", matio_complaint));
}

std::optional<RawType> real_type(const matvar_t& variable) {
  if (variable.isComplex != 0) return std::nullopt;
  switch (variable.class_type) {
    case MAT_C_DOUBLE: return RawType::float64;
    case MAT_C_SINGLE: return RawType::float32;
    case MAT_C_INT8: return RawType::int8;
    case MAT_C_UINT8: return RawType::uint8;
    case MAT_C_INT16: return RawType::int16;
    case MAT_C_UINT16: return RawType::uint16;
    case MAT_C_INT32: return RawType::int32;
    case MAT_C_UINT32: return RawType::uint32;
    case MAT_C_INT64: return RawType::int64;
    case MAT_C_UINT64: return RawType::uint64;
    default: return std::nullopt;
  }
}

std::vector<std::size_t> shape_of(const matvar_t& variable) {
  if (variable.dims == nullptr || variable.rank <= 0) return {0};
  return {variable.dims, variable.dims + variable.rank};
}

/// Unpacks a variable to test its checksum, which matio stops short of.
std::uint64_t unpacked_size(Input& input, ByteRange packed) {
  constexpr uInt piece_size = 1U << 16U;
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string piece;
  std::vector<Bytef> unpacked(piece_size);
  std::uint64_t size = 0;
  for (int status = Z_OK; status != Z_STREAM_END; size += piece_size - stream.avail_out) {
    if (stream.avail_in == 0) {
      piece = input.read(packed.offset, std::min<std::uint64_t>(packed.size, piece_size));
      packed = {packed.offset + piece.size(), packed.size - piece.size()};
      stream.next_in = reinterpret_cast<Bytef*>(piece.data());
      stream.avail_in = static_cast<uInt>(piece.size());
    }
    stream.next_out = unpacked.data();
    stream.avail_out = piece_size;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError("damaged MAT file: a compressed variable is corrupt");
  }
  return size;
}

/// No sound variable of this file holds more values.
std::uint64_t most_mat_values(Input& input, const MatLayout& layout) {
  std::uint64_t most = input.size();
  for (const ByteRange& stream : layout.compressed) most = std::max(most, unpacked_size(input, stream));
  return most;
}

/// matio's log function is global.
std::mutex matio_mutex;

class MatFile : public ArrayFile {
 public:
  MatFile(Input& input, const MatLayout& layout) : most_values_(most_mat_values(input, layout)) {
    matio_complaint.clear();
    Mat_LogInitFunc("clrecur", record_complaint);
    file_.reset(Mat_Open(input.path().c_str(), MAT_ACC_RDONLY));
    require_sound(file_ != nullptr);
    while (const MatVariable variable{Mat_VarReadNextInfo(file_.get()), Mat_VarFree}) {
      if (variable->name != nullptr) list(*variable, variable->name);
    }
    // Objects such as tables draw complaints too, and must not keep the arrays beside them from being read.
    if (entries.empty()) require_sound(true);
  }

  Array load(const std::string& path) override {
    std::string_view name = path;
    matio_complaint.clear();
    const auto take_part = [&] {
      std::string part(name.substr(0, name.find('.')));
      name.remove_prefix(std::min(name.size(), part.size() + 1));
      return part;
    };
    loaded_.reset(Mat_VarRead(file_.get(), take_part().c_str()));
    matvar_t* variable = loaded_.get();
    while (variable != nullptr && !name.empty()) {
      variable = Mat_VarGetStructFieldByName(variable, take_part().c_str(), 0);
    }
    require_sound(variable != nullptr && variable->data != nullptr && real_type(*variable));
    Array array{{static_cast<const char*>(variable->data), variable->nbytes},
                *real_type(*variable),
                std::endian::native == std::endian::big,
                shape_of(*variable),
                true};
    require_sound(element_count(array.shape) == array.bytes.size() / size_of(array.type));
    return array;
  }

 private:
  void list(matvar_t& variable, const std::string& name) {
    std::vector<std::size_t> shape = shape_of(variable);
    const auto count = element_count(shape);
    if (variable.class_type != MAT_C_SPARSE && (!count || *count > most_values_)) {
      throw InputError(fmt::format("damaged MAT file: {} is larger than the file can hold", excerpt(name)));
    }
    if (real_type(variable) && *count > 0) entries.push_back({name, std::move(shape), *count});
    if (variable.class_type != MAT_C_STRUCT || *count != 1 || variable.data == nullptr) return;
    char* const* fields = Mat_VarGetStructFieldnames(&variable);
    for (unsigned k = 0; fields != nullptr && k < Mat_VarGetNumberOfFields(&variable); ++k) {
      matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, k, 0);
      if (field != nullptr && fields[k] != nullptr) list(*field, name + "." + fields[k]);
    }
  }

  std::lock_guard<std::mutex> lock_{matio_mutex};
  std::uint64_t most_values_;
  MatHandle file_{nullptr, Mat_Close};
  MatVariable loaded_{nullptr, Mat_VarFree};
};

}  // namespace

std::unique_ptr<ArrayFile> open_mat(Input& input, const MatLayout& layout) {
  return std::make_unique<MatFile>(input, layout);
}

}  // namespace clrecur::io
