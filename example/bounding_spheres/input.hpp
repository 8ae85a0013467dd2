// Hands out a file line by line or block by block. It never holds more than the longest line allowed and one block, so
// a fault near the start of a huge file is refused at once.
#pragma once

#include "text.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace spheres {

inline constexpr std::size_t max_line_length = std::size_t{1} << 20;

inline void check_length(const line& where) {
    if (where.text.size() > max_line_length)
        where.reject("the line is longer than the limit of " + std::to_string(max_line_length) + " bytes");
}

/// Every view that it returns lasts until the next call.
class input {
public:
    explicit input(std::FILE* file) : file_(file) { fill(); }
    explicit input(std::string_view bytes) : buffer_(bytes) {}

    /// What has been read ahead. Before any other call, that is the first block or more.
    std::string_view ahead() const { return std::string_view(buffer_).substr(at_); }

    /// Lines may end in LF, CRLF or CR.
    std::optional<line> next_line() {
        if (line_number_ == 0 && starts_with(ahead(), "\xEF\xBB\xBF")) at_ += 3;
        if (ahead().empty() && !fill()) return std::nullopt;
        ++line_number_;
        std::size_t length = 0;
        do {
            const char* const text = buffer_.c_str() + at_;
            length += std::strcspn(text + length, "\r\n");
            if (length < ahead().size() && text[length] == '\0')
                line{line_number_, {}}.reject("the file is binary or UTF-16. Save it as UTF-8 text");
            check_length({line_number_, {text, length}});
        } while (length + 2 > ahead().size() && fill());  // the line's end may take two bytes
        const std::string_view rest = ahead();
        at_ += std::min(rest.size(), length + (rest.substr(length, 2) == "\r\n" ? 2 : 1));
        return line{line_number_, rest.substr(0, length)};
    }

    /// The next line that holds something, without its comment.
    std::optional<line> next_statement() {
        while (const std::optional<line> next = next_line()) {
            const std::string_view text = without_comment(next->text);
            if (!text.empty()) return line{next->number, text};
        }
        return std::nullopt;
    }

    /// It is empty at the end of the file.
    std::string_view next_block() {
        if (ahead().empty()) fill();
        const std::string_view block = ahead();
        at_ = buffer_.size();
        return block;
    }

private:
    static constexpr std::size_t block_size = std::size_t{1} << 16;

    bool fill() {
        if (file_ == nullptr || std::feof(file_) != 0) return false;
        buffer_.erase(0, at_);
        at_ = 0;
        const std::size_t kept = buffer_.size();
        buffer_.resize(kept + block_size);
        buffer_.resize(kept + std::fread(&buffer_[kept], 1, block_size, file_));
        if (std::ferror(file_) != 0)
            throw std::runtime_error(std::string("cannot read the file: ") + std::strerror(errno));
        return buffer_.size() > kept;
    }

    std::FILE* file_ = nullptr;
    std::string buffer_;
    std::size_t at_ = 0, line_number_ = 0;
};

}  // namespace spheres
