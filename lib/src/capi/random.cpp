#include "clrecur/c/random.h"

#include "capi/array_handle.hpp"
#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "clrecur/schema/signals.hpp"

struct clrecur_random {
  clrecur::Random random;
};

namespace clrecur::capi {
namespace {

RandomSpec random_spec_from_c(const clrecur_random_spec* theirs) {
  if (theirs == nullptr) return {};
  const clrecur_random_spec given = read_struct(theirs, "spec");
  auto spec = converted<RandomSpec>(schema::random_options, given);
  spec.seed = given.seed;
  // In this struct, 0 is unset.
  schema::random_options(spec, []<class Member>(Member& member, const schema::Option& /*option*/) {
    if constexpr (std::is_class_v<Member>) {
      if (member == typename Member::value_type{}) member.reset();
    }
  });
  return spec;
}

Random& random_of(clrecur_random* random) { return required(random, "random").random; }

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_random_spec_init(clrecur_random_spec* spec, size_t struct_size) {
  return translated([&] { init_struct(spec, struct_size, clrecur_random_spec{}); });
}

CLRECUR_API clrecur_status clrecur_random_create(const clrecur_context* context,
                                                 const clrecur_random_spec* spec, clrecur_random** random) {
  return create(random, [&] { return Random(from_c(context), random_spec_from_c(spec)); });
}

CLRECUR_API void clrecur_random_destroy(clrecur_random* random) { delete random; }

CLRECUR_API clrecur_status clrecur_random_position(const clrecur_random* random, uint64_t* position) {
  return translated([&] { required(position, "position") = required(random, "random").random.position(); });
}

CLRECUR_API clrecur_status clrecur_random_seek(clrecur_random* random, uint64_t position) {
  return translated([&] { random_of(random).seek(position); });
}

CLRECUR_API clrecur_status clrecur_random_bits(clrecur_random* random, const size_t* shape, size_t ndim,
                                               clrecur_array** result) {
  return create(result, [&] { return random_of(random).bits(copy_of(shape, ndim, "shape")); });
}

CLRECUR_API clrecur_status clrecur_random_uniform(clrecur_random* random, const size_t* shape, size_t ndim,
                                                  int32_t dtype, clrecur_array** result) {
  return create(result, [&] {
    return random_of(random).uniform(copy_of(shape, ndim, "shape"), to_enum<DType>(dtype, "dtype"));
  });
}

CLRECUR_API clrecur_status clrecur_random_normal(clrecur_random* random, const size_t* shape, size_t ndim,
                                                 int32_t dtype, clrecur_array** result) {
  return create(result, [&] {
    return random_of(random).normal(copy_of(shape, ndim, "shape"), to_enum<DType>(dtype, "dtype"));
  });
}

CLRECUR_API clrecur_status clrecur_random_integers(clrecur_random* random, const size_t* shape, size_t ndim,
                                                   int64_t low, int64_t high, int32_t dtype,
                                                   clrecur_array** result) {
  return create(result, [&] {
    return random_of(random).integers(copy_of(shape, ndim, "shape"), low, high,
                                      to_enum<DType>(dtype, "dtype"));
  });
}

CLRECUR_API clrecur_status clrecur_random_permutation(clrecur_random* random, const size_t* shape,
                                                      size_t ndim, clrecur_array** result) {
  return create(result, [&] { return random_of(random).permutation(copy_of(shape, ndim, "shape")); });
}

}  // extern "C"
}  // namespace clrecur::capi
