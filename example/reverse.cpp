// Reverses the middle of a vector.
#include <kiln/algorithm/reverse.hpp>

#include <boost/compute/container/vector.hpp>

#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
    compute::command_queue& queue = kiln::default_queue();
    std::vector<int> host{1, 2, 3, 4, 5, 6};
    compute::vector<int> numbers(host, queue);

    kiln::reverse(numbers.begin() + 1, numbers.end() - 1, queue);

    compute::copy(numbers.begin(), numbers.end(), host.begin(), queue);
    for (const int number : host) std::cout << number << ' ';
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
