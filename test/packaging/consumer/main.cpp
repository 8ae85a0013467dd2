#include <kiln/algorithm/reverse.hpp>
#include <kiln/vector.hpp>
#include <kiln/version.hpp>

#include <cstdio>
#include <exception>

int main() try {
    const kiln::vector<int> numbers{1, 2, 3};
    kiln::reverse(numbers.begin(), numbers.end());
    std::printf("Kiln %s gives %d\n", KILN_VERSION_STRING, numbers.to_host()[0]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
