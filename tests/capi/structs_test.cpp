#include <array>
#include <cstddef>
#include <cstring>

#include "capi/specs.hpp"
#include "clrecur/schema/rqa.hpp"
#include "job.hpp"

namespace clrecur::test {
namespace {

template <class Enum>
std::string c_names(std::initializer_list<int> values) {
  CHECK(values.size() == value_names(Enum{}).size());
  std::string names;
  for (const int value : values) names.append(to_name(static_cast<Enum>(value))).append(" ");
  return names;
}

/// Gives an option a value other than its default.
template <class Value>
void change(Value& value) {
  value = static_cast<Value>(static_cast<int>(value) ^ 1);
}
template <class Value>
void change(std::optional<Value>& value) {
  value = 7;
}
void change(std::optional<std::string>& value) { value = "0,7"; }

}  // namespace

TEST_CASE("each option of an analysis has a member of its own in C") {
  RqaSpec spec;
  schema::rqa_options(spec, [&](auto& option, const schema::Option& described) {
    const auto before = option;
    change(option);
    const clrecur_rqa_spec c = [&] {
      clrecur_rqa_spec tagged = capi::to_c(spec);
      tagged.struct_size = sizeof tagged;
      return tagged;
    }();
    RqaSpec back = capi::from_c(&c);
    const std::ptrdiff_t offset = reinterpret_cast<char*>(&option) - reinterpret_cast<char*>(&spec);
    CHECK_MESSAGE((*reinterpret_cast<decltype(&option)>(reinterpret_cast<char*>(&back) + offset) == option),
                  std::string(described.name));
    option = before;
  });
}

TEST_CASE("the C enumerations list the values of the C++ ones") {
  CHECK(c_names<DeviceKind>({CLRECUR_DEVICE_HOST, CLRECUR_DEVICE_CPU, CLRECUR_DEVICE_GPU,
                             CLRECUR_DEVICE_ACCELERATOR}) == "host cpu gpu accelerator ");
  CHECK(c_names<InputPath>({CLRECUR_INPUT_PATH_AUTOMATIC, CLRECUR_INPUT_PATH_BUFFER, CLRECUR_INPUT_PATH_IMAGE,
                            CLRECUR_INPUT_PATH_LOCAL}) == "auto buffer image local ");
  CHECK(c_names<Metric>({CLRECUR_METRIC_EUCLIDEAN, CLRECUR_METRIC_MAXIMUM, CLRECUR_METRIC_MANHATTAN,
                         CLRECUR_METRIC_COSINE, CLRECUR_METRIC_PRECOMPUTED}) ==
        "euclidean maximum manhattan cosine precomputed ");
  CHECK(c_names<ThresholdUnit>({CLRECUR_THRESHOLD_UNIT_ABSOLUTE, CLRECUR_THRESHOLD_UNIT_STD,
                                CLRECUR_THRESHOLD_UNIT_MEAN, CLRECUR_THRESHOLD_UNIT_MAX}) ==
        "absolute std mean max ");
  CHECK(c_names<Match>({CLRECUR_MATCH_DISTANCE, CLRECUR_MATCH_CATEGORY, CLRECUR_MATCH_ORDER_PATTERN,
                        CLRECUR_MATCH_PRECOMPUTED}) == "distance category order-pattern precomputed ");
  CHECK(c_names<Pairing>({CLRECUR_PAIRING_CROSS, CLRECUR_PAIRING_JOINT}) == "cross joint ");
  CHECK(c_names<Normalize>({CLRECUR_NORMALIZE_NONE, CLRECUR_NORMALIZE_ZSCORE, CLRECUR_NORMALIZE_MINMAX}) ==
        "none zscore minmax ");
  CHECK(c_names<TheilerScope>({CLRECUR_THEILER_SCOPE_DIAGONALS, CLRECUR_THEILER_SCOPE_ALL,
                               CLRECUR_THEILER_SCOPE_LINES}) == "diagonals all lines ");
  CHECK(c_names<BorderLines>({CLRECUR_BORDER_LINES_KEEP, CLRECUR_BORDER_LINES_DISCARD,
                              CLRECUR_BORDER_LINES_KEEP_LONGEST, CLRECUR_BORDER_LINES_EXTEND}) ==
        "keep discard keep-longest extend ");
  CHECK(c_names<RecurrenceTime>({CLRECUR_RECURRENCE_TIME_GAP, CLRECUR_RECURRENCE_TIME_GAP_PLUS_ONE,
                                 CLRECUR_RECURRENCE_TIME_CENTRE}) == "gap gap-plus-one centre ");
  CHECK(c_names<Precision>({CLRECUR_PRECISION_EXACT, CLRECUR_PRECISION_SINGLE}) == "exact single ");
  CHECK(c_names<Rounding>({CLRECUR_ROUNDING_NONE, CLRECUR_ROUNDING_INPUT, CLRECUR_ROUNDING_ALL}) ==
        "none input all ");
  CHECK(c_names<Convention>({CLRECUR_CONVENTION_CLRECUR, CLRECUR_CONVENTION_PYRQA,
                             CLRECUR_CONVENTION_PYUNICORN, CLRECUR_CONVENTION_ACCRQA,
                             CLRECUR_CONVENTION_RECURRENCEANALYSIS_JL, CLRECUR_CONVENTION_CRP_TOOLBOX,
                             CLRECUR_CONVENTION_CRQA, CLRECUR_CONVENTION_KUBIOS}) ==
        "clrecur pyrqa pyunicorn accrqa recurrenceanalysis.jl crp-toolbox crqa kubios ");
  CHECK(c_names<Ties>({CLRECUR_TIES_SPREAD, CLRECUR_TIES_INCLUDE}) == "spread include ");
  CHECK(c_names<ThresholdCells>({CLRECUR_THRESHOLD_CELLS_COUNTED, CLRECUR_THRESHOLD_CELLS_ALL}) ==
        "counted all ");
  CHECK(c_names<DefaultNeighbourhood>({CLRECUR_DEFAULT_NEIGHBOURHOOD_RATE,
                                       CLRECUR_DEFAULT_NEIGHBOURHOOD_ROOT_DIM}) == "rate root-dim ");
  CHECK(c_names<DelayMethod>({CLRECUR_DELAY_METHOD_MUTUAL_INFORMATION, CLRECUR_DELAY_METHOD_AUTOCORRELATION,
                              CLRECUR_DELAY_METHOD_ZERO_CROSSING, CLRECUR_DELAY_METHOD_FIRST_MINIMUM}) ==
        "mutual-information autocorrelation zero-crossing first-minimum ");
  CHECK(c_names<DimMethod>({CLRECUR_DIM_METHOD_CORRELATION, CLRECUR_DIM_METHOD_FALSE_NEIGHBOURS,
                            CLRECUR_DIM_METHOD_CAO}) == "correlation false-neighbours cao ");
}

TEST_CASE_FIXTURE(Job, "a convention fills in another tool's defaults") {
  REQUIRE(clrecur_rqa_spec_init_convention(&spec, sizeof spec, CLRECUR_CONVENTION_PYRQA, 0) == CLRECUR_OK);
  CHECK(spec.rounding != CLRECUR_ROUNDING_NONE);
  spec.threshold = 1.2;
  cpp_spec = convention_spec(Convention::pyrqa);
  cpp_spec.threshold = 1.2;
  check_same(run().get(), {rqa(host(), signal, cpp_spec)});
  CHECK(clrecur_rqa_spec_init_convention(&spec, sizeof spec, 99, 0) == CLRECUR_OPTION_ERROR);
}

TEST_CASE_FIXTURE(Job, "an older, smaller struct is neither read nor written past its end") {
  constexpr std::size_t older_spec = offsetof(clrecur_rqa_spec, metric);
  std::memset(&spec, 0x55, sizeof spec);
  REQUIRE(clrecur_rqa_spec_init(&spec, older_spec) == CLRECUR_OK);
  CHECK(spec.metric == 0x55555555);
  spec.dim = 3;
  spec.delay = 6;
  spec.threshold = 1.2;
  const auto results = run();
  check_same(results.get(), {rqa(host(), signal, cpp_spec)});

  clrecur_rqa_result result{.struct_size = offsetof(clrecur_rqa_result, vectors), .vectors = 12345};
  REQUIRE(clrecur_results_get(results.get(), 0, &result) == CLRECUR_OK);
  CHECK(result.struct_size == offsetof(clrecur_rqa_result, vectors));
  CHECK(result.samples == 300);
  CHECK(result.vectors == 12345);
}

TEST_CASE_FIXTURE(Job, "an array of older structs has their stride") {
  struct OlderSeries {
    std::size_t struct_size, length, channels;
    const double* values;
  };
  const std::array<OlderSeries, 2> batch{
      {{sizeof(OlderSeries), 300, 1, signal.data()}, {sizeof(OlderSeries), 100, 1, signal.data()}}};
  const auto* first = reinterpret_cast<const clrecur_series*>(batch.data());
  check_same(made(clrecur_results_destroy, clrecur_rqa_batch, c_host(), first, 2, &spec).get(),
             {rqa(host(), signal, cpp_spec), rqa(host(), Series(std::span(signal).first(100)), cpp_spec)});
}

TEST_CASE("a newer, larger struct works until it sets a member that the library lacks") {
  struct {
    clrecur_rqa_spec known;
    std::size_t added = 1;
  } newer;
  REQUIRE(clrecur_rqa_spec_init(&newer.known, sizeof newer) == CLRECUR_OK);
  CHECK(clrecur_rqa_spec_validate(&newer.known) == CLRECUR_OK);
  newer.added = 1;
  CHECK(clrecur_rqa_spec_validate(&newer.known) == CLRECUR_OPTION_ERROR);
  CHECK(last_error_has("does not know"));
}

TEST_CASE_FIXTURE(Job, "a size tag that was not set is refused") {
  for (const std::size_t size : {std::size_t{0}, sizeof(void*), std::size_t{21}, SIZE_MAX - 7}) {
    series.struct_size = size;
    CHECK(failure() == CLRECUR_OPTION_ERROR);
    CHECK(last_error_has("series has struct_size"));
    CHECK(clrecur_rqa_spec_init(&spec, size) == CLRECUR_OPTION_ERROR);
  }
}

}  // namespace clrecur::test
