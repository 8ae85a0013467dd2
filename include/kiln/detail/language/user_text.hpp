// Finds the names that a user's OpenCL C declares, so that they can be kept apart from each other's and from Kiln's.
// This reads tokens and nesting only: comments, literals and directives are passed over whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::detail {

constexpr bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

class user_text {
public:
    explicit user_text(std::string_view text) : text_(text) {
        int depth = 0;
        for (std::size_t at = 0; at < text.size();) {
            const std::string_view token = text.substr(at, token_length(text.substr(at)));
            at += token.size();
            if (is_blank(token)) continue;
            if (token == ")" || token == "}" || token == "]") --depth;
            tokens_.push_back({token, depth == 0});
            if (token == "(" || token == "{" || token == "[") ++depth;
        }
    }

    static bool is_identifier(std::string_view text) {
        return !text.empty() && (text[0] < '0' || text[0] > '9') &&
               std::all_of(text.begin(), text.end(), is_word_character);
    }

    /// The functions, types and variables declared at file scope.
    std::vector<std::string> declared() const { return declared_before("(;[=,"); }

    std::vector<std::string> macros() const {
        std::vector<std::string> names;
        for (const token_at& token : tokens_) {
            if (token.text[0] != '#') continue;
            const user_text directive(token.text.substr(1));
            if (directive.tokens_.size() > 1 && directive.tokens_[0].text == "define") {
                names.emplace_back(directive.tokens_[1].text);
            }
        }
        return names;
    }

    /// The text with `entry` renamed where it is declared. Its name can then be anything: a keyword, or that of a
    /// built-in which its own body calls.
    std::string renamed(std::string_view entry, const std::string& name) const {
        std::string result;
        std::size_t copied = 0;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (tokens_[i].text != entry || !is_declared_before(i, "(")) continue;
            const auto at = static_cast<std::size_t>(tokens_[i].text.data() - text_.data());
            result.append(text_.substr(copied, at - copied)).append(name);
            copied = at + entry.size();
        }
        return result.append(text_.substr(copied));
    }

    std::vector<std::string> functions() const { return declared_before("("); }

    /// A macro, or a function's definition or prototype.
    struct definition {
        std::string_view name;
        bool is_macro = false;
        std::vector<std::string_view> uses;  // These are the tokens of its body.
        std::size_t parameter_count = 0;
        const char* parameters = nullptr;  // This is where they start, or the closing parenthesis if there are none.
    };

    std::vector<definition> definitions() const {
        std::vector<definition> found;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (is_declared_before(i, "(")) found.push_back(function_at(i));
            if (tokens_[i].text[0] != '#') continue;
            const user_text directive(tokens_[i].text.substr(1));
            if (directive.tokens_.size() < 2 || directive.tokens_[0].text != "define") continue;
            found.push_back({directive.tokens_[1].text, true, {}});
            for (const token_at& token : directive.tokens_) found.back().uses.push_back(token.text);
        }
        return found;
    }

    /// Whether the word occurs, and never as the name of a function.
    bool may_name_type(std::string_view word) const {
        bool occurs = false;
        for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
            if (tokens_[i].text == word && tokens_[i + 1].text == "(") return false;
            occurs = occurs || tokens_[i].text == word ||
                     (tokens_[i].text[0] == '#' && tokens_[i].text.find(word) != std::string_view::npos);
        }
        return occurs;
    }

private:
    struct token_at {
        std::string_view text;
        bool at_file_scope;
    };

    definition function_at(std::size_t name) const {
        definition function{tokens_[name].text, false, {}};
        const std::size_t first = name + 2;
        std::size_t i = first;
        for (int depth = 0; i < tokens_.size() && !tokens_[i].at_file_scope; ++i) {
            depth += tokens_[i].text == "(" ? 1 : tokens_[i].text == ")" ? -1 : 0;
            if (depth == 0 && tokens_[i].text == ",") ++function.parameter_count;
        }
        if (i == tokens_.size()) return {};  // The driver will say what is wrong.
        const bool has_none = i == first || (i == first + 1 && tokens_[first].text == "void");
        function.parameters = has_none ? tokens_[i].text.data() : tokens_[name + 1].text.data() + 1;
        if (!has_none) ++function.parameter_count;
        for (; i < tokens_.size() && !(tokens_[i].at_file_scope && (tokens_[i].text == ";" || tokens_[i].text == "}"));
             ++i)
            function.uses.push_back(tokens_[i].text);
        return function;
    }

    static bool is_blank(std::string_view token) {
        return static_cast<unsigned char>(token[0]) <= ' ' || (token[0] == '/' && token.size() > 1);
    }

    /// Up to and including the first `end` that no backslash escapes.
    static std::size_t length_through(std::string_view rest, char end) {
        std::size_t at = 1;
        while (at < rest.size() && rest[at] != end) at += rest[at] == '\\' ? 2U : 1U;
        return at + 1;
    }

    static std::size_t token_length(std::string_view rest) {
        if (rest[0] == '#' || rest.substr(0, 2) == "//") return length_through(rest, '\n');
        if (rest[0] == '"' || rest[0] == '\'') return length_through(rest, rest[0]);
        if (rest.substr(0, 2) == "/*") return (std::min)(rest.find("*/", 2), rest.size()) + 2;
        const auto word = std::find_if_not(rest.begin(), rest.end(), is_word_character) - rest.begin();
        return std::max<std::size_t>(1, static_cast<std::size_t>(word));
    }

    bool is_declared_before(std::size_t i, std::string_view followers) const {
        const std::string_view name = tokens_[i].text;
        if (!tokens_[i].at_file_scope || !is_identifier(name) || name.substr(0, 2) == "__") return false;
        if (i == 0 || i + 1 == tokens_.size() || followers.find(tokens_[i + 1].text) == std::string_view::npos)
            return false;
        // A declared name follows its type. A name in an initialiser follows an operator.
        const std::string_view before = tokens_[i - 1].text;
        return is_identifier(before) || before == "}" || before == "*" || before == "," || before == ")";
    }

    std::vector<std::string> declared_before(std::string_view followers) const {
        std::vector<std::string> names;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (is_declared_before(i, followers)) names.emplace_back(tokens_[i].text);
        }
        return names;
    }

    std::string_view text_;
    std::vector<token_at> tokens_;
};

}  // namespace kiln::detail
