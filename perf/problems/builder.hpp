// Builds the problems on words, whose results are compared with arrays that the host has worked out.
#pragma once

#include "harness/random.hpp"
#include "problems/primitives.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace perf {

/// Builds a problem array by array, in their order.
template <class Word>
class problem_builder {
public:
    using words = std::vector<Word>;

    explicit problem_builder(const workload& load) : made_{load, {}, {}} {
        if (load.size > UINT32_MAX) throw std::invalid_argument("this algorithm's lengths have 32 bits");
    }

    words uniform_words() const {
        words values(made_.load.size);
        parallel_for(values.size(), [&](std::size_t i) { values[i] = uniform<Word>(i); });
        return values;
    }

    /// The keys count up from 0.
    words keys_in_runs() const {
        words keys(made_.load.size);
        for (std::size_t i = 1; i < keys.size(); ++i) keys[i] = keys[i - 1] + (scramble(~i) % 4 == 0 ? 1 : 0);
        return keys;
    }

    /// Adds an array that starts as `given`, and must end up beginning with `expected`.
    problem_builder& update(const words& given, words expected) {
        made_.initial.push_back(make_array(made_.load.offset, given.size(), [&](std::size_t i) { return given[i]; }));
        expected_->push_back(std::move(expected));
        return *this;
    }

    problem_builder& input(const words& given) { return update(given, {}); }
    problem_builder& output(words expected) { return update(words(made_.load.size, ~Word{0}), std::move(expected)); }

    template <class Number>
    problem_builder& number(Number expected) {
        const auto value = static_cast<Word>(expected);
        return update({~value}, {value});
    }

    problem finish() {
        made_.find_fault = [expected = expected_](const arrays& /*initial*/, const arrays& result) {
            std::string fault;
            for (std::size_t index = 0; index < result.size() && fault.empty(); ++index) {
                const words& wanted = (*expected)[index];
                const Word* const found = result[index].template begin<Word>();
                fault = count_faults(wanted.size(), "elements are wrong",
                                     [&](std::size_t i) { return found[i] != wanted[i]; });
            }
            return fault;
        };
        return std::move(made_);
    }

private:
    problem made_;
    std::shared_ptr<std::vector<words>> expected_ = std::make_shared<std::vector<words>>();
};

/// Calls add_arrays(builder), with the builder for the workload's type.
template <class Adder>
problem build(const workload& load, Adder add_arrays) {
    return with_word_type(load.type, [&](auto zero) {
        problem_builder<decltype(zero)> builder(load);
        add_arrays(builder);
        return builder.finish();
    });
}

}  // namespace perf
