/// \file
/// Kernels that are written in OpenCL C.
#pragma once

#include <kiln/detail/language/user_code.hpp>
#include <kiln/detail/map/user_kernel.hpp>
#include <kiln/detail/range/bounded.hpp>
#include <kiln/detail/range/named_type.hpp>
#include <kiln/detail/runtime/checked_call.hpp>
#include <kiln/view.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace kiln {

/// The OpenCL C that kiln::launch runs.
struct kernel_text {
    /// Takes a body that needs no helpers.
    kernel_text(const char* statements) : body(statements) {}
    /// Takes a body and its helpers.
    kernel_text(std::string statements, std::string declarations = {})
        : body(std::move(statements)), helpers(std::move(declarations)) {}

    /// The statements that run for each index.
    std::string body;
    std::string helpers;  ///< functions, types and macros that the body uses
};

class argument;
void launch(const kernel_text& text, std::size_t count, const std::vector<argument>& arguments,
            const execution& where = {});

/// A value or a range that the text of kiln::launch sees under a name.
class argument {
public:
    /// A value of any trivially copyable type, or else a range: a device container, a view or a span.
    template <class T>
    argument(std::string name, const T& value) : argument(std::move(name)) {
        if constexpr (detail::is_view_or_span<T>) {
            add_range<T::is_writable>(value.range(), value.size());
        } else if constexpr (detail::is_buffer_container<T>) {
            add_range<true>(detail::as_range(value.begin()), value.size());
        } else {
            add([value](detail::trace& record) { record.result = detail::to_named(detail::lift(value)); });
        }
    }

    /// A device range of any kind.
    template <class Iterator>
    argument(std::string name, const Iterator& first, const Iterator& last) : argument(std::move(name)) {
        add_range<detail::range_of<Iterator>::is_writable>(detail::as_range(first), kiln::view(first, last).size());
    }

    /// A `global` pointer into a buffer, for atomics and the like. Nothing checks its use.
    template <class T>
    static argument pointer(std::string name, const boost::compute::buffer_iterator<T>& first) {
        const detail::device_memory memory = detail::as_range(first).memory;
        argument result(std::move(name));
        result.parts_.memory.push_back({memory, {}});
        result.add([memory](detail::trace& record) {
            const detail::device_type type = detail::named_type<T>();
            record.result = record.formula(
                type.pointer(), "$0 + $1",
                {detail::capture_pointer(memory, type), detail::node_of(detail::lift(std::uint64_t{memory.offset}))});
        });
        return result;
    }

private:
    friend void launch(const kernel_text& text, std::size_t count, const std::vector<argument>& arguments,
                       const execution& where);

    explicit argument(std::string name) { parts_.name = std::move(name); }

    template <class Body>
    void add(const Body& body) {
        parts_.recorders.emplace_back(body);
    }

    template <bool IsWritable, class Range>
    void add_range(const Range& range, std::size_t size) {
        using value = typename Range::value_type;
        parts_.is_range = true;
        detail::memory_list list;
        range.list_memory(list, {size});
        parts_.memory.assign(list.uses.begin(), list.uses.end());
        add([range, size](detail::trace& record) {
            record.result = detail::to_named(detail::load_within(range, size, detail::index_parameter(record)));
        });
        if constexpr (IsWritable) {
            add([range, size](detail::trace& record) {
                const detail::index_expr i = detail::index_parameter(record);
                detail::store_within(range, size, i,
                                     detail::from_named<value>(record.parameter(detail::named_type<value>())));
            });
        }
    }

    detail::user_argument parts_;
};

/// Runs OpenCL C of your own once for each index `i` from 0 up to `count`, through Kiln's generator and cache.
/// kiln::for_each_index does the same in C++.
///
///     kiln::vector<int> x{1, 2, 3}, y{10, 20, 30};
///     kiln::launch("store(y, i, a * load(x, i) + load(y, i));", 3, {{"x", x}, {"y", y}, {"a", 2}});
///     assert((y.to_host() == std::vector{12, 24, 36}));
///
/// The body sees the index `i`, which is unsigned, and each argument under its name. A range R of any kind offers
/// `load(R, index)`, `store(R, index, value)` and the type `R_value`, to the helpers too. An index out of range reads
/// zero bytes and writes nothing. Work-items run in no order, and must not use barriers. Arguments may overlap.
///
/// In the text, an enum or a strong type is its number, and a vector type is `float4` or the like. A tuple has the
/// members `v0`, `v1` and so on, and a `std::array` has `elements`. A KILN_STRUCT has its own name, without namespaces,
/// and its own members. A name that is a keyword of OpenCL C gets an underscore after it, as in `local_`.
///
/// \cost It takes one launch and no scratch. The program is built once for each text and set of argument names and
/// types.
/// \errors It throws kiln::invalid_argument for a bad range or name, and kiln::build_error if the text does not
/// compile.
inline void launch(const kernel_text& text, std::size_t count, const std::vector<argument>& arguments,
                   const execution& where) {
    detail::checked_call call("launch", where);
    std::vector<const detail::user_argument*> checked;
    for (const argument& each : arguments) {
        const std::string& name = each.parts_.name;
        if (!detail::is_free_name(name) || name == "i")
            call.reject({"'", name, "' cannot name an argument. Use an OpenCL C identifier other than i and kiln_..."});
        for (const detail::user_argument* earlier : checked) {
            if (earlier->name == name) call.reject({"two arguments are called '", name, "'"});
        }
        for (const detail::memory_use& use : each.parts_.memory) call.touches({use.memory, use.used, name.c_str()});
        checked.push_back(&each.parts_);
    }
    detail::run_user_kernel(call, text.helpers, text.body, checked, call.limited(count));
}

}  // namespace kiln
