#include <algorithm>
#include <bit>

#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/io/write.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "request.hpp"

namespace clrecur::python {
namespace {

template <class T>
using Rows = nb::ndarray<T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

Region read_region(const nb::tuple& sides) {
  const auto side = [&](int place) { return nb::cast<std::size_t>(sides[place]); };
  return {side(0), side(1), side(2), side(3)};
}

RecurrencePlot open_plot(const Context& context, const RqaInput& input, const Request& request,
                         nb::handle progress) {
  return computed(progress, [&] { return RecurrencePlot(context, input, request.spec); });
}

nb::object plot_threshold(RecurrencePlot& plot, nb::handle progress) {
  return to_python(computed(progress, [&] { return plot.threshold(); }));
}

nb::tuple plot_picture(RecurrencePlot& plot, const nb::tuple& sides, nb::handle progress, nb::handle pixels,
                       bool distances) {
  const Region region = read_region(sides);
  std::size_t max_pixels = 0;
  assign(max_pixels, pixels, "pixels");
  Picture picture = computed(progress, [&] {
    return distances ? plot.distance_picture(max_pixels, region) : plot.picture(max_pixels, region);
  });
  return nb::make_tuple(to_array(std::move(picture.values)), picture.rows, picture.columns,
                        to_array(std::move(picture.valid_rows)), to_array(std::move(picture.valid_columns)));
}

template <class T>
void fill_rows(RecurrencePlot& plot, const nb::tuple& sides, nb::handle progress, const Rows<T>& rows) {
  const Region region = read_region(sides);
  const auto copy = [&](std::size_t i, std::span<const T> row) {
    std::copy_n(row.begin(), std::min(row.size(), rows.shape(1)),
                rows.data() + (i - region.first_row) * rows.shape(1));
  };
  without_gil(progress, [&] {
    if constexpr (std::is_same_v<T, double>) {
      plot.for_each_distance_row(copy, region);
    } else {
      plot.for_each_row(copy, region);
    }
  });
}

// The matrix in compressed sparse rows.
struct SparseRows {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> columns;

  void append(std::span<const std::uint8_t> bits) {
    for (std::size_t byte = 0; byte < bits.size(); ++byte) {
      for (std::uint8_t rest = bits[byte]; rest != 0;) {
        const int bit = std::countl_zero(rest);
        columns.push_back(static_cast<std::int32_t>(byte * 8) + bit);
        rest ^= 0x80U >> bit;
      }
    }
    starts.push_back(static_cast<std::int64_t>(columns.size()));
  }

  // A plot that is far too large shows so in its first rows, long before it fills the memory.
  [[nodiscard]] bool outgrows(double max_cells, std::size_t all_rows) const {
    const auto cells = static_cast<double>(columns.size());
    const auto rows = static_cast<double>(starts.size() - 1);
    return cells > max_cells || (rows >= 32 && cells / rows * static_cast<double>(all_rows) > 8 * max_cells);
  }
};

nb::object sparse_rows(RecurrencePlot& plot, const nb::tuple& sides, nb::handle progress, double max_cells) {
  struct TooLarge {};
  const Region region = read_region(sides);
  SparseRows rows;
  try {
    without_gil(progress, [&] {
      plot.for_each_row(
          [&](std::size_t /*i*/, std::span<const std::uint8_t> bits) {
            rows.append(bits);
            if (rows.outgrows(max_cells, region.rows)) throw TooLarge();
          },
          region);
    });
  } catch (const TooLarge&) {
    return nb::none();
  }
  return nb::make_tuple(to_array(std::move(rows.columns)), to_array(std::move(rows.starts)));
}

void save_matrix(RecurrencePlot& plot, const nb::tuple& sides, nb::handle progress, const nb::bytes& file,
                 const nb::dict& given) {
  const std::filesystem::path path = to_path(file);
  std::optional<io::MatrixFormat> format;
  std::size_t max_bytes = 0;
  const FromDict take{given};
  take("format", format);
  take("max_bytes", max_bytes);
  const io::MatrixOptions options{format ? *format : io::matrix_format_for(path), read_region(sides),
                                  max_bytes};
  without_gil(progress, [&] { io::write_matrix(plot, path, options); });
}

}  // namespace

void bind_matrices(nb::module_& module) {
  const auto progress = nb::arg().none();
  nb::class_<RecurrencePlot>(module, "Plot")
      .def_static("open", open_plot, nb::arg(), nb::arg(), nb::arg(), progress, nb::keep_alive<0, 2>())
      .def("shape", [](const RecurrencePlot& plot) { return nb::make_tuple(plot.rows(), plot.columns()); })
      .def(
          "cautions",
          [](const RecurrencePlot& plot) { return from_value(schema::caution_list(plot.cautions(), spell)); })
      .def("threshold", plot_threshold, progress)
      .def("picture", plot_picture, nb::arg(), progress, nb::arg(), nb::arg())
      .def("fill_bits", fill_rows<std::uint8_t>, nb::arg(), progress, nb::arg().noconvert())
      .def("fill_distances", fill_rows<double>, nb::arg(), progress, nb::arg().noconvert())
      .def("sparse_rows", sparse_rows, nb::arg(), progress, nb::arg())
      .def("save", save_matrix, nb::arg(), progress, nb::arg(), nb::arg());
}

}  // namespace clrecur::python
