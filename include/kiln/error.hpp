/// \file
/// The exceptions that Kiln throws. All derive from kiln::error.
#pragma once

#include <kiln/detail/config.hpp>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace kiln {

/// The base of Kiln's exceptions. It is thrown as itself when an OpenCL call fails for a reason that no derived class
/// names.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    /// Makes an error that carries the status of an OpenCL call.
    error(const std::string& message, int status) : std::runtime_error(message), status_(status) {}

    /// What the failing OpenCL call returned, such as CL_OUT_OF_RESOURCES. It is CL_SUCCESS, which is 0, if Kiln found
    /// the fault itself.
    int status() const noexcept { return status_; }

private:
    int status_ = 0;
};

/// A call's arguments make no sense. No data has changed.
class invalid_argument : public error {
public:
    using error::error;
};

/// The driver rejected a generated kernel. what() holds the driver's log.
class build_error : public error {
public:
    /// Makes the error for the program of that name.
    KILN_DETAIL_COLD build_error(const std::string& program, const std::string& log, const std::string& source,
                                 int status = 0)
        : error("kiln: building " + program + " failed. The driver's log:\n" + log, status),
          texts_(std::make_shared<const texts>(texts{log, source})) {}

    /// Returns the driver's log.
    const std::string& log() const noexcept { return texts_->log; }
    /// Returns the OpenCL C that the driver was given.
    const std::string& source() const noexcept { return texts_->source; }

private:
    struct texts {
        std::string log, source;
    };
    std::shared_ptr<const texts> texts_;  // They are shared, so that copying the exception cannot throw.
};

/// There is too little device memory for a kiln::vector, or for even the slowest way of doing a call. No input has
/// changed.
class out_of_memory : public error {
public:
    /// Makes the error for a request of that size.
    KILN_DETAIL_COLD out_of_memory(std::size_t bytes_needed, std::size_t limit, int status = 0)
        : error("kiln: the device cannot provide " + std::to_string(bytes_needed) + " bytes (its limit is " +
                    std::to_string(limit) + "). Free device memory, or raise KILN_MEMORY_LIMIT if it is set",
                status),
          bytes_needed_(bytes_needed),
          limit_(limit) {}

    /// Returns the number of bytes that the device could not provide.
    std::size_t bytes_needed() const noexcept { return bytes_needed_; }
    /// Returns the limit on the device's memory, in bytes.
    std::size_t limit() const noexcept { return limit_; }

private:
    std::size_t bytes_needed_, limit_;
};

/// The call cannot run on the device, which lacks a feature or cannot be used, or there is none. what() says which.
class unsupported : public error {
public:
    using error::error;
};

}  // namespace kiln
