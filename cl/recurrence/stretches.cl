// A stretch is the samples of the columns that the words of four neighbouring diagonals read together.
// Stretch s starts at the column 4 s - 32, so that the first has no cell on the plot.
//
// Baked-in parameters:
//   EMBEDDING  the job's only one
//   REACH      samples from the first of a vector to its last

#define STRETCH_COLUMN(stretch) (4 * (stretch)-32)
#define STRETCH_AT(column) (((column) + 32) >> 2)

// Entries before and after those of the stretches, in the array of their tubes. Mirrors tubes.cpp.
#define TUBE_MARGIN 256

// The samples of one word in each channel.
#define WORD_SPAN (32 + REACH)

// Takes the keys of a word's cells sample by sample, so that each difference is taken once and few are kept.
// GAP(channel, offset) gives a difference, and FINISH(cell, key) takes the key of each cell in turn.
#define FOR_WORD_KEYS(Key, bias, GAP, FINISH)                                                             \
  do {                                                                                                    \
    const int metric = EMBEDDING.metric;                                                                  \
    Key keys[32];                                                                                         \
    _Pragma("unroll") for (int offset = 0; offset < WORD_SPAN; ++offset) {                                \
      if (offset < 32) keys[offset] = (bias);                                                             \
      _Pragma("unroll") for (int channel = 0; channel < CHANNELS; ++channel) {                            \
        const Key gap = GAP(channel, offset);                                                             \
        _Pragma("unroll") for (int lag = 0; lag < EMBEDDING.dim; ++lag) {                                 \
          const int cell = offset - lag * EMBEDDING.delay;                                                \
          if (cell >= 0 && cell < 32) keys[cell] = WITH_GAP(keys[cell], gap, metric, lag + channel);      \
        }                                                                                                 \
      }                                                                                                   \
      if (offset >= REACH)                                                                                \
        FINISH(offset - REACH, metric == MAXIMUM ? keys[offset - REACH] + (bias) : keys[offset - REACH]); \
    }                                                                                                     \
  } while (false)
