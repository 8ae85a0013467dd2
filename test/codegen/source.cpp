#include <kiln/detail/codegen/key_order.hpp>
#include <kiln/detail/codegen/source.hpp>

#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>

using namespace kiln::detail;

BOOST_AUTO_TEST_SUITE(codegen)

BOOST_AUTO_TEST_CASE(numbers_are_named_by_size_and_sign) {
    source code;
    BOOST_TEST(code.type<signed char>() == "char");
    BOOST_TEST(code.type<char16_t>() == "ushort");
    BOOST_TEST(code.type<long long>() == "long");
    BOOST_TEST(code.type<support::color>() == "short");
    BOOST_TEST(code.type<const support::slot_id>() == "uint");
    BOOST_TEST(!is_number<long double>);
    BOOST_TEST(!is_number<support::blob<4>>);
}

BOOST_AUTO_TEST_CASE(opaque_elements_use_the_widest_word) {
    BOOST_TEST((opaque<3>::word_bytes == 1 && opaque<3>::words == 3));
    BOOST_TEST((opaque<12>::word_bytes == 4 && opaque<12>::words == 3));
    BOOST_TEST((opaque<32>::word_bytes == 8 && opaque<32>::words == 4));
    BOOST_TEST(opaque<0>::words == 0U);
}

BOOST_AUTO_TEST_CASE(files_follow_the_prelude_once_each_after_their_includes) {
    const kernel_file base{"base.cl", {}, "B"};
    const kernel_file left{"left.cl", {&base}, "L"};
    const kernel_file top{"top.cl", {&left, &base}, "T"};
    source code;
    code.include(top);
    code.define("SIZE", 12345);
    BOOST_TEST(code.text() ==
               "#define SIZE 12345\n\n#line 1 \"base.cl\"\nB\n#line 1 \"left.cl\"\nL\n#line 1 \"top.cl\"\nT");
}

BOOST_AUTO_TEST_CASE(only_arithmetic_on_doubles_needs_fp64) {
    source code;
    number_order<double, true>::describe(code);
    BOOST_TEST(!code.needs_fp64());
    BOOST_TEST(code.text().find("double") == std::string::npos);
    code.alias<double>("real");
    BOOST_TEST(code.needs_fp64());
    BOOST_TEST(code.text().find("cl_khr_fp64") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
