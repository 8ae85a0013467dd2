// Chooses between the two ways of building Kiln.
//
// By default Kiln is header-only. With KILN_SEPARATE_COMPILATION, each header only declares the functions that do not
// depend on the caller's types, and kiln/src.hpp compiles their definitions once. Those stand in the .ipp files.
#pragma once

#include <kiln/version.hpp>

// MSVC gives the standard in a macro of its own, and leaves __cplusplus at C++98.
#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "Kiln needs C++17 or later. Compile with -std=c++17 or /std:c++17."
#endif

// Kiln needs only OpenCL 1.2. This is the headers' own default, set here to silence their note about it.
#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(BOOST_COMPUTE_MAX_CL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif

// These two keep the optimiser from spending the user's build time on code that gains nothing from it.
#if defined(__GNUC__)
/// Marks a function that runs once for each program that is built, or only to report an error.
#define KILN_DETAIL_COLD __attribute__((cold, noinline))
/// Marks a function that warm calls reach from many places, and that is cheap beside the driver's work.
#define KILN_DETAIL_NOINLINE __attribute__((noinline))
#else
#define KILN_DETAIL_COLD
#define KILN_DETAIL_NOINLINE
#endif

/// Marks the definition, in an .ipp file, of a function that a header declares.
#if defined(KILN_SEPARATE_COMPILATION)
#define KILN_DETAIL_DEFINE
#else
#define KILN_DETAIL_DEFINE KILN_DETAIL_NOINLINE inline
#endif

namespace boost::compute {}

namespace kiln::detail {

namespace compute = boost::compute;

/// A condition that is false only once its template is instantiated, for static_assert.
template <class...>
inline constexpr bool never = false;

/// Lets a function return a type.
template <class T>
struct type_holder {
    using type = T;
};

}  // namespace kiln::detail
