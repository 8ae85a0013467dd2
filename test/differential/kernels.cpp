// Random programs, each run as a kernel, with kiln::on_host, and as plain C++. They have nested loops and branches,
// jumps, variables of inner blocks, arrays, structs, mixed integer types, and spans of several types over one buffer.
// KILN_TEST_KERNELS says how many there are, and KILN_TEST_SEED is the first one's seed.
#include <kiln/kiln.hpp>

#include "support/guarded.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <utility>
#include <vector>

// These programs mix types on purpose.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"

struct drawn_record {
    std::uint8_t tag, spare;
    std::int16_t half;
    std::array<std::uint32_t, 3> words;
};
KILN_STRUCT(drawn_record, tag, half, words)

using namespace support;

// NOLINTBEGIN(misc-no-recursion): programs are trees, of a bounded depth
namespace {

using word = std::uint32_t;
constexpr word own_words = 32, index_count = 48;  // Each index has so many words of the buffer to itself.

enum class kind { assign, swap, copy_record, leave_loop, next_iteration, leave_body, branch, counted, repeat, scope };

struct statement {
    kind what;
    std::array<word, 6> draws;
    std::vector<statement> first, second;
};

std::vector<statement> draw_block(std::mt19937& random, int depth, bool is_in_loop) {
    std::vector<statement> block(depth == 0 ? 9 : 1 + random() % 4);
    for (statement& each : block) {
        for (word& draw : each.draws) draw = random();
        const word roll = random() % (depth < 3 ? 20 : 12);
        each.what = roll < 7 ? kind::assign : roll < 12 ? kind(roll - 6) : kind(6 + roll % 4);
        const bool needs_loop = each.what == kind::leave_loop || each.what == kind::next_iteration;
        if (needs_loop && !is_in_loop) each.what = kind::assign;
        if (each.what < kind::branch) continue;
        each.first =
            draw_block(random, depth + 1, is_in_loop || each.what == kind::counted || each.what == kind::repeat);
        if (each.what == kind::branch && random() % 2 == 0) each.second = draw_block(random, depth + 1, is_in_loop);
    }
    return block;
}

/// The variables are plain or Kiln's. `Memory` reads and writes the buffer as words, as bytes or as records.
template <template <class> class Variable, class Memory>
struct machine {
    using wide = Variable<std::uint64_t>;

    machine(const Memory& buffer, const Variable<word>& i) : memory(buffer), base(i * own_words), a(i), c(i * 77777U) {}

    const Memory& memory;
    Variable<word> base, a;
    Variable<std::int32_t> c;
    Variable<std::int8_t> narrow{};
    Variable<std::uint16_t> half{};
    wide large{};
    Variable<drawn_record> record{};
    Variable<std::array<word, 5>> table{};
    std::vector<Variable<word>*> scopes{&a};  // It has the variables of the open blocks.

    Variable<word>& local(word draw) { return *scopes[draw % scopes.size()]; }

    template <class Visit>
    wide with_number(word draw, const Visit& visit) {
        const word which = draw % 7;
        if (which == 0) return visit(c);
        if (which == 1) return visit(narrow);
        if (which == 2) return visit(half);
        if (which == 3) return visit(large);
        return which == 4 ? wide(visit(record.half)) : wide(visit(local(draw / 7)));
    }

    /// Calls visit(reference) with a variable, a member, an element or memory. Some indices are out of range.
    template <class Visit>
    wide with_place(word draw, const Visit& visit) {
        const Variable<word> index = local(draw >> 8) >> draw % 5;
        const Variable<word> astray = kiln::select(index % 11U == 10U, 1U << 28, 0U);
        switch (draw % 12) {
            case 0:
                return memory.element(table, index % 7U, visit);
            case 1:
                return memory.element(record.words, index % 4U, visit);
            case 2:
                return visit(record.tag);
            case 3:
                return memory.words(base + index % 8U + astray, visit);
            case 4:
                return memory.bytes(4U * base + index % 32U + astray, visit);
            case 5:
                return memory.records(base / 4U + index % 2U,
                                      [&](auto& whole) { return memory.element(whole.words, a % 4U, visit); });
            default:
                return with_number(draw / 12, visit);
        }
    }

