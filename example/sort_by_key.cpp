// Ranks players by score, highest first. Equal scores keep their order.
#include <kiln/algorithm/sort_by_key.hpp>

#include <boost/compute/container/vector.hpp>

#include <functional>
#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
    compute::command_queue& queue = kiln::default_queue();
    std::vector<int> host_scores{7, 9, 2, 7};
    std::vector<char> host_players{'a', 'b', 'c', 'd'};
    compute::vector<int> scores(host_scores, queue);
    compute::vector<char> players(host_players, queue);

    kiln::stable_sort_by_key(scores.begin(), scores.end(), players.begin(), std::greater<>(), queue);

    compute::copy(scores.begin(), scores.end(), host_scores.begin(), queue);
    compute::copy(players.begin(), players.end(), host_players.begin(), queue);
    for (std::size_t i = 0; i < host_scores.size(); ++i) std::cout << host_scores[i] << ':' << host_players[i] << ' ';
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
