#pragma once

#include "clrecur/io/read.hpp"
#include "clrecur/schema/option.hpp"

namespace clrecur::schema {

/// Of io::ReadOptions, but for `categorical` and `categories`, which follow from the analysis.
inline constexpr auto read_options = [](auto& spec, auto&& option) {
  option(spec.column, Option{.name = "column",
                             .help = "names, numbers from 1 or ranges: 2, Fz,Cz, 2:13, all. Several make one "
                                     "series of several channels",
                             .value_name = "COLUMNS"});
  option(spec.samples, Option{.name = "samples",
                              .help = "keep these samples, counted from 1, or these times, as in 10s:70s or "
                                      "1950-01:1979-12; an end may be left out",
                              .value_name = "FROM:TO[:STEP]"});
  option(spec.flatten,
         Option{"flatten", "read the columns row by row as one channel, as in a year-by-month table"});
  option(spec.missing,
         Option{"missing",
                "a number or word that marks a missing sample; none reads -9999 and its like as values"});
  option(spec.gaps,
         Option{"gaps", "whether rows that are absent from evenly spaced times stay as missing samples"});
  option(spec.sampling_rate,
         Option{"sampling_rate", "samples per second; gives the time axis, in place of the file's"});
  option(spec.time_unit,
         Option{.name = "time_unit",
                .help = "what a time column counts, if its name does not tell: ms, s, min, h, d, y...",
                .value_name = "UNIT"});
  option(spec.format, Option{"format", "the file's format"});
  option(spec.encoding, Option{"encoding", "text: a name that iconv knows, such as windows-1252"});
  option(spec.delimiter, Option{"delimiter", "text: a character, or comma, semicolon, tab, space or none"});
  option(spec.decimal, Option{"decimal", "text: point or comma"});
  option(spec.header, Option{"header", "text: whether the first row names the columns"});
  option(spec.skip_lines, Option{"skip_lines", "text: leave out the first N lines"});
  option(spec.skip_footer, Option{"skip_footer", "text: leave out the last N lines"});
  option(spec.variable, Option{"variable", "MAT and NPZ: the array to read"});
  option(spec.layout, Option{"layout", "NPY, NPZ and MAT: what the channels are"});
  option(spec.raw_type, Option{"raw_type", "raw binary: the type of the values"});
  option(spec.raw_channels, Option{"raw_channels", "raw binary: interleaved channels"});
  option(spec.raw_offset, Option{"raw_offset", "raw binary: bytes before the first value"});
  option(spec.big_endian, Option{"big_endian", "raw binary: the highest byte comes first"});
};

/// Of io::Align.
inline constexpr Option align_option{
    "align",
    "pair the series over the dates that they share and at one rate, or from their first samples on"};

}  // namespace clrecur::schema
