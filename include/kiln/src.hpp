/// \file
/// The part of Kiln that does not depend on your types: the runtime, the generator, the engines and the kernels' text.
///
/// Define `KILN_SEPARATE_COMPILATION` in every file of a program, and include this header in exactly one of them. That
/// part is then compiled once, and the other files compile faster. The CMake target `kiln::compiled` does both.
#pragma once

#ifndef KILN_SEPARATE_COMPILATION
#error "kiln/src.hpp: define KILN_SEPARATE_COMPILATION in every file of the program, or do not include this header"
#endif

#include <kiln/detail/histogram/histogram.ipp>
#include <kiln/detail/host/call.ipp>
#include <kiln/detail/host/function.ipp>
#include <kiln/detail/language/control.ipp>
#include <kiln/detail/language/location.ipp>
#include <kiln/detail/language/source.ipp>
#include <kiln/detail/language/trace.ipp>
#include <kiln/detail/language/user_code.ipp>
#include <kiln/detail/language/user_function.ipp>
#include <kiln/detail/map/each_index.ipp>
#include <kiln/detail/map/map.ipp>
#include <kiln/detail/map/user_kernel.ipp>
#include <kiln/detail/merge/merge.ipp>
#include <kiln/detail/miniball/batch.ipp>
#include <kiln/detail/miniball/enclose.ipp>
#include <kiln/detail/miniball/function.ipp>
#include <kiln/detail/miniball/in_pieces.ipp>
#include <kiln/detail/range/any_range.ipp>
#include <kiln/detail/range/argument_checker.ipp>
#include <kiln/detail/range/indexed.ipp>
#include <kiln/detail/range/memory_list.ipp>
#include <kiln/detail/reduce/reduce.ipp>
#include <kiln/detail/reverse/reverse.ipp>
#include <kiln/detail/runtime/call.ipp>
#include <kiln/detail/runtime/call_programs.ipp>
#include <kiln/detail/runtime/call_scratch.ipp>
#include <kiln/detail/runtime/checked_call.ipp>
#include <kiln/detail/runtime/runtime.ipp>
#include <kiln/detail/runtime/staging.ipp>
#include <kiln/detail/runtime/transfer.ipp>
#include <kiln/detail/scan/scan.ipp>
#include <kiln/detail/scan/select.ipp>
#include <kiln/detail/search/search.ipp>
#include <kiln/detail/search/subsequence.ipp>
#include <kiln/detail/segmented_sort/segmented_sort.ipp>
#include <kiln/detail/segments/segments.ipp>
#include <kiln/detail/sequence/sequence.ipp>
#include <kiln/detail/set/set.ipp>
#include <kiln/detail/sort/any_order.ipp>
#include <kiln/detail/sort/merge_sort.ipp>
#include <kiln/detail/sort/radix.ipp>
#include <kiln/detail/sort/radix_select.ipp>