    wide value(const statement& of) {
        const wide loaded = with_place(of.draws[1], [](auto& place) { return kiln::cast<std::uint64_t>(place); });
        return loaded + with_number(of.draws[2], [&](const auto& x) {
                   return with_number(of.draws[3], [&](const auto& y) -> wide {
                       const word which = of.draws[4] % 6;
                       if (which == 0) return kiln::cast<word>(x) * y + of.draws[5];
                       if (which == 1) return x ^ y >> (of.draws[5] & 7U);
                       if (which == 2) return kiln::select(x < y || x == 3, x, ~y);
                       if (which == 3) return x / ((y & 63) + 2);
                       return which == 4 ? wide(kiln::min(x, y))
                                         : wide(kiln::select(y > 0 && x % ((y & 7) | 1) == 0, x & y, 5));
                   });
               });
    }

    Variable<bool> holds(const statement& of, word one_in) { return value(of) % one_in == 0U; }

    void run_simple(const statement& each) {
        if (each.what == kind::swap) {
            std::swap(local(each.draws[0]), local(each.draws[1]));
        } else if (each.what == kind::copy_record) {
            memory.records(base / 4U + each.draws[0] % 2,
                           [&](auto& whole) { return std::swap(whole, record), wide(); });
        } else {
            const wide next = value(each);
            with_place(each.draws[0], [&](auto& place) {
                return each.draws[5] % 2 == 0 ? place = kiln::cast<kiln::value_t<decltype(place)>>(next)
                                              : place ^= next,
                                                wide();
            });
        }
    }

    /// Writes all variables to the second half of the index's words.
    void dump() {
        word next = 16;
        const auto put = [&](const Variable<word>& x) {
            memory.words(base + next++, [&](auto& to) { return to = x, wide(); });
        };
        put(a), put(c), put(narrow), put(half), put(large), put(large >> 32), put(record.tag), put(record.half);
        for (std::size_t k = 0; k < 3; ++k) put(record.words[k]);
        for (std::size_t k = 0; k < 5; ++k) put(table[k]);
    }
};

struct plain_memory {
    std::vector<word>& buffer;

    template <class Array, class Visit>
    static std::uint64_t element(Array& array, word index, const Visit& visit) {
        word nowhere = 0;
        return visit(index < array.size() ? array[index] : nowhere);
    }

    template <class T, class Visit>
    std::uint64_t access(std::size_t index, const Visit& visit) const {
        T copy{};
        if ((index + 1) * sizeof(T) > buffer.size() * sizeof(word)) return visit(copy);
        char* const at = reinterpret_cast<char*>(buffer.data()) + index * sizeof(T);
        std::memcpy(&copy, at, sizeof(T));
        const std::uint64_t result = visit(copy);
        std::memcpy(at, &copy, sizeof(T));
        return result;
    }

    template <class Visit>
    std::uint64_t words(word index, const Visit& visit) const {
        return access<word>(index, visit);
    }
    template <class Visit>
    std::uint64_t bytes(word index, const Visit& visit) const {
        return access<std::int8_t>(index, visit);
    }
    template <class Visit>
    std::uint64_t records(word index, const Visit& visit) const {
        return access<drawn_record>(index, visit);
    }
};

template <class T>
using plain = T;

/// Returns the jump that ended the block, or else kind::assign.
kind run_plain(machine<plain, plain_memory>& state, const std::vector<statement>& block) {
    const auto run_with = [&](word own, const std::vector<statement>& inner) {
        state.scopes.push_back(&own);
        const kind ending = run_plain(state, inner);
        state.scopes.pop_back();
        return ending;
    };
    for (const statement& each : block) {
        kind ending = kind::assign;
        if (each.what <= kind::copy_record) {
            state.run_simple(each);
        } else if (each.what <= kind::leave_body) {
            if (state.holds(each, each.what == kind::leave_body ? 17 : 3)) return each.what;
        } else if (each.what == kind::branch) {
            ending = run_plain(state, state.holds(each, 2) ? each.first : each.second);
        } else if (each.what == kind::scope) {
            ending = run_with(state.local(each.draws[0]), each.first);
        } else {
            const word rounds = each.what == kind::counted ? state.value(each) % 4 : 3;
            for (word k = 0; k < rounds && (each.what == kind::counted || !state.holds(each, 5)); ++k) {
                const kind jump = run_with(each.what == kind::counted ? k : 0, each.first);
                if (jump == kind::leave_body) return jump;
                if (jump == kind::leave_loop) break;
            }
        }
        if (ending != kind::assign) return ending;
    }
    return kind::assign;
}

template <class T>
auto span_as(const guarded<word>& buffer) {
    const compute::buffer_iterator<T> first(buffer.begin().get_buffer(),
                                            buffer.begin().get_index() * sizeof(word) / sizeof(T));
    return
        [all = kiln::span(first, first + std::size_t{index_count} * own_words * sizeof(word) / sizeof(T))](
            const kiln::var<word>& index, const auto& visit) -> kiln::var<std::uint64_t> { return visit(all[index]); };
}

struct span_memory {
    decltype(span_as<word>(std::declval<guarded<word>>())) words;
    decltype(span_as<std::int8_t>(std::declval<guarded<word>>())) bytes;
    decltype(span_as<drawn_record>(std::declval<guarded<word>>())) records;

