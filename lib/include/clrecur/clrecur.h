#pragma once

/* The C interface, for C99 and for other languages' bindings. It mirrors the C++ headers, where each option
   and result is explained under the same name.

   - A function that can fail returns a clrecur_status, and clrecur_last_error() then says why. The handle
   that it should have created is NULL. No exception leaves a function.
   - A struct that begins with `struct_size` may grow at its end in later versions. Set that member to the
     struct's sizeof, for results too: the library reads and writes no more, and takes defaults for the rest.
     Every member's default is 0, except in the structs that have an _init function.
   - A NULL spec or options pointer stands for the defaults. Each _destroy function accepts NULL.
   - Pointers in a result belong to the handle that it came from.
   - An optional number is unset when it is NAN or CLRECUR_UNSET. Text is UTF-8. */

#include "clrecur/c/array.h"
#include "clrecur/c/array_algorithms.h"
#include "clrecur/c/context.h"
#include "clrecur/c/embedding.h"
#include "clrecur/c/hmm.h"
#include "clrecur/c/ldpc.h"
#include "clrecur/c/placement.h"
#include "clrecur/c/random.h"
#include "clrecur/c/recurrence_plot.h"
#include "clrecur/c/rqa.h"
#include "clrecur/c/rqa_spec.h"
#include "clrecur/c/series.h"
#include "clrecur/c/signals.h"
#include "clrecur/c/status.h"
#include "clrecur/c/studies.h"
#include "clrecur/c/surrogates.h"
