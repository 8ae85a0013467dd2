#pragma once

#include <kiln/detail/language/audit.hpp>
#include <kiln/detail/language/faults.hpp>
#include <kiln/detail/range/indexed.hpp>
#include <kiln/detail/range/memory.hpp>
#include <kiln/error.hpp>

#include <algorithm>
#include <atomic>

namespace kiln::detail {

inline std::atomic<std::uint64_t> views_made{0};

KILN_DETAIL_DEFINE indexed_memory::indexed_memory(const device_memory& elements, std::size_t count, bool lies_on_host,
                                                  bool may_be_written)
    : memory(elements),
      size(count),
      identity(views_made.fetch_add(1, std::memory_order_relaxed)),
      is_on_host(lies_on_host),
      is_written(may_be_written) {}

inline view_nodes& nodes_of_view(trace& record, const indexed_memory& view, const device_type& element) {
    for (std::size_t i = 0; i < record.views_in_use.size(); ++i) {
        if (record.views_in_use[i].view == view.identity) return record.views_in_use[i];
    }
    if (view.is_on_host) {
        throw invalid_argument(
            "kiln: a device cannot reach a view or a span of host memory. Copy that to a kiln::vector, or run "
            "kiln::for_each_index with kiln::on_host");
    }
    const std::uint64_t offset = view.memory.offset;
    const node_id array = record.add(operation::array, element.pointer(),
                                     {capture_pointer(view.memory, raw_type(1)), record.capture(raw_type(8), &offset)});
    record.views_in_use.push_back({view.identity, array, no_node, no_node});
    return record.views_in_use[record.views_in_use.size() - 1];
}

KILN_DETAIL_DEFINE location indexed_memory::locate(trace& record, const device_type& element, node_id index,
                                                   bool was_signed) const {
    view_nodes& nodes = nodes_of_view(record, *this, element);
    if (record.memory != nullptr) record.memory->add_indexed(memory, size, is_written);

    const std::size_t index_bytes = record.nodes[index].type.bytes;
    node_id& limit = index_bytes == 4 ? nodes.narrow_size : nodes.wide_size;
    const std::uint64_t count = size;  // Hosts are little-endian, as devices are.
    if (limit == no_node) limit = record.capture(raw_type(index_bytes), &count);

    location at;
    at.serial = record.serial;
    at.array = nodes.array;
    at.index = index;
    at.guard = guard_index(record, index, limit, was_signed);
    at.alignment = static_cast<std::uint8_t>(element.alignment());
    at.is_checked = is_checked || index_faults != nullptr;
    if (record.auditor != nullptr) {
        at.name = record.auditor->next_name();
        record.sign(mix(mix(reinterpret_cast<std::uintptr_t>(memory.handle), memory.offset), size));
    }
    return at;
}

KILN_DETAIL_DEFINE location indexed_memory::locate_on_host(std::uint64_t index) const {
    if (!is_on_host && (map_to_host == nullptr || memory.shared_context != nullptr)) refuse_index_on_host();
    location at;
    if (index >= size) return at;
    unsigned char* const first =
        is_on_host ? static_cast<unsigned char*>(memory.handle) : (*map_to_host)(memory.buffer());
    at.native = first + (memory.offset + static_cast<std::size_t>(index)) * memory.element_bytes;
    return at;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void refuse_index_on_host() {
    if (map_to_host == nullptr) trace::refuse_use_outside();
    throw unsupported(
        "kiln::for_each_index: with kiln::on_host, a view must be of a host array or of a plain buffer. Copy any other "
        "range to a kiln::vector first");
}

}  // namespace kiln::detail
