// What all the radix sorts share: the types, the arrays, and the way back and forth between data and scratch.
#pragma once

#include <kiln/detail/codegen/source.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t radix = 256;

/// A sort's element sizes, in bytes unless named otherwise.
struct radix_sizes {
    std::size_t key, digits, value_word, value_words;

    std::size_t value() const { return value_word * value_words; }
};

/// Order is as in codegen/key_order.hpp. Value is an opaque, of no bytes when there are only keys.
template <class Order, class Value>
struct radix_types {
    static constexpr radix_sizes sizes{Order::key_bytes, Order::digits, Value::word_bytes, Value::words};

    static void describe(source& code) {
        Order::describe(code);
        code.alias<typename Value::word>("value_word_t");
        code.define("VALUE_WORDS", Value::words);
    }
};

/// One side of a sort: COLUMN_PARAMETERS in kernels/sort/columns.cl. Offsets count elements.
struct columns {
    position keys, values;

    void for_each_argument(argument_setter& set) const {
        set(keys);
        set(values);
    }
};

struct radix_job {
    radix_sizes sizes;
    columns data;
    std::size_t count;

    std::size_t largest_index() const {
        return std::max(data.keys.offset + count, (data.values.offset + count) * sizes.value_words);
    }

    columns borrow_copy(call& run) const {
        columns copy;
        const bool values_are_larger = sizes.value() > sizes.key;
        if (values_are_larger) copy.values.buffer = run.scratch(count * sizes.value());
        copy.keys.buffer = run.scratch(count * sizes.key);
        if (!values_are_larger) copy.values.buffer = run.scratch(count * sizes.value());
        return copy;
    }

    /// Calls pass(from, to, number) for each digit, from the lowest, and leaves the result in the data. The first pass
    /// writes only scratch, so a driver that finds out then that it has no memory has done no harm.
    template <class Pass>
    void for_each_digit(call& run, const columns& copy, Pass pass) const {
        for (cl_uint number = 0; number < sizes.digits; ++number) {
            const bool outward = number % 2 == 0;
            pass(outward ? data : copy, outward ? copy : data, number);
        }
        if (sizes.digits % 2 != 0) {
            run.copy(copy.keys, data.keys.in_parts(sizes.key), count * sizes.key);
            run.copy(copy.values, data.values.in_parts(sizes.value()), count * sizes.value());
        }
    }
};

}  // namespace kiln::detail
