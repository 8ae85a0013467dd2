// What all the radix sorts share: the types and the arrays.
#pragma once

#include <kiln/detail/attributes.hpp>
#include <kiln/detail/language/function_writer.hpp>
#include <kiln/detail/runtime/call.hpp>

#include <algorithm>
#include <cstddef>

namespace kiln::detail {

inline constexpr std::size_t radix = 256;

/// The largest element that the passes rank. Larger ones go as values, behind a key that is worked out beforehand.
inline constexpr std::size_t max_radix_key_bytes = 16;

/// The size of the unsigned type that holds this many digits.
constexpr std::size_t bits_bytes(std::size_t digits) { return digits > 4 ? 8 : digits > 2 ? 4 : digits; }

/// What equal keys say about their elements.
enum class key_kind {
    derived,   // nothing
    integer,   // they are the same bits
    floating,  // they are the same bits, or zeros, or NaNs
};

struct radix_key {
    std::size_t bytes, digits;
    trace bits;  // from an element's raw bytes to an unsigned number of `digits` bytes.
    key_kind kind;
    std::size_t used_digits;  // any above these are zero
};

template <class Key>
radix_key trace_key(std::size_t bytes, std::size_t digits, const Key& key, key_kind kind = key_kind::derived) {
    const auto body = [&](trace& record) {
        record.returns(key(record.parameter(raw_type(bytes))), raw_type(bits_bytes(digits)));
    };
    return {bytes, digits, trace(body), kind, digits};
}

/// What decides the source of a radix sort. The recipe of each derives from it.
struct radix_format {
    const radix_key& key;
    std::size_t value_bytes;

    std::size_t value_words() const { return word_count(value_bytes); }
    std::size_t value_word_bytes() const { return value_bytes == 0 ? 0 : word_bytes(value_bytes); }

    std::size_t variant() const { return (value_bytes * 4 + static_cast<std::size_t>(key.kind)) * 16 + key.digits; }
    graph_list graphs() const { return {&key.bits}; }

    /// What kernels/sort/columns.cl asks for.
    KILN_DETAIL_COLD void describe_columns(source& code) const {
        function_writer(code, key.bits).write("key");
        code.alias("sort_key_t", raw_type(key.bytes));
        code.alias("bits_t", raw_type(bits_bytes(key.digits)));
        code.alias("value_word_t", raw_type(word_bytes(value_bytes)));
        code.define("KEY_DIGITS", key.digits);
        code.define("VALUE_WORDS", value_words());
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

/// JOB_PARAMETERS in kernels/sort/columns.cl.
struct job_arguments {
    const trace& key;
    columns data, spare;
    std::size_t count;

    KILN_DETAIL_SHARED void for_each_argument(argument_setter& set) const {
        set(key);
        set(data);
        set(spare);
        set(index{count});
    }
};

struct radix_job {
    radix_format format;
    columns data;
    std::size_t count;

    std::size_t largest_index() const {
        return std::max(data.keys.offset + count, (data.values.offset + count) * format.value_words());
    }

    columns borrow_copy(call& run) const {
        columns copy;
        const bool values_are_larger = format.value_bytes > format.key.bytes;
        if (values_are_larger) copy.values.buffer = run.scratch(count * format.value_bytes);
        copy.keys.buffer = run.scratch(count * format.key.bytes);
        if (!values_are_larger) copy.values.buffer = run.scratch(count * format.value_bytes);
        return copy;
    }

    job_arguments with_spare(const columns& spare) const { return {format.key.bits, data, spare, count}; }

    /// The launches that kernels/sort/pass.cl plans for.
    std::size_t pass_count() const { return format.key.used_digits + format.key.used_digits % 2; }
};

}  // namespace kiln::detail
