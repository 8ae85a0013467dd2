// Builds a linear bounding volume hierarchy and queries it, with every kernel a C++ lambda.
//
// The tree is Karras's ("Maximizing parallelism in the construction of BVHs, octrees, and k-d trees", 2012). Its leaves
// are the triangles in the order of their Morton codes. Inner node i begins or ends at leaf i, and node 0 is the root.
#pragma once

#include "bvh/scene.hpp"

#include <kiln/kiln.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

KILN_STRUCT(bvh::Vec, x, y, z)
KILN_STRUCT(bvh::Box, low, high)
KILN_STRUCT(bvh::Child, node, last_leaf)
KILN_STRUCT(bvh::Node, boxes, children)
KILN_STRUCT(bvh::Pair, first, second)

namespace bvh {

using kiln::constant;
using Sphere = kiln::ball<float, 3>;

/// It needs at least two triangles.
struct Tree {
    Tree(kiln::vector<Vec> corners, boost::compute::command_queue own_queue)
        : queue(std::move(own_queue)), vertices(std::move(corners)) {}

    boost::compute::command_queue queue;
    kiln::vector<Vec> vertices;
    std::size_t size = vertices.size() / 3;
    int leaf_count = static_cast<int>(size);

    kiln::vector<std::uint32_t> codes = kiln::vector<std::uint32_t>(size, queue);
    kiln::vector<int> triangles = kiln::vector<int>(size, queue);  // It has each leaf's triangle.
    kiln::vector<Box> leaf_boxes = kiln::vector<Box>(size, queue);
    kiln::vector<Node> nodes = kiln::vector<Node>(size - 1, queue);
    /// These have 2 * parent + side, for the inner nodes and for the leaves.
    kiln::vector<int> node_parents = kiln::vector<int>(size - 1, queue);
    kiln::vector<int> leaf_parents = kiln::vector<int>(size, queue);
    kiln::vector<int> arrivals = kiln::vector<int>(size - 1, queue);

