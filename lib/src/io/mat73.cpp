#include <fmt/core.h>
#include <hdf5.h>

#include <bit>
#include <mutex>

#include "clrecur/error.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

// Version 7.3 of MAT is HDF5. matio takes the class of a variable only as MATLAB itself spells it.
namespace clrecur::io {
namespace {

/// HDF5 is often built without locks.
std::mutex hdf5_mutex;

template <class Status>
Status hdf5_checked(Status status) {
  if (status < 0) throw InputError("truncated or damaged MAT file: HDF5 cannot read it");
  return status;
}

/// Owns an identifier of any kind.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(hdf5_checked(id)) {}
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Keeps HDF5 to one thread, and from printing its errors.
class Hdf5Session {
 public:
  Hdf5Session() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &argument_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Hdf5Session() { H5Eset_auto2(H5E_DEFAULT, printer_, argument_); }

 private:
  std::lock_guard<std::mutex> lock_{hdf5_mutex};
  H5E_auto2_t printer_ = nullptr;
  void* argument_ = nullptr;
};

std::string matlab_class_of(hid_t object) {
  if (H5Aexists(object, "MATLAB_class") <= 0) return {};
  const Hdf5Id attribute(H5Aopen(object, "MATLAB_class", H5P_DEFAULT));
  const Hdf5Id type(H5Aget_type(attribute));
  char text[64]{};
  if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0 || H5Tget_size(type) >= sizeof text ||
      H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) != 1) {
    return {};
  }
  hdf5_checked(H5Aread(attribute, type, text));
  return text;
}

/// Other links can lead to other files.
std::vector<std::string> hard_links_in(hid_t group) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    auto& found = *static_cast<std::vector<std::string>*>(list);
    if (link->type == H5L_TYPE_HARD) found.emplace_back(name);
    return found.size() < most_chunks ? 0 : 1;
  };
  hdf5_checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

/// In MATLAB's order, which is the reverse of HDF5's.
std::vector<std::size_t> matlab_shape_of(hid_t dataset) {
  hsize_t sides[H5S_MAX_RANK];
  const int rank = hdf5_checked(H5Sget_simple_extent_dims(Hdf5Id(H5Dget_space(dataset)), sides, nullptr));
  return {std::make_reverse_iterator(sides + rank), std::make_reverse_iterator(sides)};
}

bool holds_real_array(hid_t dataset, std::string_view matlab_class) {
  const H5T_class_t kind = H5Tget_class(Hdf5Id(H5Dget_type(dataset)));
  const Hdf5Id storage(H5Dget_create_plist(dataset));
  const bool lies_elsewhere = H5Pget_layout(storage) == H5D_VIRTUAL || H5Pget_external_count(storage) != 0;
  consume(matlab_class, "u");
  return (kind == H5T_INTEGER || kind == H5T_FLOAT) && !lies_elsewhere &&
         H5Aexists(dataset, "MATLAB_empty") == 0 &&
         is_one_of(matlab_class, {"double", "single", "logical", "int8", "int16", "int32", "int64"});
}

class Mat73File : public ArrayFile {
 public:
  explicit Mat73File(Input& input)
      : size_(input.size()), file_(H5Fopen(input.path().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)) {
    list(file_, "", 0);
  }

  Array load(const std::string& name) override {
    std::string path = name;
    std::replace(path.begin(), path.end(), '.', '/');
    const Hdf5Id dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    const Hdf5Id stored(H5Dget_type(dataset));
    const bool is_single = H5Tget_class(stored) == H5T_FLOAT && H5Tget_size(stored) == 4;
    Array array{{},
                is_single ? RawType::float32 : RawType::float64,
                std::endian::native == std::endian::big,
                matlab_shape_of(dataset),
                true};
    const std::size_t count = std::min(element_count(array.shape).value_or(SIZE_MAX), SIZE_MAX / 16);
    check_unpacked_size(count * size_of(array.type), size_);
    loaded_.resize(count * size_of(array.type));
    hdf5_checked(H5Dread(dataset, is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL,
                         H5P_DEFAULT, loaded_.data()));
    array.bytes = loaded_;
    return array;
  }

 private:
  void list(hid_t group, const std::string& prefix, int depth) {
    constexpr int deepest = 32;
    for (const std::string& name : hard_links_in(group)) {
      if (++visited_ > most_chunks) return;
      if (contains(name, '.')) continue;
      const Hdf5Id object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
      const std::string matlab_class = matlab_class_of(object);
      const H5I_type_t kind = H5Iget_type(object);
      if (kind == H5I_GROUP && matlab_class == "struct" && depth < deepest) {
        list(object, prefix + name + ".", depth + 1);
      }
      if (kind != H5I_DATASET || !holds_real_array(object, matlab_class)) continue;
      std::vector<std::size_t> shape = matlab_shape_of(object);
      const std::size_t count = element_count(shape).value_or(SIZE_MAX);
      if (count > 0) entries.push_back({prefix + name, std::move(shape), count});
    }
  }

  Hdf5Session session_;
  std::uint64_t size_;
  Hdf5Id file_;
  int visited_ = 0;
  std::string loaded_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_mat73(Input& input) { return std::make_unique<Mat73File>(input); }

}  // namespace clrecur::io
