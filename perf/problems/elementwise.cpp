// In these problems, each element of the result is known from its index.
#include "harness/random.hpp"
#include "problems/problems.hpp"

#include <utility>

namespace perf {
namespace {

template <class T, class Expected>
std::string compare(const array& result, const Expected& expected) {
    const T* const found = result.begin<T>();
    return count_faults(result.count, "elements are wrong", [=](std::size_t i) { return found[i] != expected(i); });
}

template <class T>
std::string find_copy_fault(const arrays& initial, const arrays& result) {
    return compare<T>(result[1], [source = initial[0].begin<T>()](std::size_t i) { return source[i]; });
}

template <class T>
std::string find_reverse_fault(const arrays& initial, const arrays& result) {
    const T* const end = initial[0].begin<T>() + initial[0].count;
    return compare<T>(result[0], [end](std::size_t i) { return *(end - 1 - i); });
}

template <class T>
std::string find_sequence_fault(const arrays& /*initial*/, const arrays& result) {
    return compare<T>(result[0], [](std::size_t i) { return static_cast<T>(i); });
}

template <class T>
problem with_uniform_elements(const workload& load, decltype(problem::find_fault) find_fault) {
    problem made{load, {}, std::move(find_fault)};
    made.initial.push_back(make_array(load.offset, load.size, [](std::size_t i) { return uniform<T>(i); }));
    return made;
}

}  // namespace

problem copy_problem(const workload& load) {
    return with_type(load.type, [&load](auto zero) {
        using T = decltype(zero);
        problem made = with_uniform_elements<T>({load.type, load.size}, find_copy_fault<T>);
        made.initial.push_back(make_guarded_array(0, load.size, sizeof(T)));
        return made;
    });
}

problem empty_problem(const workload& load) {
    return {load, {}, [](const arrays& /*initial*/, const arrays& /*result*/) { return std::string(); }};
}

problem reverse_problem(const workload& load) {
    return with_type(load.type, [&load](auto zero) {
        using T = decltype(zero);
        return with_uniform_elements<T>(load, find_reverse_fault<T>);
    });
}

problem sequence_problem(const workload& load) {
    return with_type(load.type, [&load](auto zero) {
        using T = decltype(zero);
        return with_uniform_elements<T>(load, find_sequence_fault<T>);
    });
}

}  // namespace perf
