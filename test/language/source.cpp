#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/language/source.hpp>

#include <kiln/detail/language/operators.hpp>
#include <kiln/detail/language/ordered_key.hpp>
#include <kiln/detail/language/user_text.hpp>

#include "support/types.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdint>

using namespace kiln::detail;

namespace {

/// The source of a function of one T.
template <class T, class Function>
source written(Function function) {
    const trace record(
        [&](trace& self) { self.result = node_of(function(expr<T>(self.parameter(raw_type(sizeof(T)))))); });
    source code;
    function_writer(code, record).write("test");
    return code;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(codegen)

BOOST_AUTO_TEST_CASE(numbers_are_named_by_size_and_sign) {
    source code;
    BOOST_TEST(code.type(type_of<signed char>()) == "char");
    BOOST_TEST(code.type(type_of<char16_t>()) == "ushort");
    BOOST_TEST(code.type(type_of<long long>()) == "long");
    BOOST_TEST(code.type(type_of<support::color>()) == "short");
    BOOST_TEST(code.type(type_of<const support::slot_id>()) == "uint");
    BOOST_TEST(!is_number<long double>);
    BOOST_TEST(!is_number<support::blob<4>>);
}

BOOST_AUTO_TEST_CASE(other_types_are_runs_of_the_widest_word) {
    source code;
    BOOST_TEST(code.type(type_of<support::blob<8>>()) == "ulong");
    BOOST_TEST(code.type(raw_type(12).pointer()) == "global kiln_bytes_12*");
    BOOST_TEST(code.type(raw_type(12)) == "kiln_bytes_12");
    BOOST_TEST(code.text() == "typedef struct { uint words[3]; } kiln_bytes_12;\n");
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
    const source ordered = written<double>([](auto x) { return ordered_bits(x, true); });
    BOOST_TEST(!ordered.needs_fp64);
    BOOST_TEST(ordered.text().find("double") == std::string::npos);
    const source halved = written<int>([](auto x) { return x / 2.0; });
    BOOST_TEST(halved.needs_fp64);
    BOOST_TEST(halved.text().find("cl_khr_fp64") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(captured_values_are_not_in_the_source) {
    const auto scaled_by = [](int factor) { return written<int>([=](auto x) { return x * factor; }).text(); };
    BOOST_TEST(scaled_by(12345) == scaled_by(-7));
    BOOST_TEST(scaled_by(12345).find("12345") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_right_of_and_and_or_is_computed_only_in_its_branch) {
    const std::string both = written<int>([](auto x) { return x != 0 && 10 / x > 1; }).text();
    BOOST_TEST((both.find("if (") < both.find(" / ") && both.find(" / ") < both.find("else")));
    const std::string either = written<int>([](auto x) { return x == 0 || 10 / x > 1; }).text();
    BOOST_TEST((either.find("else") < either.find(" / ") && either.find(" / ") != std::string::npos));
}

BOOST_AUTO_TEST_CASE(a_value_used_twice_is_written_once) {
    const source code = written<unsigned>([](auto x) {
        for (int i = 0; i < 40; ++i) x = x * x + x;
        return x;
    });
    BOOST_TEST(code.text().size() < 5000U);
}

BOOST_AUTO_TEST_CASE(names_in_user_text) {
    const std::string text = R"(// int commented(void);
#define LIMIT(x) { x
typedef struct { int member; } point;
constant int table[2] = {1, 2}, other = sizeof(point);
__attribute__((const)) int helper(int x) { /* } */ return x == '}'; }
float length(float2 v) { int length_squared; return length(v); })";
    const user_text scanned(text);
    using names = std::vector<std::string>;
    BOOST_CHECK((scanned.declared() == names{"point", "table", "other", "helper", "length"}));
    BOOST_CHECK((scanned.functions() == names{"helper", "length"}));
    BOOST_CHECK((scanned.macros() == names{"LIMIT"}));
    BOOST_TEST(scanned.renamed("length", "f").find("float f(float2 v) { int length_squared; return length(v); }") !=
               std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
