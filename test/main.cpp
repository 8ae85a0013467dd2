// Boost.Test's implementation, compiled here once, so that its headers are all that the tests need.
#define BOOST_TEST_MODULE kiln
#include <boost/test/included/unit_test.hpp>
