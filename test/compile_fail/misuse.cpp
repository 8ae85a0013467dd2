// Each case must fail to compile, with one static_assert that holds the text after its number. After "first
// error:" stands what the compiler's own first error must hold instead. With no case chosen, the file compiles.
#include <kiln/kiln.hpp>

#include <cmath>
#include <string>
#include <vector>

struct listed {
    int x;
};
KILN_STRUCT(listed, x)

struct unlisted : listed {};

enum class kind { first };

template <class T>
using device = kiln::vector<T>;

void misuse(const device<int>& ints, [[maybe_unused]] const device<listed>& structs) {
    [[maybe_unused]] const auto sort = [&](auto order) { kiln::sort(ints.begin(), ints.end(), order); };
    [[maybe_unused]] const auto kernel = [](auto body) { kiln::for_each_index(1, body); };
#if CASE == 1  // kiln::select
    sort([](auto a, auto b) {
        if (a < 0) return b < a;
        return a < b;
    });
#elif CASE == 2   // kiln::cast
    sort([](auto a, auto b) { return static_cast<float>(a) < b; });
#elif CASE == 3   // parameters are `auto`
    sort([](int a, int b) { return a < b; });
#elif CASE == 4   // Pass kiln::by
    kiln::sort(structs.begin(), structs.end());
#elif CASE == 5   // Use a struct's members
    kiln::sort(structs.begin(), structs.end(), [](auto a, auto b) { return a < b; });
#elif CASE == 6   // kiln::keys
    kiln::sort(structs.begin(), structs.end(), kiln::by([](auto s) { return s; }));
#elif CASE == 7   // cannot be written
    kiln::sequence(kiln::make_counting_iterator(0), kiln::make_counting_iterator(3));
#elif CASE == 8   // Copy host data
    std::vector<int> host(3);
    kiln::reverse_copy(host.begin(), host.end(), ints.begin());
#elif CASE == 9   // KILN_STRONG_TYPE
    kiln::sequence(structs.begin(), structs.end());
#elif CASE == 10  // an integer step
    kiln::sequence(ints.begin(), ints.end(), 0, 0.5);
#elif CASE == 11  // only trivially copyable
    const device<std::string> strings;
#elif CASE == 12  // as float or double
    kiln::miniball<2>(ints.begin(), ints.end(), 2, device<kiln::ball<int, 2>>().begin());
#elif CASE == 13  // from 1 to 16
    kiln::miniball<17>(device<float>().begin(), device<float>().end(), 2, device<kiln::ball<float, 17>>().begin());
#elif CASE == 14  // a range of kiln::ball
    kiln::miniball<2>(device<float>().begin(), device<float>().end(), 2, ints.begin());
#elif CASE == 15  // the same type
    kiln::reverse_copy(ints.begin(), ints.end(), structs.begin());
#elif CASE == 16  // index with an integer
    sort(kiln::by([view = kiln::view(ints)](auto x) { return view[x * 0.5F]; }));
#elif CASE == 17  // kiln::fmod
    sort(kiln::by([](auto x) { return x % 0.5F; }));
#elif CASE == 18  // kiln::cast<T> an enum class
    sort(kiln::by([](auto x) { return x + kind::first; }));
#elif CASE == 19  // Declare it with KILN_STRUCT
    kiln::sort(device<unlisted>().begin(), device<unlisted>().end(), [](auto a, auto b) { return a.x < b.x; });
#elif CASE == 20  // as many coordinates as the dimension
    kiln::miniball<2>(device<std::array<float, 3>>().begin(), device<std::array<float, 3>>().end());
#elif CASE == 21  // either host ranges or device ranges
    const std::vector<float> host(2);
    kiln::miniball<2>(host.begin(), host.end(), 1, device<kiln::ball<float, 2>>().begin());
#elif CASE == 22  // Pass a predicate
    kiln::unique(structs.begin(), structs.end());
#elif CASE == 23  // the operator for the values first
    kiln::inclusive_scan_by_key(ints.begin(), ints.end(), ints.begin(), ints.begin(), std::equal_to<>(), std::plus<>());
#elif CASE == 24  // Pass kiln::by
    kiln::min_element(structs.begin(), structs.end());
#elif CASE == 25  // Copy host data
    std::vector<int> host(3);
    kiln::inclusive_scan(host.begin(), host.end(), ints.begin());
#elif CASE == 26  // without kiln::into
    kiln::reduce(ints.begin(), ints.end(), kiln::into(ints.begin()));
#elif CASE == 27  // wraps a device iterator
    struct wrapper : device<int>::iterator {};
    kiln::read(wrapper{});
#elif CASE == 28  // no result for `into`
    kiln::sort(ints.begin(), ints.end(), kiln::on().into(ints.begin()));
#elif CASE == 29  // kiln::while_
    kernel([](auto i) {
        while (i > 1) i /= 2;
    });
#elif CASE == 30  // Declare it as a kiln::var<T>
    kernel([in = kiln::view(ints)](auto i) {
        float sum = 0;
        sum += in[i];
    });
#elif CASE == 31  // Call kiln::sqrt
    kernel([](auto i) { std::sqrt(i * 2.0F); });
#elif CASE == 32  // first error: use_kiln_var_or_kiln_make
    kiln::transform(ints.begin(), ints.end(), structs.begin(), [](auto x) { return listed{x}; });
#elif CASE == 33  // first error: use_kiln_var_or_kiln_make
    kernel([](auto i) { [[maybe_unused]] const int copy = i; });
#elif CASE == 34  // write the condition as a lambda
    kernel([](auto i) { kiln::while_(i > 1, [&] { --i; }); });
#elif CASE == 35  // a block cannot return a value
    kernel([](auto i) { kiln::if_(i > 1, [&] { return i; }); });
#elif CASE == 36  // a lambda of the index
    kernel([](auto i) { kiln::for_(0, i, [] {}); });
#elif CASE == 37  // Write it to a kiln::span
    kernel([](auto i) { return i; });
#elif CASE == 38  // one `auto` parameter
    kernel([](int) {});
#elif CASE == 39  // span[i] of a kiln::span
    kernel([in = kiln::view(ints)](auto i) { kiln::atomic_add(in[i], 1); });
#elif CASE == 40  // Put it in a kiln::if_
    kernel([out = kiln::span(ints)](auto i) { out[i] = i > 0 && (kiln::atomic_or(out[0], 1) & 1) == 0; });
#elif CASE == 41  // 32 or 64 bits
    kernel([out = kiln::span(device<char>())](auto i) { kiln::atomic_add(out[i], 1); });
#elif CASE == 42  // every member that KILN_STRUCT lists
    kernel([](auto i) { kiln::make<listed>(i, i); });
#elif CASE == 43  // a span of each part
    kiln::span(kiln::make_zip_iterator(ints.begin()), kiln::make_zip_iterator(ints.end()));
#elif CASE == 44  // Give the container a name
    kiln::view(std::vector<int>(3));
#elif CASE == 45  // as many coordinates as the dimension
    kernel([](auto i) { kiln::enclose<2>(i, [](auto k) { return k * 1.0F; }); });
#elif CASE == 46  // count with integers
    kernel([](auto i) { kiln::for_(0.5F, i, [](auto) {}); });
#elif CASE == 47  // Take the result that the call returns
    const std::vector<int> host(3);
    kiln::count(host.begin(), host.end(), 0, kiln::into(ints.begin()));
#endif
}
