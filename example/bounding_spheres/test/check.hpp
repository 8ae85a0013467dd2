// Writes a file, reads it as a command line would, and compares all that was read, or the complaint.
#pragma once

#include "../command_line.hpp"

#include <boost/core/lightweight_test.hpp>

#include <cstdio>
#include <fstream>
#include <sstream>

namespace spheres::test {

/// The points, parted by `/`, and then the corners of any triangles. Or the complaint, after `refused:`.
/// The command is the file's name and then its options.
inline std::string outcome(std::string_view command_text, const std::string& bytes) try {
    const fields words = words_of(command_text);
    const command given = read_command({words.begin(), words.end()});
    std::remove(given.path.c_str());  // some file systems write a file out at once if it was truncated
    std::ofstream(given.path, std::ios::binary) << bytes;
    const shape found = read_shape(given.path, given.reading);
    std::ostringstream text;
    text.precision(17);
    for (std::size_t i = 0; i < found.coordinates.size(); ++i)
        text << (i == 0 ? "" : i % found.dimension == 0 ? " / " : " ") << found.coordinates[i];
    for (std::size_t i = 0; given.group != 0 && i < found.corners.size(); ++i)
        text << (i % 3 == 0 ? " | " : " ") << found.corners[i];
    return text.str();
} catch (const std::exception& error) {
    return std::string("refused: ") + error.what();
}

inline void report(std::string_view command_text, const std::string& bytes, std::string_view wanted,
                   const std::string& found) {
    std::ostringstream text;
    text << command_text << " holding\n"
         << bytes.substr(0, 300) << "\nshould give " << wanted.substr(0, 200) << "\nbut gave " << found.substr(0, 200);
    BOOST_ERROR(text.str().c_str());
}

inline void reads(std::string_view command_text, const std::string& bytes, std::string_view points) {
    const std::string found = outcome(command_text, bytes);
    if (found != points) report(command_text, bytes, points, found);
}

inline void refuses(std::string_view command_text, const std::string& bytes, std::string_view complaint) {
    const std::string found = outcome(command_text, bytes);
    if (!starts_with(found, "refused: ") || found.find(complaint) == absent)
        report(command_text, bytes, complaint, found);
}

inline std::string replaced(const std::string& text, std::string_view old, std::string_view with) {
    std::string result;
    std::size_t from = 0;
    for (std::size_t at = text.find(old); at != absent; from = at + old.size(), at = text.find(old, from))
        result.append(text, from, at - from).append(with);
    return result.append(text, from);
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t i = 0; i < times; ++i) result += text;
    return result;
}

/// Line ends, letter case, empty lines and a byte order mark change nothing.
inline void reads_however_saved(std::string_view command_text, const std::string& text, std::string_view points) {
    for (const char* end : {"\n", "\r\n", "\r", "\n\n", " \n"}) reads(command_text, replaced(text, "\n", end), points);
    reads(command_text, "\xEF\xBB\xBF" + text, points);
    reads(command_text, "\n# A comment\n" + text.substr(0, text.size() - 1), points);
    reads(command_text, lower_case(text), points);
    std::string upper = text;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    reads(command_text, upper, points);
}

void check_tables();
void check_text_meshes();
void check_library_formats();
void check_without_libraries();

}  // namespace spheres::test
