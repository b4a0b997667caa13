/* Analyses a signal from C99, and prints every measure. */
#include <clrecur/clrecur.h>
#include <stdio.h>
#include <stdlib.h>

enum { length = 2000 };

static void check(clrecur_status status) {
  if (status != CLRECUR_OK) {
    fprintf(stderr, "%s\n", clrecur_last_error());
    exit(EXIT_FAILURE);
  }
}

static void print_measures(const clrecur_results* results) {
  clrecur_rqa_result result = {.struct_size = sizeof result};
  check(clrecur_results_get(results, 0, &result));
  for (size_t place = 0; place < result.measure_count; ++place) {
    clrecur_measure measure = {.struct_size = sizeof measure};
    check(clrecur_results_measure_at(results, 0, place, &measure));
    printf("%s %.*f\n", measure.name, measure.is_count ? 0 : 6, measure.value);
  }
}

int main(void) {
  static double signal[length];
  check(clrecur_roessler(length, 0, signal));
  const clrecur_series series = {.struct_size = sizeof series, .length = length, .values = signal};
  const clrecur_rqa_input input = {.struct_size = sizeof input, .series = &series};

  clrecur_rqa_spec spec;
  check(clrecur_rqa_spec_init(&spec, sizeof spec));
  spec.dim = 3;
  spec.delay = 6;
  spec.threshold = 1.2;

  clrecur_context* context = NULL;
  clrecur_results* results = NULL;
  check(clrecur_context_create(NULL, NULL, &context));
  check(clrecur_rqa(context, &input, &spec, &results));
  print_measures(results);
  clrecur_results_destroy(results);
  clrecur_context_destroy(context);
  return EXIT_SUCCESS;
}
