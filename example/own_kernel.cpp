// Runs a few lines of OpenCL C through Kiln's generator and cache.
#include <kiln/iterator.hpp>
#include <kiln/launch.hpp>
#include <kiln/vector.hpp>

#include <iostream>

int main() try {
    const kiln::vector<float> y{10, 20, 30};
    const auto x = kiln::make_counting_iterator(0);

    kiln::launch("store(y, i, a * load(x, i) + load(y, i));", y.size(),
                 {{"x", x, x + 3}, {"y", y.begin(), y.end()}, {"a", 2.0F}});

    for (const float value : y.to_host()) std::cout << value << ' ';
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
