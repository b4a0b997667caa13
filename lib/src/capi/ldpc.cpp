#include "clrecur/c/ldpc.h"

#include <fmt/core.h>

#include <algorithm>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "clrecur/schema/ldpc.hpp"

struct clrecur_ldpc_code {
  clrecur::ldpc::Code code;
};

struct clrecur_ldpc_decoded {
  clrecur::ldpc::DecodeResult result;
};

struct clrecur_ldpc_sweep {
  clrecur::ldpc::SweepResult result;
};

namespace clrecur::capi {
namespace {

const ldpc::Code& ldpc_code_of(const clrecur_ldpc_code* code) { return required(code, "code").code; }

ldpc::DecodeSpec ldpc_decoding_from(const clrecur_ldpc_decode_spec* given) {
  return converted<ldpc::DecodeSpec>(schema::decode_options,
                                     read_spec<ldpc::DecodeSpec>(schema::decode_options, given));
}

clrecur_ldpc_point ldpc_point_to_c(const ldpc::Point& point) {
  auto shown = converted<clrecur_ldpc_point>(schema::point_fields, point);
  shown.struct_size = sizeof shown;
  return shown;
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_ldpc_code_create(size_t length, size_t checks, const uint32_t* starts,
                                                    const uint32_t* bits, const uint32_t* punctured,
                                                    size_t punctured_count, clrecur_ldpc_code** code) {
  return create(code, [&] {
    required(starts, "starts");
    required(bits, "bits");
    std::vector<std::vector<std::uint32_t>> lists;
    for (std::size_t check = 0; check < checks; ++check) {
      if (starts[check + 1] < starts[check])
        throw InputError(fmt::format("starts falls after check {}", check));
      lists.emplace_back(bits + starts[check], bits + starts[check + 1]);
    }
    return ldpc::Code(length, lists, copy_of(punctured, punctured_count, "punctured"));
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_read(const char* path, clrecur_ldpc_code** code) {
  return create(code, [&] { return ldpc::Code::read(*utf8_path(&required(path, "path"))); });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_read_table(const char* path, size_t length, size_t dimension,
                                                        size_t lifting, clrecur_ldpc_code** code) {
  const auto unless_0 = [](std::size_t size) { return size != 0 ? std::optional(size) : std::nullopt; };
  return create(code, [&] {
    return ldpc::Code::read(*utf8_path(&required(path, "path")),
                            {unless_0(length), unless_0(dimension), unless_0(lifting)});
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_with_sent(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                       size_t count, clrecur_ldpc_code** changed) {
  return create(changed, [&] { return ldpc_code_of(code).with_sent(copy_of(bits, count, "bits")); });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_puncture(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                      size_t count, clrecur_ldpc_code** changed) {
  return create(changed, [&] { return ldpc_code_of(code).puncture(copy_of(bits, count, "bits")); });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_shorten(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                     size_t count, clrecur_ldpc_code** changed) {
  return create(changed, [&] { return ldpc_code_of(code).shorten(copy_of(bits, count, "bits")); });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_regular(size_t length, size_t dimension, uint64_t seed,
                                                     size_t column_weight, clrecur_ldpc_code** code) {
  return create(code, [&] { return ldpc::Code::regular(length, dimension, seed, column_weight); });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_get(const clrecur_ldpc_code* code,
                                                 clrecur_ldpc_code_info* info) {
  return translated([&] {
    const ldpc::Code& own = ldpc_code_of(code);
    write_struct(info,
                 {.length = own.length(),
                  .dimension = own.dimension(),
                  .checks = own.checks(),
                  .rate = own.rate(),
                  .information_bits = own.information_bits().data(),
                  .punctured = own.punctured().data(),
                  .punctured_count = own.punctured().size(),
                  .sent = own.sent().data(),
                  .sent_count = own.sent().size()},
                 "info");
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_check(const clrecur_ldpc_code* code, size_t index,
                                                   const uint32_t** bits, size_t* count) {
  return translated([&] {
    check_index(index, ldpc_code_of(code).checks(), "checks");
    required(bits, "bits") = code->code.check(index).data();
    required(count, "count") = code->code.check(index).size();
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_code_write_alist(const clrecur_ldpc_code* code, const char* path) {
  return translated([&] { ldpc_code_of(code).write_alist(*utf8_path(&required(path, "path"))); });
}

CLRECUR_API void clrecur_ldpc_code_destroy(clrecur_ldpc_code* code) { delete code; }

CLRECUR_API clrecur_status clrecur_ldpc_encode(const clrecur_ldpc_code* code, const uint8_t* information,
                                               size_t frames, uint8_t* codewords) {
  return translated([&] {
    const ldpc::Code& own = ldpc_code_of(code);
    if (frames > SIZE_MAX / own.length()) throw OptionError("frames is too large");
    const std::span target = array_of(codewords, frames * own.length(), "codewords");
    const auto words = own.encode(array_of(information, frames * own.dimension(), "information"));
    std::copy(words.begin(), words.end(), target.begin());
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_decode_spec_init(clrecur_ldpc_decode_spec* spec, size_t struct_size) {
  return init_spec(schema::decode_options, spec, struct_size, ldpc::DecodeSpec{});
}

CLRECUR_API clrecur_status clrecur_ldpc_decode(const clrecur_context* context, const clrecur_ldpc_code* code,
                                               const clrecur_series* llrs,
                                               const clrecur_ldpc_decode_spec* spec,
                                               clrecur_ldpc_decoded** decoded) {
  return create(decoded, [&] {
    return ldpc::decode(from_c(context), ldpc_code_of(code), from_c(llrs), ldpc_decoding_from(spec));
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_decoded_get(const clrecur_ldpc_decoded* decoded,
                                                    clrecur_ldpc_decode_result* result) {
  return translated([&] {
    const ldpc::DecodeResult& own = required(decoded, "decoded").result;
    write_struct(result,
                 {.frames = own.iterations.size(),
                  .bits = own.bits.data(),
                  .llrs = own.llrs.data(),
                  .iterations = own.iterations.data(),
                  .converged = own.converged.data(),
                  .seconds = to_c(own.seconds)},
                 "result");
  });
}

CLRECUR_API void clrecur_ldpc_decoded_destroy(clrecur_ldpc_decoded* decoded) { delete decoded; }

CLRECUR_API clrecur_status clrecur_ldpc_sweep_spec_init(clrecur_ldpc_sweep_spec* spec, size_t struct_size) {
  return init_spec(schema::link_options, spec, struct_size, ldpc::SweepSpec{});
}

CLRECUR_API clrecur_status clrecur_ldpc_simulate(const clrecur_context* context,
                                                 const clrecur_ldpc_code* code,
                                                 const clrecur_ldpc_sweep_spec* spec,
                                                 clrecur_ldpc_sweep** sweep) {
  return create(sweep, [&] {
    const auto own = read_spec<ldpc::SweepSpec>(schema::link_options, &required(spec, "spec"));
    auto settings = converted<ldpc::SweepSpec>(schema::link_options, own);
    settings.ebn0_db = copy_of(own.ebn0_db, own.ebn0_count, "ebn0_db");
    settings.esn0_db = copy_of(own.esn0_db, own.esn0_count, "esn0_db");
    settings.probability = copy_of(own.probability, own.probability_count, "probability");
    settings.decoding = ldpc_decoding_from(own.decoding);
    return ldpc::simulate(from_c(context), ldpc_code_of(code), settings, [&](const ldpc::Point& point) {
      const clrecur_ldpc_point shown = ldpc_point_to_c(point);
      if (own.on_point != nullptr) own.on_point(own.on_point_user_data, &shown);
    });
  });
}

CLRECUR_API clrecur_status clrecur_ldpc_sweep_get(const clrecur_ldpc_sweep* sweep, size_t index,
                                                  clrecur_ldpc_point* point) {
  return translated([&] {
    const std::vector<ldpc::Point>& points = required(sweep, "sweep").result.points;
    check_index(index, points.size(), "points");
    write_struct(point, ldpc_point_to_c(points[index]), "point");
  });
}

CLRECUR_API void clrecur_ldpc_sweep_destroy(clrecur_ldpc_sweep* sweep) { delete sweep; }

}  // extern "C"
}  // namespace clrecur::capi
