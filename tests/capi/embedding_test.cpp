#include "clrecur/embedding.hpp"

#include <cmath>

#include "job.hpp"

namespace clrecur::test {

TEST_CASE("the C search for delay and dimension equals the C++ one") {
  std::vector<double> signal(1200);
  REQUIRE(clrecur_roessler(signal.size(), 2, signal.data()) == CLRECUR_OK);
  REQUIRE(signal == roessler(1200, 2));
  const clrecur_series series = c_series(signal);
  clrecur_embed_spec spec;
  REQUIRE(clrecur_embed_spec_init(&spec, sizeof spec) == CLRECUR_OK);
  spec.max_dim = 4;
  spec.theiler = 20;
  spec.delay_method = CLRECUR_DELAY_METHOD_AUTOCORRELATION;
  spec.dim_method = CLRECUR_DIM_METHOD_FALSE_NEIGHBOURS;
  const EmbedResult expected = embed(host(), signal,
                                     {.delay_method = DelayMethod::autocorrelation,
                                      .max_dim = 4,
                                      .dim_method = DimMethod::false_neighbours,
                                      .theiler = 20});
  clrecur_embed_result result{sizeof result};
  clrecur_dim_curves curves{sizeof curves};

  const auto delay = made(clrecur_embedding_destroy, clrecur_choose_delay, c_host(), &series, &spec);
  REQUIRE(clrecur_embedding_get(delay.get(), &result) == CLRECUR_OK);
  CHECK(result.delay.value == expected.delay);
  CHECK(result.dim.value == CLRECUR_UNSET);
  CHECK(clrecur_embedding_curves(delay.get(), 1, &curves) == CLRECUR_OPTION_ERROR);

  const auto both = made(clrecur_embedding_destroy, clrecur_embed, c_host(), &series, &spec);
  REQUIRE(clrecur_embedding_get(both.get(), &result) == CLRECUR_OK);
  CHECK(result.delay.value == expected.delay);
  CHECK(result.delay_by_zero_crossing.value == expected.delay_by_zero_crossing.value);
  CHECK(result.dim.value == expected.dim);
  CHECK(result.dim.reason == expected.dim_reason);
  CHECK(result.dim_by_cao.reason == expected.dim_by_cao.reason);
  CHECK(result.theiler == 20);
  CHECK(result.suggested_dim.value == expected.suggested_dim.value);
  CHECK(result.suggested_dim.reason == expected.suggested_dim.reason);
  CHECK(result.suggested_theiler == expected.suggested_theiler);
  CHECK(result.pairs == expected.pairs);
  CHECK(std::vector(result.autocorrelation, result.autocorrelation + result.lag_count) ==
        expected.autocorrelation);
  CHECK(std::vector(result.radii, result.radii + result.radius_count) == expected.radii);

  REQUIRE(result.max_dim == 4);
  REQUIRE(clrecur_embedding_curves(both.get(), 2, &curves) == CLRECUR_OK);
  CHECK(std::vector(curves.close_pairs, curves.close_pairs + curves.radius_count) ==
        expected.curves[1].close_pairs);
  CHECK(curves.false_neighbours == expected.curves[1].false_neighbours);
  CHECK(curves.cao_e2 == expected.curves[1].cao_e2);
  CHECK(clrecur_embedding_curves(both.get(), 0, &curves) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_embedding_curves(both.get(), 5, &curves) == CLRECUR_OPTION_ERROR);
}

}  // namespace clrecur::test
