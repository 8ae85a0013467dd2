/// \file
/// Kiln's version. CMakeLists.txt reads it from here.
#pragma once

/// The first number of the version.
#define KILN_VERSION_MAJOR 0
/// The second number of the version.
#define KILN_VERSION_MINOR 1
/// The third number of the version.
#define KILN_VERSION_PATCH 0

/// The version as one number, for comparisons in the preprocessor: 1.2.3 is 10203.
#define KILN_VERSION (KILN_VERSION_MAJOR * 10000 + KILN_VERSION_MINOR * 100 + KILN_VERSION_PATCH)

#define KILN_DETAIL_QUOTED(text) #text
#define KILN_DETAIL_DOTTED(a, b, c) KILN_DETAIL_QUOTED(a) "." KILN_DETAIL_QUOTED(b) "." KILN_DETAIL_QUOTED(c)

/// The version as a text, such as "1.2.3".
#define KILN_VERSION_STRING KILN_DETAIL_DOTTED(KILN_VERSION_MAJOR, KILN_VERSION_MINOR, KILN_VERSION_PATCH)
