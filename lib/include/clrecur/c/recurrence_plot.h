#pragma once

#include "clrecur/c/rqa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Rows are values of i, and columns values of j. A NULL region is the whole plot. */
typedef struct clrecur_region {
  size_t first_row;
  size_t rows;
  size_t first_column;
  size_t columns;
} clrecur_region;

/* One plot whose samples stay on the device, for any number of questions. It serves one thread at a time.
   The samples and their events must outlive it; the context and the structs need not. */
typedef struct clrecur_recurrence_plot clrecur_recurrence_plot;

CLRECUR_API clrecur_status clrecur_recurrence_plot_create(const clrecur_context* context,
                                                          const clrecur_rqa_input* input,
                                                          const clrecur_rqa_spec* spec,
                                                          clrecur_recurrence_plot** plot);
CLRECUR_API size_t clrecur_recurrence_plot_rows(const clrecur_recurrence_plot* plot);
CLRECUR_API size_t clrecur_recurrence_plot_columns(const clrecur_recurrence_plot* plot);
CLRECUR_API void clrecur_recurrence_plot_destroy(clrecur_recurrence_plot* plot);

/* The cautions that need no counts. They last as long as the plot. */
CLRECUR_API clrecur_status clrecur_recurrence_plot_cautions(const clrecur_recurrence_plot* plot,
                                                            const clrecur_caution** cautions, size_t* count);

/* The distance that decides; NAN for neighbours and for symbols. */
CLRECUR_API clrecur_status clrecur_recurrence_plot_threshold(clrecur_recurrence_plot* plot,
                                                             double* threshold);

/* The same as clrecur_rqa. */
CLRECUR_API clrecur_status clrecur_recurrence_plot_analyse(clrecur_recurrence_plot* plot,
                                                           clrecur_results** results);

/* Each receives row `i` of a region, and returns 0 to cancel the call. The row's first cell is the highest
   bit of `bits[0]`. The distance of a cell with an invalid vector is NAN. */
typedef int (*clrecur_bit_row_callback)(void* user_data, size_t i, const uint8_t* bits, size_t bytes);
typedef int (*clrecur_distance_row_callback)(void* user_data, size_t i, const double* distances,
                                             size_t count);

/* Stream the matrix, or the unthresholded distances, by rising i. */
CLRECUR_API clrecur_status clrecur_recurrence_plot_for_each_row(clrecur_recurrence_plot* plot,
                                                                const clrecur_region* region,
                                                                clrecur_bit_row_callback receive,
                                                                void* user_data);
CLRECUR_API clrecur_status
clrecur_recurrence_plot_for_each_distance_row(clrecur_recurrence_plot* plot, const clrecur_region* region,
                                              clrecur_distance_row_callback receive, void* user_data);

/* A region reduced by averaging to at most `max_pixels` on each side. */
typedef struct clrecur_picture clrecur_picture;

/* The share of recurrent cells under each pixel, or the mean distance. */
CLRECUR_API clrecur_status clrecur_recurrence_plot_picture(clrecur_recurrence_plot* plot,
                                                           const clrecur_region* region, size_t max_pixels,
                                                           clrecur_picture** picture);
CLRECUR_API clrecur_status clrecur_recurrence_plot_distance_picture(clrecur_recurrence_plot* plot,
                                                                    const clrecur_region* region,
                                                                    size_t max_pixels,
                                                                    clrecur_picture** picture);

CLRECUR_API size_t clrecur_picture_rows(const clrecur_picture* picture);
CLRECUR_API size_t clrecur_picture_columns(const clrecur_picture* picture);
/* Row after row. */
CLRECUR_API const double* clrecur_picture_values(const clrecur_picture* picture);
CLRECUR_API void clrecur_picture_destroy(clrecur_picture* picture);

#ifdef __cplusplus
}
#endif
