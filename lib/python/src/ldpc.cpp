#include "clrecur/schema/ldpc.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

template <class Value>
using FlatArray = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

nb::object index_array(std::span<const std::uint32_t> indices) {
  return to_array(std::vector<std::int64_t>(indices.begin(), indices.end()));
}

ldpc::Code code_from_rows(std::size_t length, const FlatArray<std::uint32_t>& starts,
                          const FlatArray<std::uint32_t>& bits, const FlatArray<std::uint32_t>& punctured) {
  std::vector<std::vector<std::uint32_t>> checks;
  for (std::size_t check = 0; check + 1 < starts.size(); ++check) {
    if (starts(check) > starts(check + 1) || starts(check + 1) > bits.size()) {
      throw InputError("the matrix's rows are damaged");
    }
    checks.emplace_back(bits.data() + starts(check), bits.data() + starts(check + 1));
  }
  const std::vector<std::uint32_t> unsent(punctured.data(), punctured.data() + punctured.size());
  return computed(nb::none(), [&] { return ldpc::Code(length, checks, unsent); });
}

ldpc::Code regular_code(const nb::dict& options) {
  std::size_t length = 0;
  std::size_t dimension = 0;
  std::size_t seed = 0;
  std::size_t column_weight = 0;
  assign(length, options["length"], "length");
  assign(dimension, options["dimension"], "dimension");
  assign(seed, options["seed"], "seed");
  assign(column_weight, options["column_weight"], "column_weight");
  return computed(nb::none(), [&] { return ldpc::Code::regular(length, dimension, seed, column_weight); });
}

template <auto change>
ldpc::Code changed_code(const ldpc::Code& code, const FlatArray<std::uint32_t>& bits) {
  return (code.*change)({bits.data(), bits.data() + bits.size()});
}

nb::tuple code_rows(const ldpc::Code& code) {
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> bits;
  for (std::size_t check = 0; check < code.checks(); ++check) {
    bits.insert(bits.end(), code.check(check).begin(), code.check(check).end());
    starts.push_back(static_cast<std::uint32_t>(bits.size()));
  }
  return nb::make_tuple(index_array(starts), index_array(bits));
}

nb::object encode_frames(const ldpc::Code& code, const FlatArray<std::uint8_t>& information) {
  return to_array(computed(nb::none(), [&] {
    return code.encode({information.data(), information.size()});
  }));
}

/// The same values with a frame in each sample.
Series as_frames(const Series& flat, std::size_t width) {
  const std::size_t values = flat.length() * flat.channels();
  if (width < 2 || values % width != 0) {
    throw InputError(fmt::format("{} LLRs with frames of {} do not suit the code", values, width));
  }
  if (!flat.device_samples()) return {flat.values(), width};
  DeviceSamples samples = *flat.device_samples();
  samples.length = values / width;
  samples.channels = width;
  return samples;
}

nb::dict decode_frames(const Context& context, const ldpc::Code& code, const Series& flat, std::size_t width,
                       const nb::dict& options, nb::handle progress) {
  const Series llrs = as_frames(flat, width);
  const auto spec = read(schema::decode_options, options, ldpc::DecodeSpec{});
  ldpc::DecodeResult result = computed(progress, [&] { return ldpc::decode(context, code, llrs, spec); });
  ToDict put{call_attributes({}, *result.placement, result.seconds)};
  put("bits", to_array(std::move(result.bits)));
  put("llrs", to_array(std::move(result.llrs)));
  put("iterations", index_array(result.iterations));
  put("converged", to_array(std::move(result.converged)));
  return put.dict;
}

nb::dict simulate_sweep(const Context& context, const ldpc::Code& code, const nb::dict& options,
                        nb::handle on_point, nb::handle progress) {
  auto spec = read(schema::link_options, options, ldpc::SweepSpec{});
  spec.decoding = read(schema::decode_options, options, spec.decoding);
  FromDict{options}("ebn0", spec.ebn0_db);
  FromDict{options}("esn0", spec.esn0_db);
  FromDict{options}("probability", spec.probability);
  const auto report = [&](const ldpc::Point& point) {
    if (on_point.is_none()) return;
    const nb::gil_scoped_acquire acquire;
    on_point(from_record(schema::values_of(schema::point_fields, point, 0)));
  };
  const ldpc::SweepResult result =
      computed(progress, [&] { return ldpc::simulate(context, code, spec, report); });
  return attributes_of(schema::record_of(result, schema::record_of(code), spec));
}

}  // namespace

void bind_ldpc(nb::module_& module) {
  module.attr("decode_options") = describe_table(schema::decode_options, ldpc::DecodeSpec{});
  module.attr("link_options") = describe_table(schema::link_options, ldpc::SweepSpec{});
  nb::class_<ldpc::Code>(module, "LdpcCode")
      .def_static("from_rows", code_from_rows)
      .def_static("regular", regular_code)
      .def_static("read",
                  [](const nb::bytes& path, const nb::dict& options) {
                    const auto sizes = read(schema::table_options, options, ldpc::TableSizes{});
                    return computed(nb::none(),
                                    [&, file = to_path(path)] { return ldpc::Code::read(file, sizes); });
                  })
      .def("with_sent", changed_code<&ldpc::Code::with_sent>)
      .def("puncture", changed_code<&ldpc::Code::puncture>)
      .def("shorten", changed_code<&ldpc::Code::shorten>)
      .def("sent", [](const ldpc::Code& code) { return index_array(code.sent()); })
      .def("describe", [](const ldpc::Code& code) { return from_record(schema::record_of(code)); })
      .def("rows", code_rows)
      .def("punctured", [](const ldpc::Code& code) { return index_array(code.punctured()); })
      .def("information_bits", [](const ldpc::Code& code) { return index_array(code.information_bits()); })
      .def("encode", encode_frames)
      .def("write_alist",
           [](const ldpc::Code& code, const nb::bytes& path) { code.write_alist(to_path(path)); });
  module.def("ldpc_decode", decode_frames, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("ldpc_simulate", simulate_sweep, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
}

}  // namespace clrecur::python
