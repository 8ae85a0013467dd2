// Copies a PLY file into the one spelling that Open3D and Assimp both read rightly, and checks that its body has the
// size that its header declares. Left to themselves, they read on past a missing property or a spare value, and they
// allocate whatever the header asks for. The values are left to them.
#pragma once

#include "input.hpp"
#include "text.hpp"

#include <map>
#include <ostream>

namespace spheres {

class ply_copy {
public:
    ply_copy(input& file, std::ostream& copy) : file_(file), copy_(copy) {
        copy_header();
        if (is_text_) {
            copy_text();
        } else {
            copy_binary();
        }
    }

    std::size_t vertex_count() const { return vertex_count_; }
    std::size_t face_count() const { return face_count_; }

    /// Open3D needs z last, so the copy calls the coordinates x, y and z in the order that they come. These are their
    /// true axes.
    const std::vector<std::size_t>& axes() const { return axes_; }

private:
    struct element {
        std::string name;
        std::size_t count = 0, properties = 0, least_bytes = 0;
        bool has_list = false;
    };

    void copy_header() {
        const std::optional<line> first = file_.next_statement();
        if (!first || lower_case(first->text) != "ply")
            throw std::runtime_error("a PLY file must start with the line `ply`");
        copy_ << "ply\n";
        for (bool has_format = false;;) {
            const std::optional<line> where = file_.next_statement();
            if (!where) throw std::runtime_error("the PLY file is cut short: it has no `end_header`");
            const std::string text = lower_case(where->text);
            const fields words = words_of(text);
            if (words[0] == "comment" || words[0] == "obj_info") continue;
            if (words[0] == "end_header") break;
            if (words[0] == "format" && words.size() == 3 && !has_format) {
                copy_format(*where, words[1]);
                has_format = true;
            } else if (words[0] == "element" && words.size() == 3 && has_format) {
                elements_.push_back({std::string(words[1]), read_count(*where, words[2])});
            } else if (words[0] == "property" && words.size() >= 3 && !elements_.empty()) {
                copy_property(*where, words);
            } else if (!elements_.empty() || is_among(fields{"format", "element", "property"}, words[0])) {
                // Before the elements, old versions of Blender write a comment without its keyword.
                where->reject(in_quotes(where->text) + " does not belong here in a PLY header");
            }
        }
        if (axes_.size() != 3) throw std::runtime_error("the PLY file's vertices need the properties x, y and z");
        copy_ << "end_header\n" << (is_text_ ? "0\n" : "0");
    }

    void copy_format(const line& where, std::string_view format) {
        if (!is_among(fields{"ascii", "binary_little_endian", "binary_big_endian"}, format))
            where.reject(in_quotes(format) + " is not a PLY format");
        is_text_ = format == "ascii";
        // Assimp would skip a line feed at the start of a binary body, so the copy's body starts with a spare byte.
        copy_ << "format " << format << " 1.0\nelement edge 1\nproperty uchar spare\n";
    }

    static std::size_t size_of(const line& where, std::string_view type) {
        static const std::map<std::string_view, std::size_t> sizes{
            {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
            {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
            {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
        const auto found = sizes.find(type);
        if (found == sizes.end()) where.reject(in_quotes(type) + " is not a PLY type");
        return found->second;
    }

    /// All properties but coordinates and corners lose their names, so that the libraries skip them. Other elements are
    /// called edges, since Assimp loses its place in an element that it does not know. Empty ones are left out.
    void copy_property(const line& where, const fields& words) {
        element& owner = elements_.back();
        const bool is_list = words[1] == "list" && words.size() >= 5;
        const std::size_t size = size_of(where, words[is_list ? 2 : 1]);
        if (is_list) size_of(where, words[3]);
        std::string name = "other";
        if (owner.name == "vertex" && words.size() == 3 && words[2].size() == 1 && consists_of(words[2], "xyz")) {
            const auto axis = static_cast<std::size_t>(words[2][0] - 'x');
            if (std::count(axes_.begin(), axes_.end(), axis) != 0) where.reject(in_quotes(words[2]) + " comes twice");
            name = "xyz"[axes_.size()];
            axes_.push_back(axis);
            vertex_count_ = owner.count;
        } else if (owner.name == "face" && is_list && is_among(fields{"vertex_indices", "vertex_index"}, words[4])) {
            name = "vertex_indices";
            face_count_ = owner.count;
        }
        if (owner.count == 0) return;
        if (owner.properties++ == 0)
            copy_ << "element " << (owner.name == "vertex" || owner.name == "face" ? owner.name : "edge") << ' '
                  << owner.count << '\n';
        copy_ << "property " << words[1] << ' ';
        if (is_list) copy_ << words[2] << ' ' << words[3] << ' ';
        copy_ << name << '\n';
        owner.least_bytes += size;
        owner.has_list = owner.has_list || is_list;
    }

    [[noreturn]] static void reject_as_short(const element& each) {
        throw std::runtime_error("the PLY file is cut short: its header declares " + std::to_string(each.count) +
                                 " of " + in_quotes(each.name));
    }

    void copy_text() {
        for (const element& each : elements_) {
            for (std::size_t i = 0; i < each.count && each.properties != 0; ++i) {
                const std::optional<line> where = file_.next_statement();
                if (!where) reject_as_short(each);
                const fields values = words_of(where->text);
                if (each.has_list ? values.size() < each.properties : values.size() != each.properties) {
                    where->reject(std::to_string(values.size()) + " values, where the header gives " +
                                  in_quotes(each.name) + " " + std::to_string(each.properties) + " properties");
                }
                if (each.has_list && each.properties == 1 && to_count(values[0]) != values.size() - 1)
                    where->reject("the list has " + std::to_string(values.size() - 1) + " values, but its length is " +
                                  in_quotes(values[0]));
                copy_ << where->text << '\n';
            }
        }
        if (const std::optional<line> more = file_.next_statement())
            more->reject("the file goes on after all that its header declares");
    }

    void copy_binary() {
        std::size_t left = 0;
        for (std::string_view block = file_.next_block(); !block.empty(); block = file_.next_block()) {
            copy_ << block;
            left += block.size();
        }
        bool has_list = false;
        for (const element& each : elements_) {
            if (each.least_bytes != 0 && each.count > left / each.least_bytes) reject_as_short(each);
            left -= each.count * each.least_bytes;
            has_list = has_list || each.has_list;
        }
        // Some writers add a line end.
        if (!has_list && left > 2) throw std::runtime_error("the PLY file goes on after all that its header declares");
    }

    input& file_;
    std::ostream& copy_;
    std::vector<element> elements_;
    std::vector<std::size_t> axes_;
    std::size_t vertex_count_ = 0, face_count_ = 0;
    bool is_text_ = false;
};

}  // namespace spheres