    template <class Array, class Visit>
    static kiln::var<std::uint64_t> element(Array& array, const kiln::var<word>& index, const Visit& visit) {
        return visit(array[index]);
    }
};

void run_in_kiln(machine<kiln::var, span_memory>& state, const std::vector<statement>& block) {
    const auto run_with = [&](kiln::var<word> own, const std::vector<statement>& inner) {
        state.scopes.push_back(&own);
        const struct closing {  // On the host, a jump passes through here as an exception.
            ~closing() { scopes.pop_back(); }
            std::vector<kiln::var<word>*>& scopes;
        } scope{state.scopes};
        run_in_kiln(state, inner);
    };
    for (const statement& each : block) {
        if (each.what <= kind::copy_record) {
            state.run_simple(each);
        } else if (each.what == kind::leave_body) {
            kiln::if_(state.holds(each, 17), kiln::return_);
        } else if (each.what < kind::leave_body) {
            kiln::if_(state.holds(each, 3), each.what == kind::leave_loop ? kiln::break_ : kiln::continue_);
        } else if (each.what == kind::branch) {
            kiln::if_(
                state.holds(each, 2), [&] { run_in_kiln(state, each.first); },
                [&] { run_in_kiln(state, each.second); });
        } else if (each.what == kind::scope) {
            run_with(state.local(each.draws[0]), each.first);
        } else if (each.what == kind::counted) {
            kiln::for_(0U, kiln::cast<word>(state.value(each) % 4), [&](auto k) { run_with(k, each.first); });
        } else {
            kiln::var<word> rounds;
            kiln::while_([&] { return rounds++ < 3U && !state.holds(each, 5); }, [&] { run_with({}, each.first); });
        }
    }
}

}  // namespace
// NOLINTEND(misc-no-recursion)

BOOST_AUTO_TEST_SUITE(random_kernels)

BOOST_AUTO_TEST_CASE(agree_with_plain_cpp) {
    const std::size_t first = number_in("KILN_TEST_SEED", 0), end = first + number_in("KILN_TEST_KERNELS", 12);
    for (std::size_t seed = first; seed < end; ++seed) {
        std::mt19937 random(seed);
        const std::vector<statement> program = draw_block(random, 0, false);
        const std::vector<word> initial = random_bits<word>(std::size_t{index_count} * own_words, seed);
        std::vector<word> expected = initial;
        const plain_memory memory{expected};
        for (word i = 0; i < index_count; ++i) {
            machine<plain, plain_memory> state(memory, i);
            if (run_plain(state, program) != kind::leave_body) state.dump();
        }
        for (const auto& place : {kiln::on_device(queue()), kiln::on_host(queue())}) {
            const guarded<word> buffer(initial, 4);
            const span_memory spans{span_as<word>(buffer), span_as<std::int8_t>(buffer), span_as<drawn_record>(buffer)};
            const auto body = [&](auto i) {
                machine<kiln::var, span_memory> state(spans, i);
                run_in_kiln(state, program);
                state.dump();
            };
            kiln::for_each_index(index_count, body, place);
            BOOST_TEST(buffer.holds(expected),
                       "seed " << seed << (place.where == kiln::place::host ? ", on the host" : ""));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
