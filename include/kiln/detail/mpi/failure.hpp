// Carries an exception from the rank that met it to all ranks, which throw it again as the same type.
#pragma once

#include <kiln/detail/config.hpp>
#include <kiln/detail/text.hpp>
#include <kiln/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace kiln::detail::mpi {

/// An exception whose own constructor cannot name a rank.
template <class Exception>
class with_message : public Exception {
public:
    with_message(const Exception& cause, const std::string& message) : Exception(cause), message_(message) {}

    const char* what() const noexcept override { return message_.what(); }

private:
    std::runtime_error message_;  // Unlike a string, this can be copied without throwing.
};

/// It travels as bytes, and making one allocates nothing, since the failure may be a lack of memory.
class failure_report {
public:
    failure_report() = default;

    /// kiln::out_of_memory promises untouched data, so it becomes a plain error once that is no longer true.
    KILN_DETAIL_COLD failure_report(const std::exception_ptr& failure, bool has_changed_data) {
        try {
            std::rethrow_exception(failure);
        } catch (const out_of_memory& lack) {
            note(has_changed_data ? kind::other : kind::out_of_memory, lack.what(), lack.status());
            bytes_needed_ = lack.bytes_needed();
            limit_ = lack.limit();
        } catch (const build_error& rejection) {
            note(kind::build_error, rejection.log().c_str(), rejection.status());
        } catch (const invalid_argument& misuse) {
            note(kind::invalid_argument, misuse.what(), misuse.status());
        } catch (const unsupported& refusal) {
            note(kind::unsupported, refusal.what(), refusal.status());
        } catch (const error& other) {
            note(kind::other, other.what(), other.status());
        } catch (const std::bad_alloc&) {
            note(kind::bad_alloc, "the host is out of memory");
        } catch (const std::exception& other) {
            note(kind::other, other.what());
        } catch (...) {
            note(kind::other, "an exception that is no std::exception");
        }
    }

    [[noreturn]] KILN_DETAIL_COLD void raise(const char* algorithm, std::size_t rank) const {
        const std::string message =
            join({"kiln::", algorithm, ": rank ", decimal(rank), " failed: ",
                  kind_ == kind::build_error ? "a program did not build. The driver's log:\n" : "", cause_.data()});
        switch (kind_) {
            case kind::out_of_memory:
                throw with_message(out_of_memory(bytes_needed_, limit_, status_), message);
            case kind::build_error:
                throw with_message(build_error("a program", cause_.data(), "", status_), message);
            case kind::invalid_argument:
                throw invalid_argument(message, status_);
            case kind::unsupported:
                throw unsupported(message, status_);
            case kind::bad_alloc:
                throw with_message(std::bad_alloc(), message);
            case kind::other:
                break;
        }
        throw error(message, status_);
    }

private:
    enum class kind : std::int32_t { other, out_of_memory, build_error, invalid_argument, unsupported, bad_alloc };

    /// Kiln's own messages lose their "kiln::sort: ", which the new message has already.
    void note(kind type, std::string_view cause, int status = 0) {
        kind_ = type;
        status_ = status;
        const std::size_t space = cause.find(' ');
        if (cause.substr(0, 5) == "kiln:" && space != std::string_view::npos) cause.remove_prefix(space + 1);
        cause.copy(cause_.data(), cause_.size() - 1);
    }

    kind kind_ = kind::other;
    int status_ = 0;
    std::size_t bytes_needed_ = 0, limit_ = 0;
    std::array<char, 4096> cause_{};
};

}  // namespace kiln::detail::mpi
