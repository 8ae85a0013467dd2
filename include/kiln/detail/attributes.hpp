// Every file that uses Kiln compiles its generator and runtime. These keep the optimiser from spending time on them.
#pragma once

#if defined(__GNUC__)
/// Runs once for each program built, or only to report an error.
#define KILN_DETAIL_COLD __attribute__((cold, noinline))
/// Runs on warm calls, from many places, and is cheap beside the driver's work.
#define KILN_DETAIL_SHARED __attribute__((noinline))
#else
#define KILN_DETAIL_COLD
#define KILN_DETAIL_SHARED
#endif
