// Just enough JSON to write the lines that perf.py reads.
#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace perf {

class json_object {
public:
    json_object& text(std::string_view key, std::string_view value) { return member(key, quote(value)); }
    json_object& object(std::string_view key, const json_object& value) { return member(key, value.str()); }

    template <class Number>
    json_object& number(std::string_view key, Number value) {
        return member(key, format(value));
    }

    json_object& numbers(std::string_view key, const std::vector<double>& values) {
        std::string list;
        for (const double value : values) list += (list.empty() ? "" : ",") + format(value);
        return member(key, "[" + list + "]");
    }

    std::string str() const { return "{" + members_ + "}"; }

private:
    json_object& member(std::string_view key, const std::string& value) {
        members_ += (members_.empty() ? "" : ",") + quote(key) + ":" + value;
        return *this;
    }

    template <class Number>
    static std::string format(Number value) {
        std::ostringstream stream;
        stream.imbue(std::locale::classic());
        stream.precision(9);
        stream << value;
        return stream.str();
    }

    static std::string quote(std::string_view value) {
        constexpr std::string_view digits = "0123456789abcdef";
        std::string quoted = "\"";
        for (const char letter : value) {
            const auto code = static_cast<unsigned char>(letter);
            if (code < ' ' || letter == '"' || letter == '\\') {
                quoted += {'\\', 'u', '0', '0', digits[code / 16], digits[code % 16]};
            } else {
                quoted += letter;
            }
        }
        return quoted + '"';
    }

    std::string members_;
};

}  // namespace perf
