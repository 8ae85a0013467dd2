#pragma once

#include <kiln/detail/language/source.hpp>

#include <algorithm>

namespace kiln::detail {

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::declare(text_parts parts) { (declarations_ += join(parts)) += '\n'; }

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::reserve(const std::string& name) {
    renames_ += join({"#undef ", name, "\n#define ", name, " ", renamed_prefix, name, "\n"});
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::pair<std::string, bool> source::number_for(const std::string& identity) {
    std::size_t number = 0;
    while (number < seen_.size() && seen_[number] != identity) ++number;
    const bool is_new = number == seen_.size();
    if (is_new) seen_.push_back(identity);
    return {decimal(number), is_new};
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source::type(const device_type& of) {
    const std::string name = value_type(of);
    return of.is_pointer ? join({"global ", name, "*"}) : name;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source::aliasing_type(const device_type& of) {
    return of.family == device_type::kind::record ? value_type(of) : aliasing_name(value_type(of));
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source::aliasing_name(const std::string& plain) {
    std::string name = join({"kiln_any_", plain});
    if (number_for(name).second) declare({"typedef ", plain, " __attribute__((may_alias)) ", name, ";"});
    return name;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::append(std::string_view text) { (appendix_ += '\n') += text; }

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::line(text_parts parts) { (prelude_ += join(parts)) += '\n'; }

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::define(std::string_view name, std::size_t value) {
    line({"#define ", name, " ", decimal(value)});
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::alias(std::string_view name, const device_type& of) {
    line({"typedef ", type(of), " ", name, ";"});
}

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the includes nest
KILN_DETAIL_COLD KILN_DETAIL_DEFINE void source::include(const kernel_file& file) {
    if (std::count(files_.begin(), files_.end(), &file) != 0) return;
    for (const kernel_file* included : file.includes) {
        if (included != nullptr) include(*included);
    }
    files_.push_back(&file);
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source::text() const {
    std::string result =
        join({needs_fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", declarations_, renames_, prelude_});
    // The #line marks make a driver's log point into kernels/.
    for (const kernel_file* file : files_) result += join({"\n#line 1 \"", file->path, "\"\n", file->text});
    return result + appendix_;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE bool source::may_include_files() const {
    std::string letters;  // Only these count, since a directive can be broken over lines.
    for (const char each : join({declarations_, prelude_})) {
        if (each >= 'a' && each <= 'z') letters += each;
    }
    return letters.find("include") != std::string::npos || letters.find("import") != std::string::npos;
}

KILN_DETAIL_COLD KILN_DETAIL_DEFINE std::string source::value_type(const device_type& of) {
    switch (of.family) {
        case device_type::kind::none:
            return "void";
        case device_type::kind::signed_integer:
            return signed_name(of.bytes);
        case device_type::kind::floating:
            needs_fp64 = needs_fp64 || of.bytes == 8;
            return of.bytes == 8 ? "double" : "float";
        case device_type::kind::named:
            return of.declare(*this);
        case device_type::kind::raw:
        case device_type::kind::record:
            break;
    }
    const std::size_t word = of.word_size();
    if (word == of.bytes) return unsigned_name(word);
    if (of.family == device_type::kind::record) {
        const std::string count = decimal(of.bytes / word);
        const std::string alignment = decimal(of.alignment());
        std::string name = join({"kiln_", unsigned_name(word), "_x", count, "_align", alignment});
        if (number_for(name).second) {
            const std::string words = aliasing_name(unsigned_name(word));
            declare({"typedef struct __attribute__((may_alias, aligned(", alignment, "))) { ", words, " words[", count,
                     "]; } ", name, ";"});
        }
        return name;
    }
    std::string name = join({"kiln_bytes_", decimal(of.bytes)});
    if (number_for(name).second)
        declare({"typedef struct { ", unsigned_name(word), " words[", decimal(of.bytes / word), "]; } ", name, ";"});
    return name;
}

}  // namespace kiln::detail
