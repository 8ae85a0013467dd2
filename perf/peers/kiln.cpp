#include "harness/host_workspace.hpp"
#include "harness/opencl_workspace.hpp"
#include "peers/peers.hpp"
#include "peers/primitives.hpp"
#include "problems/ball_type.hpp"
#include "problems/problems.hpp"

#include <kiln/algorithm/copy.hpp>
#include <kiln/algorithm/miniball.hpp>
#include <kiln/algorithm/reverse.hpp>
#include <kiln/algorithm/segmented_sort.hpp>
#include <kiln/algorithm/sequence.hpp>
#include <kiln/algorithm/sort.hpp>
#include <kiln/algorithm/sort_by_key.hpp>
#include <kiln/algorithm/transform.hpp>
#include <kiln/iterator.hpp>
#include <kiln/vector.hpp>
#include <kiln/version.hpp>

namespace perf {
namespace {

preparer reverse_with(kiln::reverse_variant variant) {
    return on_range<opencl_workspace>(
        [variant](auto first, auto last, auto& data) { kiln::reverse(first, last, variant, data.queue()); });
}

/// Prepares call(dimension, first, last, balls_first, workspace), where `dimension` is a std::integral_constant.
template <class Workspace, class Call>
prepared_call prepare_balls(const problem& task, cl_command_queue queue, Call call) {
    const auto data = std::make_shared<Workspace>(task, queue);
    return with_ball_type(task.load, [&](auto type) {
        using ball = decltype(type);
        using T = decltype(ball::radius);
        return prepared_call{data, [data, call] {
                                 call(std::tuple_size<decltype(ball::center)>{}, data->template begin<T>(0),
                                      data->template end<T>(0), data->template begin<ball>(1), *data);
                             }};
    });
}

preparer miniball_with(kiln::miniball_variant variant) {
    return [variant](const problem& task, cl_command_queue queue) {
        const std::size_t points = task.load.points;
        if (variant == kiln::miniball_variant::per_work_item && points > std::size_t{1} << 16)
            throw not_applicable("one work-item would take too long over so many points");
        return prepare_balls<opencl_workspace>(task, queue, [=](auto d, auto first, auto last, auto balls, auto& data) {
            kiln::miniball<d.value>(first, last, points, balls, variant, data.queue());
        });
    };
}

prepared_call prepare_miniball_by_offsets(const problem& task, cl_command_queue queue) {
    if (task.load.size * task.load.points > UINT32_MAX) throw not_applicable("its offsets have 32 bits");
    const boost::compute::command_queue shared(queue);
    const auto offsets = std::make_shared<kiln::vector<std::uint32_t>>(task.load.size + 1, shared);
    kiln::sequence(offsets->begin(), offsets->end(), 0, task.load.points, shared);
    return prepare_balls<opencl_workspace>(task, queue, [=](auto d, auto first, auto last, auto balls, auto& data) {
        kiln::miniball<d.value>(first, last, offsets->begin(), offsets->end(), balls, data.queue());
    });
}

prepared_call prepare_miniball_on_host(const problem& task, cl_command_queue queue) {
    const std::size_t points = task.load.points;
    return prepare_balls<host_workspace>(task, queue, [=](auto d, auto first, auto last, auto balls, auto& /*data*/) {
        kiln::miniball<d.value>(first, last, points, balls, kiln::on_host);
    });
}

/// Sorts the same pairs as one array of structs, which is packed and unpacked outside the timing.
template <class T>
prepared_call prepare_records(const std::shared_ptr<opencl_workspace>& data, std::size_t count) {
    const auto records = std::make_shared<kiln::vector<std::pair<T, sort_value>>>(count, data->queue());
    const auto columns = kiln::make_zip_iterator(data->begin<T>(0), data->begin<sort_value>(1));
    const auto copy = [data, size = static_cast<std::ptrdiff_t>(count)](auto from, auto to) {
        kiln::reverse(to, kiln::reverse_copy(from, from + size, to, data->queue()), data->queue());
        data->finish();
    };
    const auto pack = [](auto both) { return kiln::make_pair(kiln::get<0>(both), kiln::get<1>(both)); };
    return {data,
            [=] {
                kiln::stable_sort(records->begin(), records->end(), kiln::by([](auto record) { return record.first; }),
                                  data->queue());
            },
            [=] { copy(kiln::make_transform_iterator(columns, pack), records->begin()); },
            [=] { copy(records->begin(), columns); }};
}

prepared_call prepare_sort_by_member(const problem& task, cl_command_queue queue) {
    const auto data = std::make_shared<opencl_workspace>(task, queue);
    return with_type(task.load.type, [&](auto zero) { return prepare_records<decltype(zero)>(data, task.load.size); });
}

/// Prepares sort(first, last, queue) on uint32 keys in host memory.
template <class Sort>
prepared_call prepare_host_keys(const problem& task, cl_command_queue queue, Sort sort) {
    if (task.load.type != element_type::uint32) throw not_applicable("measured on uint32 only");
    const auto data = std::make_shared<host_workspace>(task, queue);
    return {data, [data, sort, device_queue = boost::compute::command_queue(queue)]() mutable {
                sort(data->begin<cl_uint>(0), data->end<cl_uint>(0), device_queue);
            }};
}

/// Kiln's own choice puts off a build, so the device sorts twice beforehand, which builds its fastest method.
template <kiln::place Place>
prepared_call prepare_sort_host(const problem& task, cl_command_queue queue) {
    const auto in_place = [&](kiln::place chosen) {
        return prepare_host_keys(task, queue, [chosen](auto first, auto last, auto& device_queue) {
            kiln::sort(first, last, kiln::detail::placement(chosen, &device_queue));
        });
    };
    for (int done = 0; done < 2 && Place == kiln::place::automatic; ++done) in_place(kiln::place::device).call();
    return in_place(Place);
}

/// A comparator with typed parameters runs only on the host.
prepared_call prepare_sort_host_by_comparator(const problem& task, cl_command_queue queue) {
    return prepare_host_keys(task, queue, [](auto first, auto last, auto& /*device_queue*/) {
        kiln::sort(first, last, [](cl_uint a, cl_uint b) { return a < b; });
    });
}

/// Does what a careful user would: it keeps a device vector, and transfers the keys each way.
prepared_call prepare_sort_with_transfers(const problem& task, cl_command_queue queue) {
    const auto copy = std::make_shared<kiln::vector<cl_uint>>(task.load.size, boost::compute::command_queue(queue));
    return prepare_host_keys(task, queue, [copy](cl_uint* first, cl_uint* /*last*/, auto& device_queue) {
        device_queue.enqueue_write_buffer_async(copy->get_buffer(), 0, copy->size() * sizeof(cl_uint), first);
        kiln::sort(copy->begin(), copy->end(), device_queue);
        device_queue.enqueue_read_buffer(copy->get_buffer(), 0, copy->size() * sizeof(cl_uint), first);
    });
}

prepared_call prepare_transform_host(const problem& task, cl_command_queue queue) {
    const auto call = [device_queue = boost::compute::command_queue(queue)](const auto& a, host_workspace& /*data*/) {
        kiln::transform(a[0].first, a[0].last, a[1].first, triple_and_add_one(), kiln::on_device(device_queue));
    };
    return on_uint32<host_workspace>(call)(task, queue);
}

/// Uploads, transforms and downloads one after the other, through a device vector that it keeps.
prepared_call prepare_transform_in_turn(const problem& task, cl_command_queue queue) {
    const boost::compute::command_queue shared(queue);
    const auto copy = std::make_shared<kiln::vector<std::uint32_t>>(task.load.size, shared);
    const auto call = [copy, shared](const auto& a, host_workspace& /*data*/) {
        kiln::copy(a[0].first, a[0].last, copy->begin(), shared);
        kiln::transform(*copy, *copy, triple_and_add_one(), shared);
        kiln::copy(copy->begin(), copy->end(), a[1].first, shared);
    };
    return on_uint32<host_workspace>(call)(task, queue);
}

}  // namespace

peer kiln_peer() {
    const auto sequence = [](auto first, auto last, auto& data) { kiln::sequence(first, last, data.queue()); };
    const auto sort = [](auto first, auto last, auto& data) { kiln::sort(first, last, data.queue()); };
    const auto sort_by_key = [](auto first, auto last, opencl_workspace& data) {
        kiln::stable_sort_by_key(first, last, data.begin<sort_value>(1), data.queue());
    };
    const auto sort_by_comparator = [](auto first, auto last, auto& data) {
        kiln::sort(
            first, last, [](auto a, auto b) { return a < b; }, data.queue());
    };
    const auto segmented_sort = [](auto first, auto last, opencl_workspace& data) {
        kiln::segmented_sort(first, last, data.begin<segment_offset>(1), data.end<segment_offset>(1), data.queue());
    };
    const auto segmented_sort_by_key = [](auto first, auto last, opencl_workspace& data) {
        kiln::segmented_sort_by_key(first, last, data.begin<sort_value>(1), data.begin<segment_offset>(2),
                                    data.end<segment_offset>(2), data.queue());
    };
    return {"Kiln",
            KILN_VERSION_STRING,
            {
                {"reverse", "Kiln", reverse_with(kiln::reverse_variant::automatic)},
                {"reverse", "Kiln global", reverse_with(kiln::reverse_variant::global)},
                {"reverse", "Kiln local_tile", reverse_with(kiln::reverse_variant::local_tile)},
                {"sequence", "Kiln", on_range<opencl_workspace>(sequence)},
                {"sort", "Kiln", on_range<opencl_workspace>(sort)},
                {"sort_by_key", "Kiln", on_range<opencl_workspace>(sort_by_key)},
                {"sort_by_key", "Kiln by member", prepare_sort_by_member},
                {"sort_by_comparator", "Kiln", on_range<opencl_workspace>(sort_by_comparator)},
                {"segmented_sort", "Kiln", on_range<opencl_workspace>(segmented_sort)},
                {"segmented_sort_by_key", "Kiln", on_range<opencl_workspace>(segmented_sort_by_key)},
                {"sort_host", "Kiln", prepare_sort_host<kiln::place::automatic>},
                {"sort_host", "Kiln on_host", prepare_sort_host<kiln::place::host>},
                {"sort_host", "Kiln on_device", prepare_sort_host<kiln::place::device>},
                {"sort_host", "device with transfers", prepare_sort_with_transfers},
                {"sort_host_by_comparator", "Kiln", prepare_sort_host_by_comparator},
                {"transform_host", "Kiln", prepare_transform_host},
                {"transform_host", "Kiln in turn", prepare_transform_in_turn},
                {"miniball", "Kiln", miniball_with(kiln::miniball_variant::automatic)},
                {"miniball", "Kiln offsets", prepare_miniball_by_offsets},
                {"miniball", "Kiln per_work_item", miniball_with(kiln::miniball_variant::per_work_item)},
                {"miniball", "Kiln host", prepare_miniball_on_host},
            }};
}

}  // namespace perf