    kiln::vector<int> pair_ends = kiln::vector<int>(size, queue);  // It says where each leaf's pairs end.
    kiln::vector<Pair> pairs;
    std::size_t pair_count = 0;
    kiln::vector<Sphere> spheres = kiln::vector<Sphere>((size + cluster_size - 1) / cluster_size, queue);
};

/// Puts two zeros before each of the ten bits of a cell's number.
template <class Sum>
auto spread_cell(const Sum& three_coordinates) {
    auto bits = kiln::cast<std::uint32_t>(kiln::fmin(three_coordinates * (1024 / 3.0F), 1023.0F));
    bits = (bits * 0x00010001U) & 0xff0000ffU;
    bits = (bits * 0x00000101U) & 0x0f00f00fU;
    bits = (bits * 0x00000011U) & 0xc30c30c3U;
    return (bits * 0x00000005U) & 0x49249249U;
}

inline kiln::var<Box> unite(const kiln::var<Box>& a, const kiln::var<Box>& b) {
    return kiln::make<Box>(
        kiln::make<Vec>(kiln::fmin(a.low.x, b.low.x), kiln::fmin(a.low.y, b.low.y), kiln::fmin(a.low.z, b.low.z)),
        kiln::make<Vec>(kiln::fmax(a.high.x, b.high.x), kiln::fmax(a.high.y, b.high.y),
                        kiln::fmax(a.high.z, b.high.z)));
}

inline kiln::var<bool> overlap(const kiln::var<Box>& a, const kiln::var<Box>& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// Calls found(other leaf) for each later leaf whose box overlaps this one's. The tree's own links cannot be out of
/// range, and checking them would add up to 8% to the time, so the callers pass an unchecked view.
template <class Nodes, class Found>
void for_each_overlap(const Nodes& nodes, const kiln::var<int>& leaf, const kiln::var<Box>& box, const Found& found) {
    // Each level of the tree tells leaves apart by one more bit of their codes or of their numbers.
    kiln::var<std::array<int, 64>> stack(kiln::uninitialized);
    kiln::var<int> top;
    kiln::var<int> next;
    const auto visit_next = [&] {
        const auto node = nodes[next];
        next = constant<-1>;
        for (int side = 0; side < 2; ++side) {  // A plain loop is unrolled.
            const auto child = node.children[side];
            const auto descend = [&] {
                kiln::if_(next >= constant<0>, [&] { stack[top++] = next; });
                next = child.node;
            };
            kiln::if_(child.last_leaf > leaf && overlap(node.boxes[side], box),
                      [&] { kiln::if_(child.node >= constant<0>, descend, [&] { found(~child.node); }); });
        }
        kiln::if_(next < constant<0> && top > constant<0>, [&] { next = stack[--top]; });
    };
    kiln::while_([&] { return next >= constant<0>; }, visit_next);
}

struct Kernels {
    static void find_codes(const Tree& tree) {
        const auto body = [vertices = kiln::view(tree.vertices), codes = kiln::span(tree.codes),
                           triangles = kiln::span(tree.triangles)](auto i) {
            const auto first = constant<3> * i;
            const auto a = vertices[first], b = vertices[first + constant<1>], c = vertices[first + constant<2>];
            codes[i] =
                spread_cell(a.x + b.x + c.x) * 4 + spread_cell(a.y + b.y + c.y) * 2 + spread_cell(a.z + b.z + c.z);
            triangles[i] = i;
        };
        kiln::for_each_index(tree.leaf_count, body, tree.queue);
    }

    /// The searches test their own indices, and all others follow from those, so nothing here is checked again.
    static void link_nodes(const Tree& tree) {
        const auto body = [codes = kiln::view(tree.codes).unchecked(), nodes = kiln::span(tree.nodes).unchecked(),
                           node_parents = kiln::span(tree.node_parents).unchecked(),
                           leaf_parents = kiln::span(tree.leaf_parents).unchecked(),
                           arrivals = kiln::span(tree.arrivals).unchecked(),
                           count = static_cast<unsigned>(tree.size)](auto i) {
            // The leading bits that leaves i and j share. Their numbers tell equal codes apart.
            const auto code = codes[i];
            const auto prefix = [&](const auto& j) {
                const auto differs =
                    kiln::cast<std::uint64_t>(code ^ codes[j]) << constant<32> | kiln::cast<unsigned>(i ^ j);
                return kiln::select(kiln::cast<unsigned>(j) < count, kiln::clz(differs), constant<-1>);
            };
            const auto before = prefix(i - constant<1>), after = prefix(i + constant<1>);
            const auto direction = kiln::select(after > before, constant<1>, constant<-1>);

            // Returns the longest distance below `limit`, a power of two, at which more than `bits` are shared.
            const auto search = [&](auto limit, const auto& bits) {
                kiln::var<int> distance;
                const auto halve = [&] {
                    limit >>= constant<1>;
                    kiln::if_(prefix(i + (distance + limit) * direction) > bits, [&] { distance += limit; });
                };
                kiln::while_([&] { return limit > constant<1>; }, halve);
                return distance;
            };
            const auto outside = kiln::min(before, after);
            kiln::var<int> limit = constant<2>;
            kiln::while_([&] { return prefix(i + limit * direction) > outside; }, [&] { limit <<= constant<1>; });
            const auto other_end = i + search(limit, outside) * direction;
            const auto split = i + search(limit, prefix(other_end)) * direction + kiln::min(direction, constant<0>);

            // A child is a leaf if it is also that end of the node's range.
            const auto link = [&](const auto& child, const auto& end, const auto& side) {
                const auto own = constant<2> * i + side;
                kiln::if_(
                    child == end, [&] { leaf_parents[child] = own; }, [&] { node_parents[child] = own; });
                return kiln::select(child == end, ~child, child);
            };
            const auto last = kiln::max(i, other_end);
            const auto left = kiln::make<Child>(link(split, kiln::min(i, other_end), constant<0>), split);
            const auto right = kiln::make<Child>(link(split + constant<1>, last, constant<1>), last);
            nodes[i].children = kiln::make<std::array<Child, 2>>(left, right);
            arrivals[i] = constant<0>;
        };
        kiln::for_each_index(tree.leaf_count - 1, body, tree.queue);
    }

    /// Each leaf climbs toward the root. Of a node's two children, the one that arrives second takes both boxes on.
    static void fit_boxes(const Tree& tree) {
        const auto body = [vertices = kiln::view(tree.vertices), triangles = kiln::view(tree.triangles),
                           node_parents = kiln::view(tree.node_parents), leaf_parents = kiln::view(tree.leaf_parents),
                           leaf_boxes = kiln::span(tree.leaf_boxes), nodes = kiln::span(tree.nodes),
                           arrivals = kiln::span(tree.arrivals)](auto leaf) {
            const auto first = constant<3> * triangles[leaf];
            const auto around = [](const auto& vertex) { return kiln::make<Box>(vertex, vertex); };
            const auto a = vertices[first], b = vertices[first + constant<1>], c = vertices[first + constant<2>];
            auto box = unite(unite(around(a), around(b)), around(c));
            leaf_boxes[leaf] = box;

            auto link = leaf_parents[leaf];
            const auto climb = [&] {
                const auto parent = link >> constant<1>, side = link & constant<1>;
                auto& boxes = nodes[parent].boxes;
                kiln::atomic_store(boxes[side], box);
                kiln::fence();
                kiln::if_(kiln::atomic_add(arrivals[parent], 1) == 0 || parent == 0, kiln::break_);
                kiln::fence();
                box = unite(box, kiln::atomic_load(boxes[side ^ constant<1>]));
                link = node_parents[parent];
            };
            kiln::while_([] { return constant<true>; }, climb);
        };
        kiln::for_each_index(tree.leaf_count, body, tree.queue);
    }

    static void count_pairs(const Tree& tree) {
        const auto body = [nodes = kiln::view(tree.nodes).unchecked(), boxes = kiln::view(tree.leaf_boxes),
                           counts = kiln::span(tree.pair_ends)](auto leaf) {
            kiln::var<int> count;
            for_each_overlap(nodes, leaf, boxes[leaf], [&](auto /*other*/) { ++count; });
            counts[leaf] = count;
        };
        kiln::for_each_index(tree.leaf_count, body, tree.queue);
    }

    static void write_pairs(const Tree& tree) {
        const auto body = [nodes = kiln::view(tree.nodes).unchecked(), boxes = kiln::view(tree.leaf_boxes),
                           triangles = kiln::view(tree.triangles), ends = kiln::view(tree.pair_ends),
                           pairs = kiln::span(tree.pairs)](auto leaf) {
            auto end = ends[leaf];
            const auto own = triangles[leaf];
            for_each_overlap(nodes, leaf, boxes[leaf],
                             [&](auto other) { pairs[--end] = kiln::make<Pair>(own, triangles[other]); });
        };
        kiln::for_each_index(tree.leaf_count, body, tree.queue);
    }

    static void enclose_clusters(const Tree& tree) {
        const auto body = [vertices = kiln::view(tree.vertices), triangles = kiln::view(tree.triangles),
                           spheres = kiln::span(tree.spheres), last = tree.leaf_count - 1](auto cluster) {
            // The solver reads each point several times, so they are gathered first. A short cluster repeats a leaf.
            kiln::var<std::array<Vec, 3 * std::size_t{cluster_size}>> points(kiln::uninitialized);
            for (int k = 0; k < cluster_size; ++k) {
                const auto first = constant<3> * triangles[kiln::min(cluster * constant<cluster_size> + k, last)];
                points[3 * k] = vertices[first];
                points[3 * k + 1] = vertices[first + constant<1>];
                points[3 * k + 2] = vertices[first + constant<2>];
            }
            const auto ball = kiln::enclose<3>(constant<3 * cluster_size>, [&](auto k) { return points[k]; });
            spheres[cluster] = kiln::make<Sphere>(ball.center, ball.radius);
        };
        kiln::for_each_index(static_cast<int>(tree.spheres.size()), body, tree.queue);
    }
};

/// Finds the overlapping pairs and the spheres. The benchmark passes other kernels too, which are written in OpenCL C.
template <class Steps = Kernels>
void build_and_query(Tree& tree, const Steps& kernels = {}) {
    kernels.find_codes(tree);
    kiln::stable_sort_by_key(tree.codes.begin(), tree.codes.end(), tree.triangles.begin(), tree.queue);
    kernels.link_nodes(tree);
    kernels.fit_boxes(tree);

    kernels.count_pairs(tree);
    kiln::inclusive_scan(tree.pair_ends.begin(), tree.pair_ends.end(), tree.pair_ends.begin(), tree.queue);
    tree.pair_count = static_cast<std::size_t>(tree.pair_ends.back());
    if (tree.pairs.size() < tree.pair_count) tree.pairs = kiln::vector<Pair>(tree.pair_count, tree.queue);
    kernels.write_pairs(tree);
    kernels.enclose_clusters(tree);
}

}  // namespace bvh
